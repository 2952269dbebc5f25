// Simplifications of one terminator, which several passes apply as they go.

#pragma once

#include "ssa/context.h"

namespace whittle {

// The successor that a BrIf or BrTable takes when its operand is `selector`.
u32 successorTaken(const Function& fn, Value branch, u64 selector);

// Turns a branch into a jump if all its edges go to one block with the same arguments.
void foldSameTargets(Function& fn, Block block);

// All that the fold-branches pass does to a block.
void foldBranch(Function& fn, Block block, const Program& program);

// A value that is zero exactly when `value` is or, if `isNegated`, exactly when it is not.
struct Condition {
  Value value;
  bool isNegated = false;
};
Condition simplestCondition(const Function& fn, Value value);

}  // namespace whittle
