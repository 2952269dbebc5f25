// Tells whether one call from the host can allocate any number of objects. A module that makes a
// few buffers and then computes gains nothing from a faster allocator, and would only grow.
//
// An allocation repeats if a loop or a recursion leads to it. The growth of a container and the
// message of a failure do not count. Linear in the calls, and in the functions that allocate.

#include "assemblyscript/allocation/facts.h"
#include "assemblyscript/counting/counting.h"

namespace whittle {

bool allocatesRepeatedly(const Program& program, const CallGraph& graph) {
  const CountedRuntime* counted = countedRuntimeOf(program);
  const u32 allocate = counted != nullptr ? counted->allocate : program.runtime->newObject;
  if (allocate == kNone) return false;
  std::vector<u8> allocates(program.functionCount());
  allocates[allocate] = 1;

  for (const u32 function : graph.postorder) {
    const Function* fn = liveBody(program, function);
    const Directives& directives = program.directives[function];
    if (fn == nullptr || directives.isPinned || directives.isCold) continue;
    std::optional<Loops> loops;
    for (const Value call : fn->calls()) {
      const Block block = fn->blockOf(call);
      if (fn->op(fn->terminator(block)) == Op::Unreachable) continue;
      if (fn->op(call) != Op::Call || allocates[fn->instr(call).a] == 0) continue;
      if (!loops) loops.emplace(*fn);
      if (loops->loopOf(block) || program.summaries[function].isRecursive) return true;
      allocates[function] = 1;
    }
  }

  // A function in a table may be the callback of any loop.
  for (const ElementSegment& segment : program.module.elements) {
    for (const ConstantExpression& item : segment.items) {
      if (item.back().op == Op::RefFunc && allocates[item.back().a] != 0) return true;
    }
  }
  return false;
}

}  // namespace whittle
