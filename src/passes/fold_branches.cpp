// Simplifies how blocks end:
//
//   br_if (i32.eqz x), a, b       =>  br_if x, b, a
//   br_if (i32.const 7), a, b     =>  br a               and the same for br_table
//   br_if (call $__new), a, b     =>  br a
//   br_if x, a(y), a(y)           =>  br a(y)
//   br_table x, [a, b]            =>  br_if x, b, a
//   call $neverReturns; ...       =>  call $neverReturns; unreachable
//
// A call that cannot throw also loses its edge to the pad. Linear. Orphans are left for
// removeDeadCode.

#include "passes/branches.h"
#include "passes/passes.h"

namespace whittle {
namespace {

// Many branches can share one chain, so the walk needs a bound.
constexpr int kMaxConditionSteps = 4;

void cutAfterLastCall(Function& fn, Block block, const Program& program) {
  for (const Value value : fn.insts(block)) {
    if (fn.op(value) != Op::Call || !program.summaries[fn.instr(value).a].neverReturns) continue;
    const Value next = fn.next(value);
    // Leaving is no larger than an `unreachable`, and Results must stay with their call.
    if (!next || fn.op(next) == Op::Unreachable || fn.op(next) == Op::Return ||
        fn.op(next) == Op::Result)
      return;
    fn.truncateAfter(value);
    return;
  }
}

void foldTwoWay(Function& fn, Block block) {
  const Value branch = fn.terminator(block);
  const Condition condition = simplestCondition(fn, fn.operand(branch, 0));
  if (condition.value == fn.operand(branch, 0)) return;
  fn.setOperand(branch, 0, condition.value);
  if (condition.isNegated) fn.swapSuccessors(block);
}

void foldTable(Function& fn, Block block) {
  const Value branch = fn.terminator(block);
  const std::span<const u32> cases = fn.cases(branch);
  if (fn.successors(block).size() != 2 || cases.size() != 2 || cases[0] == cases[1]) return;
  if (cases[0] == 0) fn.swapSuccessors(block);
  fn.rewrite(branch, Instr::of(Op::BrIf), fn.operands(branch));
}

}  // namespace

Condition simplestCondition(const Function& fn, Value value) {
  Condition condition{value};
  for (int step = 0; step < kMaxConditionSteps; ++step) {
    const Op op = fn.op(condition.value);
    if (op == Op::I32Eqz) {
      condition.isNegated = !condition.isNegated;
    } else if (op != Op::I32Ne || !fn.isInteger(fn.operand(condition.value, 1), 0)) {
      break;
    }
    condition.value = fn.operand(condition.value, 0);
  }
  return condition;
}

u32 successorTaken(const Function& fn, Value branch, u64 selector) {
  if (fn.op(branch) == Op::BrIf) return selector != 0 ? 0 : 1;
  const std::span<const u32> cases = fn.cases(branch);
  return cases[std::min<u64>(selector, cases.size() - 1)];
}

void foldSameTargets(Function& fn, Block block) {
  const Op op = fn.op(fn.terminator(block));
  if (op != Op::BrIf && op != Op::BrTable) return;
  const std::span<const Edge> edges = fn.successors(block);
  for (const Edge edge : edges.subspan(1)) {
    if (edge.block != edges[0].block) return;
    for (const Value param : fn.params(edge.block)) {
      if (fn.operand(param, edge.index) != fn.operand(param, edges[0].index)) return;
    }
  }
  fn.keepOnlyEdge(block, 0);
}

void foldBranch(Function& fn, Block block, const Program& program) {
  cutAfterLastCall(fn, block, program);
  const Value last = fn.terminator(block);
  if (isCall(fn.op(last)) && !isTailCall(fn.op(last))) {
    if (!fn.effects(last).has(Effect::Throws)) fn.removePadEdge(block);
    return;
  }
  if (fn.op(last) == Op::BrTable) foldTable(fn, block);
  if (fn.op(last) == Op::BrIf) foldTwoWay(fn, block);
  if (fn.op(last) != Op::BrIf && fn.op(last) != Op::BrTable) return;
  const Value tested = fn.operand(last, 0);
  if (const auto selector = fn.asInteger(tested)) {
    fn.keepOnlyEdge(block, successorTaken(fn, last, *selector));
  } else if (fn.op(last) == Op::BrIf && fn.op(tested) == Op::Call &&
             program.directives[fn.instr(tested).a].isAllocator) {
    fn.keepOnlyEdge(block, 0);
  } else {
    foldSameTargets(fn, block);
  }
}

void foldBranches(Function& fn, Context& context) {
  for (const Block block : fn.blocks()) foldBranch(fn, block, context.program);
}

}  // namespace whittle
