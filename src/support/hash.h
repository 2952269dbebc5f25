#pragma once

#include "support/integers.h"

namespace whittle {

// Folds `value` into `hash`. Both the low and the high bits of the result are usable.
constexpr u64 mixHash(u64 hash, u64 value) {
  const u64 product = (hash ^ value) * 0x9e3779b97f4a7c15;
  return product ^ (product >> 32);
}

}  // namespace whittle
