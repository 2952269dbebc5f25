// Gives a block that never ends the type that its place needs, so that no `unreachable` has to
// follow:
//
//   loop  ... br 0  end  unreachable  end   =>  loop (result i32)  ... br 0  end  end
//
// No arm of the block may fall through and no branch may leave by its label. It must have no
// parameters and nothing below it on the stack. Linear.

#include <algorithm>

#include "stack/passes.h"
#include "stack/typing/flow.h"

namespace whittle {

void typeEndlessBlocks(Code& code, const StackContext& context) {
  std::vector<Instr>& instrs = code.instrs;
  const auto isCandidate = [&](size_t position) {
    return instrs[position].op == Op::Unreachable && instrs[position - 1].op == Op::End &&
           infoOf(instrs[position - 2].op).isPolymorphic && endsArm(instrs[position + 1].op);
  };
  std::vector<u32> candidates;
  for (size_t position = instrs.size(); position-- > 2;) {
    if (isCandidate(position)) candidates.push_back(static_cast<u32>(position));
  }
  if (candidates.empty()) return;

  // Outer blocks come first, since their new types are what the inner ones need.
  const StackFlow flow(context.module, context.function, code);
  std::vector<u8> isRetyped(code.labelCount);
  for (const u32 position : candidates) {
    Instr& opener = instrs[flow.openerOf(position - 1)];
    if (!flow.isEndless(position - 1) || opener.op == Op::TryTable) continue;
    if (!flow.typing().paramsOf(opener.b).empty()) continue;
    const StackSignature needed = flow.concreteSignatureOf(position);
    if (needed.params.size() != flow.typing().resultsOf(opener.b).size()) continue;

    const u32 outer = flow.openerOf(position + 1);
    if (outer != kNone && isRetyped[instrs[outer].b]) {
      opener.a = instrs[outer].a;
    } else if (needed.results.size() <= 1) {
      opener.a = BlockType(needed.results.empty() ? Type() : needed.results[0]).bits();
    } else {
      continue;
    }
    isRetyped[opener.b] = true;
    instrs[position] = Instr();
  }
  removeNops(code);
}

}  // namespace whittle
