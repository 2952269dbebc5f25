// Other ways to spell a comparison.

#pragma once

#include <optional>

#include "wasm/opcodes.h"

namespace whittle {

// The comparison that gives the opposite answer. Float orderings have none, because of NaN.
std::optional<Op> negatedComparison(Op op);

// The operation that gives the same result with its two operands exchanged: a mirrored comparison,
// or a commutative operation itself.
std::optional<Op> withOperandsSwapped(Op op);

}  // namespace whittle
