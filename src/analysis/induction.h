// The induction variables of a loop, and how often it repeats.

#pragma once

#include "ssa/context.h"

namespace whittle {

// An i32 or i64 as another plus a constant, modulo its width. The constant is 0 if it is no such
// sum.
struct Sum {
  Value base;
  i64 addend;
};
inline Sum sumOf(const Function& fn, Value value) {
  const Op op = fn.op(value);
  const bool adds = op == Op::I32Add || op == Op::I64Add;
  if (!adds && op != Op::I32Sub && op != Op::I64Sub) return {value, 0};
  const auto constant = fn.asInteger(fn.operand(value, 1));
  if (!constant) return {value, 0};
  const u64 addend = fn.type(value) == Type::I32 ? i64{static_cast<i32>(*constant)} : *constant;
  return {fn.operand(value, 0), static_cast<i64>(adds ? addend : -addend)};
}

// An integer parameter of a loop's header to which a back edge adds a constant other than 0.
struct InductionVariable {
  Value param;
  Value start;  // Its argument on every edge into the loop, or none if those differ.
  Value next;   // `param + step`, its argument on that back edge.
  i64 step;
  // Whether every back edge adds `step`. Iteration n then has `start + n * step`, which may wrap.
  bool isAffine;
};
std::optional<InductionVariable> inductionVariableOf(const Function& fn, Value param);

// The last block that every completed iteration of the loop runs.
Block lastSureBlock(const Function& fn, const Loops& loops, const Dominators& dominators,
                    Loop loop);

// Unless it has left by another way, the loop takes `exit` after exactly this many back edges.
struct TripCount {
  Edge exit;  // From the side of its source, which ends in a BrIf.
  u32 backEdges;
};
// None unless a test compares an affine variable with a constant, and ends the loop within `limit`.
std::optional<TripCount> findTripCount(const Function& fn, const Loops& loops,
                                       const Dominators& dominators, Loop loop, u32 limit);

}  // namespace whittle
