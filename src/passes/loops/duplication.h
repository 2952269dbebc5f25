// What the passes that copy blocks within a function share.

#pragma once

#include "ssa/loops.h"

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

}  // namespace whittle
