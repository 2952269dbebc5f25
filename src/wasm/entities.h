// Questions about a module's imports and declarations that the reader, writer and printer share.

#pragma once

#include "support/bit_set.h"
#include "wasm/module.h"

namespace whittle {

struct EntityId {
  ExternalKind kind;
  u32 index;
};

// As in the text format, such as "func".
const char* keywordOf(ExternalKind kind);

// In the order of Import::order, as far as the order within each index space allows.
std::vector<EntityId> importsInOrder(const Module& module);

// The functions named outside of code, which are those that a ref.func in a binary may name.
BitSet declaredFunctions(const Module& module);
// Those that only a ref.func in code names.
std::vector<u32> undeclaredFunctions(const Module& module);

// Whether the items can be written as bare function indices.
bool holdsOnlyFunctions(const ElementSegment& segment);

}  // namespace whittle
