#include "wasm/memory_image.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace whittle {
namespace {

DataSegment segmentAt(u32 address, std::vector<u8> bytes) {
  return {.offset = {Instr::of(Op::I32Const, address)}, .bytes = std::move(bytes)};
}

TEST(MemoryImage, MatchesWritingEachSegmentInTurn) {
  std::mt19937 random(1);
  for (u32 round = 0; round < 300; ++round) {
    Module module;
    std::map<u64, u8> written;
    for (u32 count = random() % 7; count > 0; --count) {
      const u32 start = random() % 24;
      std::vector<u8> bytes(random() % 8);
      for (u32 i = 0; i < bytes.size(); ++i) written[start + i] = bytes[i] = random();
      module.data.push_back(segmentAt(start, bytes));
    }
    const MemoryImage image(module, 0);

    std::map<u64, u8> found;
    std::optional<u64> previousEnd;
    for (const auto& [start, bytes] : image.regions()) {
      ASSERT_LT(previousEnd, start) << round;
      previousEnd = start + bytes.size();
      for (u32 i = 0; i < bytes.size(); ++i) found[start + i] = bytes[i];
    }
    ASSERT_EQ(found, written) << round;

    for (u32 address = 0; address < 32; ++address) {
      std::optional<u32> word = 0;
      for (u32 i = 0; i < 4 && word; ++i) {
        const auto byte = written.find(address + i);
        word = byte == written.end() ? std::nullopt
                                     : std::optional(*word | u32{byte->second} << (8 * i));
      }
      ASSERT_EQ(image.wordAt(address), word) << round;
    }
  }
}

TEST(MemoryImage, HoldsOnlyActiveSegmentsOfItsMemoryAtConstantOffsets) {
  Module module;
  module.data.assign(5, segmentAt(8, {9, 9, 9, 9}));
  module.data[0].bytes = {1, 0, 0, 0};
  module.data[1].memory = 1;
  module.data[2].mode = SegmentMode::Passive;
  module.data[3].offset[0].op = Op::GlobalGet;
  module.data[4].offset = {Instr::ofWide(Op::I64Const, UINT64_MAX - 1)};  // Its end would wrap.
  const MemoryImage image(module, 0);
  ASSERT_EQ(image.placements().size(), 1U);
  EXPECT_EQ(image.placements()[0].start, 8U);
  EXPECT_EQ(image.wordAt(8), 1U);
  EXPECT_EQ(image.wordAt(UINT64_MAX - 1), std::nullopt);
}

}  // namespace
}  // namespace whittle
