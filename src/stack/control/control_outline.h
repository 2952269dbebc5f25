// The first two steps of simplify-control, and what they hand to the third.

#pragma once

#include <vector>

#include "stack/typing/typing.h"

namespace whittle {

// An instruction that opens a block, ends an arm, names a label or never falls through.
struct ControlPoint {
  u32 position;
  // The label of the block that it opens, whose arm it ends, or else that holds it.
  u32 label;
  // Whether the enclosing arm has nothing on the stack but what this instruction pops.
  bool isExact;
  // The height of the stack below its operands, counted from the start of the function.
  u32 height;
};

struct LabelFacts {
  Op kind = Op::Block;
  bool hasElse = false;
  // A `delegate` or `rethrow` names it, for its place among the handlers and not as a destination.
  bool isPinned = false;
  // A label that falling off its end amounts to branching to; itself if there is no other, and
  // kNone for such a loop.
  u32 continuation = kNone;
  u32 uses = 0;
};

struct ControlOutline {
  // Where a branch to `label` may as well go.
  u32 destinationOf(u32 label) const {
    return labels[label].kind == Op::Loop ? label : labels[label].continuation;
  }

  std::vector<ControlPoint> points;
  std::vector<LabelFacts> labels;
};

// Removes nops and unreachable code, and folds branches on constants. Afterwards an instruction
// that never falls through is the last of its arm.
ControlOutline pruneUnreachable(Code& code, FunctionTyping& typing);

// Sends each branch to its final destination, makes those that change nothing nops, and counts the
// uses of each label. It keeps every instruction in its position.
void threadBranches(Code& code, const FunctionTyping& typing, ControlOutline& outline);

}  // namespace whittle
