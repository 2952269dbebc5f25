// Decodes types. `typeCount` is how many type indices are in scope.

#pragma once

#include "wasm/module.h"
#include "wasm/read/byte_reader.h"

namespace whittle {

HeapType readHeapType(ByteReader& in, size_t typeCount);
Type readValueType(ByteReader& in, size_t typeCount);
BlockType readBlockType(ByteReader& in, size_t typeCount);

// Also validates and canonicalizes the types. Returns the features that they use.
Features readTypeSection(ByteReader& in, Module& module);

}  // namespace whittle
