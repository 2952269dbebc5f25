// Sorting indices by a key. One instance of the algorithm serves every pass, which keeps the core
// small.

#pragma once

#include <span>
#include <vector>

#include "support/integers.h"

namespace whittle {

struct KeyedIndex {
  u64 key;
  u32 index;
};

// Ascending by key, and by index among equal keys.
void sortByKey(std::span<KeyedIndex> entries);

// Sorts, and drops the entries whose key no other has.
void keepSharedKeys(std::vector<KeyedIndex>& entries);

}  // namespace whittle
