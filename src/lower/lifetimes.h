#pragma once

#include "lower/plan.h"
#include "lower/range_sets.h"

namespace whittle {

// The steps during which each value occupies its local. A copy on an edge happens outside all of
// them: its argument lives to the end of the predecessor, and its parameter from the target's
// start.
struct Lifetimes {
  Lifetimes(const Function& fn, const Plan& plan, Notes& notes);

  u32 count() const { return static_cast<u32>(values.size()); }

  Arena arena;
  // The values that need a local, in the order of their definitions, and their ranges.
  std::vector<Value> values;
  std::vector<RangeSet> ranges;
  IdMap<Value, u32> indexOf;  // kNone for the other values.
  IdMap<Block, Range> blocks;
};

}  // namespace whittle
