#include "lower/range_sets.h"

namespace whittle {

const Range* RangeSet::firstEndingAfter(u32 step) const {
  if (empty() || end() <= step) return nullptr;
  return &*std::ranges::upper_bound(ranges(), step, {}, &Range::end);
}

bool RangeSet::overlaps(Range range) const {
  const Range* next = firstEndingAfter(range.start);
  return next && next->start < range.end;
}

bool RangeSet::overlaps(const RangeSet& other) const {
  const RangeSet& small = size() < other.size() ? *this : other;
  const RangeSet& large = size() < other.size() ? other : *this;
  return std::ranges::any_of(small.ranges(), [&](Range range) { return large.overlaps(range); });
}

void RangeSet::append(Arena& arena, Range range) {
  if (empty() || end() < range.start) return ranges_.push(arena, range);
  ranges_[size() - 1].end = std::max(end(), range.end);
}

u32 RangeSet::add(Arena& arena, std::span<const Range> sorted) {
  // Merges from the back, in place, and then joins the ranges that touch.
  u32 kept = size();
  for (const Range range : sorted) ranges_.push(arena, range);
  const std::span<Range> all = ranges_.span();
  for (size_t added = sorted.size(), to = all.size(); added > 0;) {
    const bool takesOld = kept > 0 && all[kept - 1].start > sorted[added - 1].start;
    all[--to] = takesOld ? all[--kept] : sorted[--added];
  }
  ranges_.truncate(kept);
  for (const Range range : all.subspan(kept)) append(arena, range);
  return static_cast<u32>(all.size()) - kept;
}

}  // namespace whittle
