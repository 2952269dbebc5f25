#pragma once

#include <optional>

#include "ssa/function.h"

namespace whittle {

// The result of a scalar operation on the bits of constants, with 32-bit ones zero-extended. None
// if it would trap, if its NaN bits are the engine's choice, or for any other operation.
std::optional<u64> evaluate(Op op, u64 left, u64 right);

// The same on values. None unless every operand is a scalar constant.
Value foldConstants(Function& fn, Op op, Values operands);

// The value of a global.get, if the global is a constant.
Value constantOfGlobal(Function& fn, Value read);

}  // namespace whittle
