#include "stack/keyed_index.h"

#include <algorithm>

namespace whittle {

void sortByKey(std::span<KeyedIndex> entries) {
  std::ranges::sort(entries, [](const KeyedIndex& first, const KeyedIndex& second) {
    return first.key != second.key ? first.key < second.key : first.index < second.index;
  });
}

void keepSharedKeys(std::vector<KeyedIndex>& entries) {
  sortByKey(entries);
  size_t kept = 0;
  for (size_t i = 0; i < entries.size(); ++i) {
    if ((kept > 0 && entries[kept - 1].key == entries[i].key) ||
        (i + 1 < entries.size() && entries[i + 1].key == entries[i].key)) {
      entries[kept++] = entries[i];
    }
  }
  entries.resize(kept);
}

}  // namespace whittle
