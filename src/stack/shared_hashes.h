#pragma once

#include <utility>
#include <vector>

#include "support/integers.h"

namespace whittle {

// A hash and the index of what it is the hash of.
using HashedIndex = std::pair<u64, u32>;

// Sorts, and drops the entries whose hash no other has.
void keepSharedHashes(std::vector<HashedIndex>& entries);

}  // namespace whittle
