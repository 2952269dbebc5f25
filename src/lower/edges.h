// What lowering needs to know about edges, and the edits that it makes to them first.

#pragma once

#include "ssa/function.h"

namespace whittle {

// The pad that catches what an instruction throws, or the outer pad of a Dispatch. None if the
// exception leaves the function.
Block padOf(const Function& fn, Value inst);
inline bool isLegacyPad(const Function& fn, Block block) {
  return fn.isPad(block) && fn.handlers(fn.first(block)).isLegacy;
}

// The Result that a list of instructions starts with, if any.
inline Value asResult(const Function& fn, Value inst) {
  return inst && fn.op(inst) == Op::Result ? inst : Value();
}
// The types of the Results at the head of a block.
std::vector<Type> incomingTypes(const Function& fn, Block block);

// Gives a block of its own to each edge that cannot hold copies or a choice of label: those of
// calls, br_on_* and handlers.
void isolateSpecialEdges(Function& fn);

// Replaces each jump to a block that only returns with a return, which is shorter.
void duplicateReturns(Function& fn);

}  // namespace whittle
