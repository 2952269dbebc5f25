#pragma once

#include "passes/ranges/comparison.h"

namespace whittle {

// What is known about i32 values at one point of a walk down the dominator tree: a range for each,
// and bounds on the differences between them.
class Facts {
 public:
  struct Mark {
    size_t narrowings, bounds;
  };

  explicit Facts(const Function& fn);

  Mark mark() const { return {narrowings_.size(), bounds_.size()}; }
  // Forgets what was assumed or narrowed since the mark.
  void rewind(Mark mark);

  // Gives a value its range, where it is defined.
  void define(Value value, const IntRange& range) { ranges_[value] = range; }
  void narrow(Value value, const IntRange& range);
  void assume(const Comparison& comparison);
  void assumeCondition(Value condition, bool holds);

  IntRange rangeOf(Value value) const;
  bool proves(const Comparison& comparison) const;
  std::optional<bool> decide(const Comparison& comparison) const;
  std::optional<bool> decideCondition(Value condition) const;

 private:
  // owner - other <= most, or only that they differ.
  struct Bound {
    Value owner, other;
    i64 most;
    View view;
    bool isInequality;
    u32 previous;
  };
  struct Search;

  void setRange(Value value, const IntRange& range);
  void addBound(Bound bound);
  template <typename Visit>
  bool anyBound(Value owner, Visit visit) const;
  void assumeCondition(Value condition, bool holds, int depth);
  void assumeAtMost(Value left, Value right, i64 most, View view);
  void assumeDifferent(Value left, Value right);
  void narrowTo(Value value, Interval numbers);

  Sum exactSum(Value value, View view) const;
  bool holdsIn(const Bound& bound, View view) const;
  bool areDifferent(Value left, Value right) const;
  bool isAtMost(Value left, Value right, i64 most, View view) const;
  bool reaches(Search& search, Value value, i64 most) const;
  bool operandReaches(Search& search, Value value, i64 most) const;

  const Function& fn_;
  IdMap<Value, IntRange> ranges_;
  IdMap<Value, u32> latestBound_;
  std::vector<Bound> bounds_;
  std::vector<std::pair<Value, IntRange>> narrowings_;  // With the range before.
};

}  // namespace whittle
