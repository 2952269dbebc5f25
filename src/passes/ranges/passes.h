// The passes that reason about conditions.

#pragma once

#include "ssa/context.h"

namespace whittle {

void propagateRanges(Function& fn, Context& context);
void threadJumps(Function& fn, Context& context);

}  // namespace whittle
