// The passes that remove accesses to memory and globals.

#pragma once

#include "ssa/context.h"

namespace whittle {

void forwardLoads(Function& fn, Context& context);
void removeDeadStores(Function& fn, Context& context);

}  // namespace whittle
