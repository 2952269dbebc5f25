#include "wasm/memory_image.h"

#include <algorithm>
#include <cstring>

namespace whittle {

std::optional<u64> constantOffset(const ConstantExpression& offset) {
  if (offset.size() != 1) return std::nullopt;
  if (offset[0].op != Op::I32Const && offset[0].op != Op::I64Const) return std::nullopt;
  return offset[0].wide();
}

MemoryImage::MemoryImage(const Module& module, u32 memory) {
  for (const DataSegment& segment : module.data) {
    if (segment.mode != SegmentMode::Active || segment.memory != memory) continue;
    const std::optional<u64> start = constantOffset(segment.offset);
    if (start && segment.bytes.size() <= UINT64_MAX - *start) {
      placements_.push_back({*start, segment.bytes});
    }
  }
  layOutRegions();
  for (const auto& [start, bytes] : placements_) {
    Region& region = *--std::ranges::upper_bound(regions_, start, {}, &Region::start);
    std::ranges::copy(bytes, region.bytes.data() + (start - region.start));
  }
}

void MemoryImage::layOutRegions() {
  std::vector<Placement> byStart = placements_;
  std::ranges::sort(byStart, {}, &Placement::start);
  for (const auto& [start, bytes] : byStart) {
    if (regions_.empty() || start > regions_.back().start + regions_.back().bytes.size()) {
      regions_.push_back({start});
    }
    Region& region = regions_.back();
    const size_t size = start - region.start + bytes.size();
    region.bytes.resize(std::max(size, region.bytes.size()));
  }
}

std::optional<u32> MemoryImage::wordAt(u64 address) const {
  const auto after = std::ranges::upper_bound(regions_, address, {}, &Region::start);
  if (after == regions_.begin()) return std::nullopt;
  const auto& [start, bytes] = *std::prev(after);
  u32 word = 0;
  if (bytes.size() < sizeof word || address - start > bytes.size() - sizeof word) {
    return std::nullopt;
  }
  std::memcpy(&word, &bytes[address - start], sizeof word);
  return word;
}

}  // namespace whittle
