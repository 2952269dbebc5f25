#pragma once

#include "ssa/function.h"

namespace whittle {

// The earlier value that an instruction is sure to return, without trapping, if there is one.
Value valueOfNoOp(const Function& fn, Value value);

}  // namespace whittle
