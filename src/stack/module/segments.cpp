#include "stack/module/segments.h"

#include <algorithm>

#include "wasm/memory_image.h"

namespace whittle {
namespace {

constexpr u32 kPageSizeBits = 16;
// Few enough that their size in bytes does not overflow.
constexpr u64 kMostCountedPages = (u64{1} << (64 - kPageSizeBits)) - 1;

std::optional<u64> offsetWithin(const ConstantExpression& offset, u64 length, u64 capacity) {
  const std::optional<u64> start = constantOffset(offset);
  if (!start || length > capacity || *start > capacity - length) return std::nullopt;
  return start;
}

template <typename Segment>
Grouped<u32> activeSegmentsBy(const std::vector<Segment>& segments, u32 Segment::* target,
                              size_t targetCount) {
  return Grouped<u32>(static_cast<u32>(targetCount), [&](auto add) {
    for (u32 i = 0; i < segments.size(); ++i) {
      if (segments[i].mode == SegmentMode::Active) add(segments[i].*target, i);
    }
  });
}

}  // namespace

std::optional<u64> offsetInBounds(const Module& module, const DataSegment& segment) {
  const u64 pages = std::min(module.memories[segment.memory].limits.initial, kMostCountedPages);
  return offsetWithin(segment.offset, segment.bytes.size(), pages << kPageSizeBits);
}

std::optional<u64> offsetInBounds(const Module& module, const ElementSegment& segment) {
  return offsetWithin(segment.offset, segment.items.size(),
                      module.tables[segment.table].limits.initial);
}

Grouped<u32> activeDataByMemory(const Module& module) {
  return activeSegmentsBy(module.data, &DataSegment::memory, module.memories.size());
}

Grouped<u32> activeElementsByTable(const Module& module) {
  return activeSegmentsBy(module.elements, &ElementSegment::table, module.tables.size());
}

}  // namespace whittle
