// The i32 values that `if`, br_if and select test.

#pragma once

#include "wasm/code.h"

namespace whittle {

// Whether the instruction pushes only 0 or 1.
bool isBoolean(const Instr& producer);

// How many bytes it adds to negate the condition that `producer` pushes: -1, 0 or 1.
int negationCost(const Instr& producer);

// Negates the condition that `producer` pushes, for a consumer that only tests it against zero.
// `spare` is a nop between the two.
void negateCondition(Instr& producer, Instr& spare);

}  // namespace whittle
