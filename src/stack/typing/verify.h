#pragma once

#include "wasm/module.h"

namespace whittle {

// Throws an internal Error unless the function keeps the invariants of Code, each arm's
// instructions compose to a subtype of its block's type, and the function is valid.
void verifyStackCode(const Module& module, u32 function);

}  // namespace whittle
