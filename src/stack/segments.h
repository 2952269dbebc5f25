// Where active segments land at start-up.

#pragma once

#include <optional>

#include "wasm/module.h"

namespace whittle {

// The segment's offset, if that is a constant and the whole segment is sure to fit. A memory or
// table that is imported may be larger than its declared minimum, but never smaller.
std::optional<u64> offsetInBounds(const Module& module, const DataSegment& segment);
std::optional<u64> offsetInBounds(const Module& module, const ElementSegment& segment);

}  // namespace whittle
