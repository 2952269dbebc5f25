#pragma once

#include "wasm/module.h"

namespace whittle {

// The type of a block with these results. Several need an entry from reserveBlockTypes.
inline BlockType blockTypeOf(const Module& module, std::span<const Type> results) {
  if (results.size() <= 1) return results.empty() ? Type() : results[0];
  return BlockType::ofIndex(module.findFunctionType({}, results));
}

}  // namespace whittle
