// Turning conditions around.

#pragma once

#include <optional>
#include <span>

#include "wasm/code.h"

namespace whittle {

// The comparison with the opposite result. A float ordering has none, because of NaN.
std::optional<Op> negatedComparison(Op op);

// The instruction that gives the same result for its two operands swapped.
std::optional<Op> withOperandsSwapped(Op op);

// How many bytes it adds to negate the condition that `producer` pushes: -1, 0 or 1.
int negationCost(const Instr& producer);

// Negates the condition that `producer` pushes, for a consumer that only tests it against zero.
// `spare` is a nop between the two.
void negateCondition(Instr& producer, Instr& spare);

}  // namespace whittle
