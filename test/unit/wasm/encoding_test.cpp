#include <gtest/gtest.h>

#include <set>

#include "wasm/read/byte_reader.h"
#include "wasm/sections/source_map.h"
#include "wasm/write/byte_writer.h"

namespace whittle {
namespace {

i64 readSignedFrom(const std::vector<u8>& bytes, u32 bits) {
  return ByteReader(bytes, "test").varSigned(bits);
}

TEST(Leb, NumbersAroundEveryPowerOfTwoReadBack) {
  for (u32 shift = 0; shift < 64; ++shift) {
    const u64 power = u64{1} << shift;
    for (const u64 value : {power - 1, power, 0 - power, ~power}) {
      ByteWriter out;
      out.varU64(value);
      out.varSigned(static_cast<i64>(value));
      const std::vector<u8> bytes = out.take();
      ByteReader in(bytes, "test");
      EXPECT_EQ(in.varU64(), value);
      EXPECT_EQ(in.varSigned(64), static_cast<i64>(value));
      EXPECT_TRUE(in.atEnd());
    }
  }
}

TEST(Leb, PaddingIsAllowedUpToTheWidth) {
  EXPECT_EQ(readSignedFrom({0xff, 0xff, 0xff, 0xff, 0x7f}, 32), -1);
  EXPECT_EQ(readSignedFrom({0x81, 0x80, 0x80, 0x80, 0x00}, 32), 1);
  EXPECT_THROW(readSignedFrom({0x81, 0x80, 0x80, 0x80, 0x80, 0x00}, 32), Error);
}

TEST(Leb, BitsPastTheWidthMustRepeatTheSign) {
  EXPECT_THROW(readSignedFrom({0xff, 0xff, 0xff, 0xff, 0x0f}, 32), Error);
  EXPECT_EQ(readSignedFrom({0xff, 0xff, 0xff, 0xff, 0x0f}, 33), i64{UINT32_MAX});
}

TEST(Opcodes, NoTwoShareAnEncoding) {
  std::set<std::pair<u8, u16>> encodings;
  for (const OpInfo* info = kOpTable; info->prefix != kSsaOnlyPrefix; ++info) {
    EXPECT_TRUE(encodings.emplace(info->prefix, info->code).second) << info->name;
  }
}

TEST(Opcodes, AccessesTrapAndAtomicsAreOrdered) {
  for (const OpInfo* info = kOpTable; info->prefix != kSsaOnlyPrefix; ++info) {
    const bool isAccess =
        info->immediate == Immediate::Access || info->immediate == Immediate::AccessLane;
    EXPECT_EQ(isAccess, info->accessBytes != 0) << info->name;
    EXPECT_TRUE(!isAccess || info->effects.has(Effect::Traps)) << info->name;
    EXPECT_TRUE(!info->name.contains("atomic") || info->effects.has(Effect::Host)) << info->name;
  }
}

TEST(SourceMap, SegmentsOfEachLengthReadBack) {
  const std::string text = "gBAEI,CCDFC,E,2HDAA";
  std::vector<SourcePosition> locations(1);
  const std::vector<Mapping> mappings = decodeMappings(text, locations);
  ASSERT_EQ(mappings.size(), 4U);
  EXPECT_EQ(mappings[1].offset, 17U);
  EXPECT_EQ(locations[mappings[1].loc].line, 1U);
  EXPECT_EQ(locations[mappings[1].loc].name, 1U);
  EXPECT_EQ(mappings[2].loc, 0U);
  EXPECT_EQ(encodeMappings(mappings, locations), text);
}

TEST(SourceMap, FaultsAreRefused) {
  for (const char* text : {"A!", "g", "AA", "AAAAAA", "D", "AAAA;AAAA", "gggggggggB"}) {
    std::vector<SourcePosition> locations(1);
    EXPECT_THROW(decodeMappings(text, locations), Error) << text;
  }
}

TEST(SourceMap, ALocationDoesNotReachIntoTheNextFunction) {
  const std::vector<Mapping> mappings = {{10, 1}, {30, 2}};
  LocationCursor cursor(mappings, 20);
  EXPECT_EQ(cursor.advanceTo(25), 0U);
  EXPECT_EQ(cursor.advanceTo(35), 2U);
}

}  // namespace
}  // namespace whittle
