// Tells the report why each check that is left on a hot path has stayed. Changes nothing. Linear.

#include "passes/cold/checks.h"
#include "passes/cold/passes.h"
#include "passes/ranges/comparison.h"

namespace whittle {
namespace {

const char* reasonForCheck(const Function& fn, const Loops& loops, Loop loop, Value condition) {
  const auto test = comparisonOf(fn, condition);
  if (!test || !test->isOrdering()) return "the value is not known to pass this test";
  const auto isReloaded = [&](Value side) {
    // A length is loaded, and may then be scaled.
    if (fn.op(side) == Op::I32ShrU) side = fn.operand(side, 0);
    return loop && fn.op(side) == Op::I32Load && loops.contains(loop, fn.blockOf(side)) &&
           !loops.contains(loop, fn.blockOf(fn.operand(side, 0)));
  };
  return isReloaded(test->left) || isReloaded(test->right)
             ? "the length is reread in each iteration, and the index is not known to be below it"
             : "no loop condition or earlier test shows that the index is in range";
}

}  // namespace

void explainChecks(Function& fn, Context& context) {
  if (!context.program.explains) return;
  context.notes.markExamined(Subject::Check);
  const Loops& loops = context.loops();
  for (const Block block : fn.blocks()) {
    const Loop loop = loops.loopOf(block);
    const Value branch = fn.terminator(block);
    if (fn.isCold(block) || fn.op(branch) != Op::BrIf) continue;
    if (!failsCheck(fn, fn.successor(block, 0)) && !failsCheck(fn, fn.successor(block, 1)))
      continue;
    context.notes.explainKept(Subject::Check, fn.loc(branch), loops.depth(block),
                              reasonForCheck(fn, loops, loop, fn.operand(branch, 0)));
  }
}

}  // namespace whittle
