// Replaces a branch that only chooses between two integers with a select, which cannot be
// mispredicted:
//
//   branch c, a, m(0);  a: y = x ^ 5;  jump m(y);  m(r)     =>     r = select x ^ 5, 0, c
//
// What the arms compute now always runs, so it must have no effect, not even a trap, and be little.
// Linear.

#include "passes/passes.h"
#include "ssa/emitter.h"
#include "ssa/ssa.h"

namespace whittle {
namespace {

constexpr u32 kMaxSpeculatedInsts = 3;

// One side of a branch: at most one short block, and then the edge into the join.
struct Arm {
  Block block;
  Edge joining;  // From the side of its target.
};

Arm armOf(const Function& fn, Block branching, u32 successor, u32& budget) {
  const Edge edge = fn.successors(branching)[successor];
  const Block block = edge.block;
  if (fn.predecessors(block).size() != 1 || !fn.params(block).empty() || fn.isCold(block) ||
      fn.op(fn.terminator(block)) != Op::Br) {
    return {{}, edge};
  }
  for (Value value = fn.first(block); !fn.isTerminator(value); value = fn.next(value)) {
    if (budget == 0 || !isCheapToSpeculate(fn, value)) return {{}, edge};
    --budget;
  }
  return {block, fn.successors(block)[0]};
}

// The only parameter of the join in which the arms differ, or none.
Value chosenParam(const Function& fn, Edge first, Edge second) {
  Value chosen;
  for (const Value param : fn.params(first.block)) {
    if (fn.operand(param, first.index) == fn.operand(param, second.index)) continue;
    if (chosen || (fn.type(param) != Type::I32 && fn.type(param) != Type::I64)) return {};
    chosen = param;
  }
  return chosen;
}

void convert(Function& fn, Block block) {
  u32 budget = kMaxSpeculatedInsts;
  const std::array arms{armOf(fn, block, 0, budget), armOf(fn, block, 1, budget)};
  if (arms[0].joining.block != arms[1].joining.block) return;
  const Value param = chosenParam(fn, arms[0].joining, arms[1].joining);
  if (!param) return;
  const Value ifTrue = fn.operand(param, arms[0].joining.index);
  const Value ifFalse = fn.operand(param, arms[1].joining.index);

  const Value branch = fn.terminator(block);
  for (const Arm& arm : arms) {
    while (arm.block && !fn.isTerminator(fn.first(arm.block)))
      fn.insertBefore(branch, fn.first(arm.block));
  }
  const Value select =
      Emitter(fn, branch).select(fn.type(param), ifTrue, ifFalse, fn.operand(branch, 0));
  fn.setOperand(param, arms[0].joining.index, select);
  fn.keepOnlyEdge(block, 0);
}

}  // namespace

void convertBranches(Function& fn, Context& /*context*/) {
  for (const Block block : fn.blocks()) {
    if (fn.op(fn.terminator(block)) == Op::BrIf) convert(fn, block);
  }
}

}  // namespace whittle
