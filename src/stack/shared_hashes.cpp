#include "stack/shared_hashes.h"

#include <algorithm>

namespace whittle {

void keepSharedHashes(std::vector<HashedIndex>& entries) {
  std::ranges::sort(entries);
  std::vector<HashedIndex> shared;
  for (size_t i = 0; i < entries.size(); ++i) {
    if ((i > 0 && entries[i - 1].first == entries[i].first) ||
        (i + 1 < entries.size() && entries[i + 1].first == entries[i].first)) {
      shared.push_back(entries[i]);
    }
  }
  entries.swap(shared);
}

}  // namespace whittle
