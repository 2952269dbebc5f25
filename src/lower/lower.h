// From SSA back to structured stack code.

#pragma once

#include "ssa/context.h"

namespace whittle {

// Adds to the module the block types that lowering this function will need. Runs on one thread.
void reserveBlockTypes(const Function& fn, Module& module);

// The function is ordered, has no dead code and no roots, and is used up.
Code lower(Function& fn, Context& context);

}  // namespace whittle
