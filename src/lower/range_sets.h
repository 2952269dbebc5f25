#pragma once

#include <span>
#include <vector>

#include "support/arena.h"

namespace whittle {

// The steps from `start` up to, but not including, `end`.
struct Range {
  u32 start = 0, end = 0;
};

// Sorted, disjoint ranges. Testing or adding k ranges takes k binary searches.
class RangeSet {
 public:
  bool empty() const { return ranges_.size() == 0; }
  u32 size() const { return ranges_.size(); }
  std::span<const Range> ranges() const { return ranges_.span(); }
  u32 start() const { return ranges_[0].start; }
  u32 end() const { return ranges_[size() - 1].end; }

  // The first range that ends after a step, or null.
  const Range* firstEndingAfter(u32 step) const;
  bool overlaps(Range range) const;
  bool overlaps(const RangeSet& other) const;

  void clear() { ranges_.truncate(0); }
  // The range starts no earlier than any in the set.
  void append(Arena& arena, Range range);
  // Returns how many ranges had to move.
  u32 add(Arena& arena, std::span<const Range> sorted);

 private:
  ArenaList<Range> ranges_;
};

}  // namespace whittle
