// The passes that make loops faster.

#pragma once

#include "ssa/context.h"

namespace whittle {

void hoistInvariants(Function& fn, Context& context);
void peelLoops(Function& fn, Context& context);

}  // namespace whittle
