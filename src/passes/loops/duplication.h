// What the passes that copy blocks within a function share.

#pragma once

#include "ssa/context.h"
#include "ssa/loops.h"
#include "ssa/ssa.h"

namespace whittle {

// The instruction before which code goes that is to follow a value.
Value firstPointAfter(const Function& fn, Value value);

// Numbers the disjoint sets of blocks that are about to be copied; kNone for other blocks.
using Regions = IdMap<Block, u32>;

// Passes each value that is used outside its region through a variable, so that a copy of the
// region can define it too. Call promoteVariables once the copies are in place. The function is
// ordered, has no handlers, and every block of a region ends in a plain branch.
void routeThroughVariables(Function& fn, const Regions& regions);
// The same, with each of these disjoint loops as a region.
void routeLoopsThroughVariables(Function& fn, const Loops& loops, std::span<const Block> headers);

// Whether the blocks may form a region.
bool canDuplicate(const Function& fn, std::span<const Block> blocks);

// Copies disjoint loops, each named by the `header` of a plan. Every loop is prepared, which may
// add blocks to it, before any is copied.
void duplicateLoops(Function& fn, Context& context, auto& plans, auto prepare, auto copy) {
  const Loops& loopsBefore = context.loops();
  std::vector<Block> headers;
  for (auto& plan : plans) {
    prepare(fn, loopsBefore, plan);
    headers.push_back(plan.header);
  }
  const Loops& loops = context.loops();
  routeLoopsThroughVariables(fn, loops, headers);
  Cloner cloner(fn, fn);
  for (const auto& plan : plans) copy(fn, loops, cloner, plan);
  fn.orderBlocks();
  promoteVariables(fn, context);
}

}  // namespace whittle
