// What the active data segments put in a memory at start-up.

#pragma once

#include <optional>

#include "wasm/module.h"

namespace whittle {

// A later segment overwrites an earlier one. A segment whose offset is not a constant is left out,
// though it may land anywhere, and nothing is checked against the memory's size.
//
// Linear in the bytes, and O(n log n) in the segments.
class MemoryImage {
 public:
  // Where one segment lands.
  struct Placement {
    u64 start;
    std::span<const u8> bytes;  // The module's own, before anything overwrites them.
  };
  // A stretch of memory that segments cover without a gap.
  struct Region {
    u64 start;
    std::vector<u8> bytes;
  };

  MemoryImage(const Module& module, u32 memory);

  // In the order in which they are applied.
  std::span<const Placement> placements() const { return placements_; }
  // By address.
  std::span<const Region> regions() const { return regions_; }
  // None unless segments write all four bytes.
  std::optional<u32> wordAt(u64 address) const;

 private:
  void layOutRegions();

  std::vector<Placement> placements_;
  std::vector<Region> regions_;
};

// The value of a segment's offset, if that is a lone constant.
std::optional<u64> constantOffset(const ConstantExpression& offset);

}  // namespace whittle
