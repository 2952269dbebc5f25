#include "passes/ranges/facts.h"

namespace whittle {
namespace {

constexpr int kMaxBoundsPerValue = 8;
constexpr int kMaxProofSteps = 12;
constexpr int kMaxConditionDepth = 3;

using Kind = Comparison::Kind;

Interval shifted(Interval numbers, i64 by) { return {numbers.low + by, numbers.high + by}; }

}  // namespace

// A search from some value, through its upper bounds, for `target`.
struct Facts::Search {
  Value target;
  i64 targetLow;
  View view;
  int stepsLeft = kMaxProofSteps;
};

Facts::Facts(const Function& fn)
    : fn_(fn), ranges_(fn.valueCount()), latestBound_(fn.valueCount(), kNone) {}

void Facts::rewind(Mark mark) {
  for (; narrowings_.size() > mark.narrowings; narrowings_.pop_back()) {
    ranges_[narrowings_.back().first] = narrowings_.back().second;
  }
  for (; bounds_.size() > mark.bounds; bounds_.pop_back()) {
    latestBound_[bounds_.back().owner] = bounds_.back().previous;
  }
}

IntRange Facts::rangeOf(Value value) const {
  return fn_.op(value) == Op::I32Const ? IntRange::exactly(fn_.instr(value).a) : ranges_[value];
}

void Facts::setRange(Value value, const IntRange& range) {
  if (fn_.isConstant(value)) return;
  const IntRange narrowed = ranges_[value].intersection(range);
  if (narrowed == ranges_[value]) return;
  narrowings_.emplace_back(value, ranges_[value]);
  ranges_[value] = narrowed;
}

void Facts::narrow(Value value, const IntRange& range) {
  setRange(value, range);
  const Sum sum = sumOf(fn_, value);
  if (sum.base == value) return;
  const IntRange addend = IntRange::exactly(static_cast<u32>(sum.addend));
  setRange(sum.base, rangeOfBinary(Op::I32Sub, rangeOf(value), addend));
}

void Facts::narrowTo(Value value, Interval numbers) {
  if (numbers.low <= numbers.high) narrow(value, IntRange::wrapping(numbers));
}

void Facts::addBound(Bound bound) {
  if (fn_.isConstant(bound.owner)) return;
  bound.previous = latestBound_[bound.owner];
  latestBound_[bound.owner] = static_cast<u32>(bounds_.size());
  bounds_.push_back(bound);
}

template <typename Visit>
bool Facts::anyBound(Value owner, Visit visit) const {
  u32 index = latestBound_[owner];
  for (int seen = 0; index != kNone && seen < kMaxBoundsPerValue; ++seen) {
    if (visit(bounds_[index])) return true;
    index = bounds_[index].previous;
  }
  return false;
}

// --- Learning

void Facts::assumeCondition(Value condition, bool holds) { assumeCondition(condition, holds, 0); }

void Facts::assumeCondition(Value condition, bool holds, int depth) {
  narrow(condition, holds ? IntRange::wrapping({1, UINT32_MAX}) : IntRange::exactly(0));
  if (const auto comparison = comparisonOf(fn_, condition)) {
    assume(holds ? *comparison : comparison->negated());
  }
  if (depth == kMaxConditionDepth) return;
  const Op op = fn_.op(condition);
  if (op == Op::I32Eqz) assumeCondition(fn_.operand(condition, 0), !holds, depth + 1);
  if (op == (holds ? Op::I32And : Op::I32Or)) {
    for (const Value part : fn_.operands(condition)) assumeCondition(part, holds, depth + 1);
  }
}

void Facts::assume(const Comparison& comparison) {
  const auto [kind, view, left, right] = comparison;
  if (comparison.isOrdering()) {
    assumeAtMost(left, right, kind == Kind::Less ? -1 : 0, view);
  } else if (kind == Kind::NotEqual) {
    assumeDifferent(left, right);
    assumeDifferent(right, left);
  } else {
    narrow(left, rangeOf(right));
    narrow(right, rangeOf(left));
    assumeAtMost(left, right, 0, View::Signed);
    assumeAtMost(right, left, 0, View::Signed);
  }
}

void Facts::assumeAtMost(Value left, Value right, i64 most, View view) {
  const Interval limits = IntRange::limitsOf(view);
  narrowTo(left, {limits.low, rangeOf(right).in(view).high + most});
  narrowTo(right, {rangeOf(left).in(view).low - most, limits.high});
  // What lies above `right` rises with it.
  anyBound(right, [&](const Bound& bound) {
    const i64 low = rangeOf(right).in(view).low - bound.most;
    if (!bound.isInequality && bound.view == view && low > limits.low) {
      narrowTo(bound.other, {low, limits.high});
    }
    return false;
  });
  if (fn_.isConstant(left) || fn_.isConstant(right)) return;
  const Sum lesser = exactSum(left, view), greater = exactSum(right, view);
  addBound({lesser.base, greater.base, most - lesser.addend + greater.addend, view, false, kNone});
}

void Facts::assumeDifferent(Value left, Value right) {
  addBound({left, right, 0, View::Signed, true, kNone});
  for (const View view : {View::Signed, View::Unsigned}) {
    if (isAtMost(left, right, 0, view)) assumeAtMost(left, right, -1, view);
  }
}

// --- Proving

// Like sumOf, but only where the addition does not wrap.
Sum Facts::exactSum(Value value, View view) const {
  const Sum sum = sumOf(fn_, value);
  return IntRange::fits(shifted(rangeOf(sum.base).in(view), sum.addend), view) ? sum
                                                                               : Sum{value, 0};
}

bool Facts::holdsIn(const Bound& bound, View view) const {
  if (bound.isInequality) return false;
  if (bound.view == view) return true;
  // A negative number only falls in the signed view, and only rises in the unsigned one.
  return rangeOf(view == View::Signed ? bound.other : bound.owner).isNonNegative();
}

bool Facts::isAtMost(Value left, Value right, i64 most, View view) const {
  const Sum greater = exactSum(right, view);
  const i64 low =
      std::max(rangeOf(greater.base).in(view).low, rangeOf(right).in(view).low - greater.addend);
  Search search{greater.base, low, view};
  return reaches(search, left, most + greater.addend);
}

// Whether value - target <= most.
bool Facts::reaches(Search& search, Value value, i64 most) const {
  if (value == search.target) return most >= 0;
  if (rangeOf(value).in(search.view).high - search.targetLow <= most) return true;
  if (fn_.isConstant(value) || --search.stepsLeft < 0) return false;
  return anyBound(value,
                  [&](const Bound& bound) {
                    return holdsIn(bound, search.view) &&
                           reaches(search, bound.other, most - bound.most);
                  }) ||
         operandReaches(search, value, most);
}

// The same, through an operand that the value cannot exceed by much.
bool Facts::operandReaches(Search& search, Value value, i64 most) const {
  const View view = search.view;
  if (const Sum sum = exactSum(value, view); sum.base != value) {
    return reaches(search, sum.base, most - sum.addend);
  }
  const auto operand = [&](u32 index) { return fn_.operand(value, index); };
  const auto agrees = [&](u32 index) { return rangeOf(operand(index)).isNonNegative(); };
  const auto unsignedBound = [&](u32 index, i64 gap) {
    return (view == View::Unsigned || agrees(index)) && reaches(search, operand(index), most + gap);
  };
  switch (fn_.op(value)) {
    case Op::I32And: return unsignedBound(0, 0) || unsignedBound(1, 0);
    case Op::I32ShrU:
    case Op::I32DivU: return unsignedBound(0, 0);
    case Op::I32ShrS: return agrees(0) && unsignedBound(0, 0);
    case Op::I32RemU: return unsignedBound(1, 1);
    case Op::I32RemS: return agrees(0) && agrees(1) && unsignedBound(1, 1);
    case Op::I32Sub: {
      const Interval from = rangeOf(operand(0)).in(view), by = rangeOf(operand(1)).in(view);
      const bool isExact = IntRange::fits({from.low - by.high, from.high - by.low}, view) ||
                           (agrees(0) && agrees(1) && rangeOf(value).isNonNegative());
      return isExact && reaches(search, operand(0), most + by.low);
    }
    default: return false;
  }
}

bool Facts::areDifferent(Value left, Value right) const {
  if (anyBound(left,
               [&](const Bound& bound) { return bound.isInequality && bound.other == right; })) {
    return true;
  }
  if (const auto bits = rangeOf(right).asConstant()) {
    if ((*bits & ~rangeOf(left).possibleBits()) != 0) return true;
  }
  return isAtMost(left, right, -1, View::Signed) || isAtMost(left, right, -1, View::Unsigned);
}

bool Facts::proves(const Comparison& comparison) const {
  const auto [kind, view, left, right] = comparison;
  switch (kind) {
    case Kind::Equal: return isAtMost(left, right, 0, view) && isAtMost(right, left, 0, view);
    case Kind::NotEqual: return areDifferent(left, right) || areDifferent(right, left);
    default: return isAtMost(left, right, kind == Kind::Less ? -1 : 0, view);
  }
}

std::optional<bool> Facts::decide(const Comparison& comparison) const {
  if (proves(comparison)) return true;
  if (proves(comparison.negated())) return false;
  return std::nullopt;
}

std::optional<bool> Facts::decideCondition(Value condition) const {
  if (const auto known = rangeOf(condition).truth()) return known;
  if (const auto comparison = comparisonOf(fn_, condition)) return decide(*comparison);
  if (fn_.op(condition) != Op::I32Eqz) return std::nullopt;
  const auto known = rangeOf(fn_.operand(condition, 0)).truth();
  return known ? std::optional(!*known) : std::nullopt;
}

}  // namespace whittle
