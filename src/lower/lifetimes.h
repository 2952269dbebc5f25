#pragma once

#include "lower/live_tracer.h"
#include "lower/plan.h"
#include "ssa/context.h"
#include "support/union_find.h"

namespace whittle {

// The steps during which each value occupies its local. A copy on an edge happens outside all of
// them: its argument lives to the end of the predecessor, and its parameter from the target's
// start.
struct Lifetimes {
  Lifetimes(const Function& fn, const Plan& plan, Context& context);

  u32 count() const { return static_cast<u32>(values.size()); }

  void define(Value value, Point definition) {
    indexOf[value] = count();
    values.push_back(value);
    definitions.push_back(definition);
  }

  Arena arena;
  // The values that need a local, the function's parameters first.
  std::vector<Value> values;
  std::vector<Point> definitions;
  std::vector<RangeSet> ranges;
  IdMap<Value, u32> indexOf;  // kNone for the other values.
  LiveTracer tracer;
  // Values that share a local. The leader is the first of them, and has the ranges of all.
  UnionFind webs;
};

}  // namespace whittle
