#include "analysis/induction.h"

#include "analysis/evaluate.h"

namespace whittle {
namespace {

// How many of the blocks that every iteration runs are tried as the loop's test.
constexpr u32 kMaxTestsTried = 32;

// A value that is `first + n * step` in iteration n.
struct Progression {
  u64 first, step;
};

std::optional<Progression> progressionOf(const Function& fn, Block header, Value value) {
  if (const auto constant = fn.asInteger(value)) return Progression{*constant, 0};
  const Sum sum = sumOf(fn, value);
  if (fn.op(sum.base) != Op::Param || fn.blockOf(sum.base) != header) return std::nullopt;
  const auto variable = inductionVariableOf(fn, sum.base);
  if (!variable || !variable->isAffine || !variable->start) return std::nullopt;
  const auto start = fn.asInteger(variable->start);
  if (!start) return std::nullopt;
  return Progression{*start + sum.addend, static_cast<u64>(variable->step)};
}

// The first iteration in which the condition is `truth`.
std::optional<u32> firstIterationWith(const Function& fn, Block header, Value condition, bool truth,
                                      u32 limit) {
  Op op = Op::I32Ne;
  u64 mask = UINT32_MAX;
  std::optional<Progression> left = progressionOf(fn, header, condition), right = Progression{};
  if (!left && fn.operands(condition).size() == 2 && fn.op(condition) != Op::Param) {
    op = fn.op(condition);
    if (fn.type(fn.operand(condition, 0)) == Type::I64) mask = UINT64_MAX;
    left = progressionOf(fn, header, fn.operand(condition, 0));
    right = progressionOf(fn, header, fn.operand(condition, 1));
  }
  for (u32 n = 0; left && right && n <= limit; ++n) {
    const std::optional<u64> result = evaluate(op, (left->first + n * left->step) & mask,
                                               (right->first + n * right->step) & mask);
    if (!result) break;
    if ((*result != 0) == truth) return n;
  }
  return std::nullopt;
}

}  // namespace

std::optional<InductionVariable> inductionVariableOf(const Function& fn, Value param) {
  const Block header = fn.blockOf(param);
  InductionVariable variable{.param = param, .step = 0, .isAffine = true};
  bool startsDiffer = false;
  for (u32 i = 0; i < fn.predecessors(header).size(); ++i) {
    const Value argument = fn.operand(param, i);
    if (!isBackEdge(fn, fn.predecessors(header)[i].block, header)) {
      startsDiffer |= variable.start && variable.start != argument;
      variable.start = argument;
    } else if (const Sum sum = sumOf(fn, argument); sum.base == param && sum.addend != 0) {
      variable.isAffine &= !variable.next || variable.step == sum.addend;
      variable.next = argument;
      variable.step = sum.addend;
    } else {
      variable.isAffine = false;
    }
  }
  if (startsDiffer) variable.start = Value();
  return variable.next ? std::optional(variable) : std::nullopt;
}

Block lastSureBlock(const Function& fn, const Loops& loops, const Dominators& dominators,
                    Loop loop) {
  Block last;
  for (const Edge edge : fn.predecessors(loops.header(loop))) {
    if (loops.contains(loop, edge.block))
      last = last ? dominators.common(last, edge.block) : edge.block;
  }
  return last;
}

std::optional<TripCount> findTripCount(const Function& fn, const Loops& loops,
                                       const Dominators& dominators, Loop loop, u32 limit) {
  std::optional<TripCount> best;
  Block block = lastSureBlock(fn, loops, dominators, loop);
  for (u32 tried = 0; tried < kMaxTestsTried && loops.contains(loop, block);
       ++tried, block = dominators.parent(block)) {
    const Value branch = fn.terminator(block);
    if (fn.op(branch) != Op::BrIf || loops.loopOf(block) != loop) continue;
    const u32 exit = loops.contains(loop, fn.successor(block, 0)) ? 1 : 0;
    if (loops.contains(loop, fn.successor(block, exit))) continue;
    if (const auto count = firstIterationWith(fn, loops.header(loop), fn.operand(branch, 0),
                                              exit == 0, best ? best->backEdges : limit)) {
      best = {{block, exit}, *count};
    }
  }
  return best;
}

}  // namespace whittle
