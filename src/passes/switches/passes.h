#pragma once

#include "ssa/context.h"

namespace whittle {

void formSwitches(Function& fn, Context& context);

}  // namespace whittle
