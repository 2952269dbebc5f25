#include "support/arena.h"

namespace whittle {

// Chunks double, so that a small function wastes little and a large one allocates rarely.
void Arena::addChunk(size_t words) {
  constexpr size_t kFirstChunkWords = 64;
  constexpr size_t kMaxDoublings = 9;
  left_ = std::max(words, kFirstChunkWords << std::min(chunks_.size(), kMaxDoublings));
  chunks_.push_back(std::make_unique_for_overwrite<u32[]>(left_));
  next_ = chunks_.back().get();
}

}  // namespace whittle
