// Where active segments land at start-up.

#pragma once

#include <optional>

#include "support/grouped.h"
#include "wasm/module.h"

namespace whittle {

// The segment's offset, if that is a constant and the whole segment is sure to fit. A memory or
// table that is imported may be larger than its declared minimum, but never smaller.
std::optional<u64> offsetInBounds(const Module& module, const DataSegment& segment);
std::optional<u64> offsetInBounds(const Module& module, const ElementSegment& segment);

// The indices of the active segments, in the order in which they are applied.
Grouped<u32> activeDataByMemory(const Module& module);
Grouped<u32> activeElementsByTable(const Module& module);

}  // namespace whittle
