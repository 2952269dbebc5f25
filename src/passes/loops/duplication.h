// What the passes that copy blocks within a function share.

#pragma once

#include "ssa/function.h"

namespace whittle {

// Numbers the disjoint sets of blocks that are about to be copied; kNone for other blocks.
using Regions = IdMap<Block, u32>;

// Passes each value that is used outside its region through a variable, so that a copy of the
// region can define it too. Call promoteVariables once the copies are in place. The function is
// ordered, has no handlers, and every block of a region ends in a plain branch.
void routeThroughVariables(Function& fn, const Regions& regions);

}  // namespace whittle
