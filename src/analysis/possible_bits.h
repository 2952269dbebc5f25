#pragma once

#include "ssa/function.h"

namespace whittle {

// The bits of an integer value that may be set, from a short look at how it is computed.
u64 possibleBits(const Function& fn, Value value);

}  // namespace whittle
