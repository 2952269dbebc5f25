// Sends memory.copy through a routine that moves a few bytes with two loads and two stores. Engines
// run the instruction as a call into their own code, which costs more than copying a short string.
//
//   memory.copy(to, from, 11)   =>   head = load64(from); tail = load64(from + 3)
//                                    store64(to + 3, tail); store64(to, head)
//
// All loads come before the stores, so the ranges may overlap. The store that reaches farthest
// comes first, so a copy that traps writes nothing. Addresses stay below 2 GiB there, so no sum
// wraps.
//
// Only a module that allocates repeatedly gets the routine. In any module, a copy of one word
// becomes a load and a store.

#include "assemblyscript/allocation/allocation.h"
#include "assemblyscript/allocation/facts.h"
#include "assemblyscript/allocation/routine.h"
#include "assemblyscript/runtime.h"
#include "ssa/users.h"

namespace whittle {
namespace {

constexpr u32 kMaxShortCopyBytes = 64;

// Copies `count` pieces from each end of the range, which is at least that long.
void copyFromBothEnds(Routine& code, Op load, Op store, u32 count) {
  const u32 width = infoOf(load).accessBytes;
  code.when(code.param(2) < 2 * count * width + 1, [&] {
    const Word to = code.param(0);
    const Word from = code.param(1);
    const Word tail = code.param(2) - count * width;
    std::vector<Word> pieces;
    for (const Word& source : {from, from + tail}) {
      for (u32 i = 0; i < count; ++i) pieces.push_back(code.load(source, i * width, load));
    }
    for (const Word& target : {to + tail, to}) {
      for (u32 i = count; i-- > 0; pieces.pop_back()) {
        code.store(target, i * width, pieces.back(), store);
      }
    }
    code.leave();
  });
}

u32 addCopyRoutine(Program& program) {
  const u32 function = addRoutine(program, "~whittle/copy", 3, 0);
  program.directives[function].neverInline = true;
  Routine code(program, function);
  const Word to = code.param(0);
  const Word from = code.param(1);
  const Word bytes = code.param(2);
  code.when((to | from) < 1U << 31, [&] {
    code.when(bytes - 2 < kMaxShortCopyBytes - 1, [&] {
      copyFromBothEnds(code, Op::I32Load16U, Op::I32Store16, 1);
      copyFromBothEnds(code, Op::I32Load, Op::I32Store, 1);
      for (u32 count = 1; 16 * count <= kMaxShortCopyBytes; count *= 2) {
        copyFromBothEnds(code, Op::I64Load, Op::I64Store, count);
      }
    });
  });
  code.emit(Op::MemoryCopy, {to, from, bytes});
  code.leave();
  code.finish();
  return function;
}

// Returns whether the copy has the size of one load.
bool copyAsWord(Function& fn, Value copy) {
  constexpr std::pair<Op, Op> kMoves[] = {{Op::I32Load8U, Op::I32Store8},
                                          {Op::I32Load16U, Op::I32Store16},
                                          {Op::I32Load, Op::I32Store},
                                          {Op::I64Load, Op::I64Store}};
  for (const auto& [load, store] : kMoves) {
    if (!fn.isInteger(fn.operand(copy, 2), infoOf(load).accessBytes)) continue;
    Emitter emitter(fn, copy);
    const Value word = emitter.load(load, fn.operand(copy, 1));
    emitter.store(store, fn.operand(copy, 0), word);
    fn.remove(copy);
    return true;
  }
  return false;
}

bool mayBeShortCopy(const Function& fn, Value value) {
  if (fn.op(value) != Op::MemoryCopy || fn.isCold(fn.blockOf(value))) return false;
  return fn.asInteger(fn.operand(value, 2)).value_or(0) <= kMaxShortCopyBytes;
}

}  // namespace

void shortenCopies(Program& program, const CallGraph& graph) {
  const std::vector<Memory>& memories = program.module.memories;
  if (!program.runtime || memories.size() != 1) return;
  if (memories[0].limits.is64 || memories[0].limits.isShared) return;

  const bool wantsRoutine = allocatesRepeatedly(program, graph);
  u32 routine = kNone;
  const u32 count = program.functionCount();
  for (u32 function = 0; function < count; ++function) {
    Function* fn = program.body(function);
    if (fn == nullptr || !program.summaries[function].isLive) continue;
    forEachInst(*fn, [&](Value value) {
      if (!mayBeShortCopy(*fn, value) || copyAsWord(*fn, value) || !wantsRoutine) return;
      if (routine == kNone) routine = addCopyRoutine(program);
      fn->setInstr(value, Instr::of(Op::Call, routine));
    });
  }
}

}  // namespace whittle
