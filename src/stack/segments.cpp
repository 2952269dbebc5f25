#include "stack/segments.h"

#include <algorithm>

namespace whittle {
namespace {

constexpr u32 kPageSizeBits = 16;
// Few enough that their size in bytes does not overflow.
constexpr u64 kMostCountedPages = (u64{1} << (64 - kPageSizeBits)) - 1;

std::optional<u64> offsetWithin(const ConstantExpression& offset, u64 length, u64 capacity) {
  if (offset.size() != 1) return std::nullopt;
  const Instr& start = offset.front();
  if (start.op != Op::I32Const && start.op != Op::I64Const) return std::nullopt;
  if (length > capacity || start.wide() > capacity - length) return std::nullopt;
  return start.wide();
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

}  // namespace whittle
