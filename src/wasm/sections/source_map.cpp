#include "wasm/sections/source_map.h"

#include <algorithm>

#include "support/concat.h"
#include "support/error.h"

namespace whittle {
namespace {

constexpr std::string_view kBase64Digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr u32 kVlqDigitBits = 5;
constexpr u32 kVlqMore = 1U << kVlqDigitBits;

// Each is written as a difference from its previous value: offset, source, line, column, name.
using SegmentFields = std::array<u32, 5>;
constexpr u32 kFieldsWithoutName = 4;

[[noreturn]] void failOnMappings(const char* problem) {
  throw Error(ErrorCode::BadSourceMap, concat({"the source map's mappings ", problem}));
}

// Consumes one number.
i64 takeVlq(std::string_view& text) {
  u64 value = 0;
  for (u32 shift = 0; shift < 32; shift += kVlqDigitBits) {
    const size_t digit = text.empty() ? std::string_view::npos : kBase64Digits.find(text.front());
    if (digit == std::string_view::npos) failOnMappings("are not base-64 numbers");
    text.remove_prefix(1);
    value |= u64{digit % kVlqMore} << shift;
    if (digit >= kVlqMore) continue;
    const i64 magnitude = static_cast<i64>(value >> 1);
    return (value & 1) != 0 ? -magnitude : magnitude;
  }
  failOnMappings("have a number that is too long");
}

void appendVlq(std::string& out, i64 number) {
  u64 value = number < 0 ? (static_cast<u64>(-number) << 1) | 1 : static_cast<u64>(number) << 1;
  for (; value >= kVlqMore; value >>= kVlqDigitBits)
    out += kBase64Digits[kVlqMore + value % kVlqMore];
  out += kBase64Digits[value];
}

// Returns how many fields the segment has.
u32 applySegment(std::string_view segment, SegmentFields& fields) {
  u32 count = 0;
  for (; !segment.empty() && count < fields.size(); ++count) {
    const i64 value = fields[count] + takeVlq(segment);
    if (value < 0 || value > INT32_MAX) failOnMappings("have a position out of range");
    fields[count] = static_cast<u32>(value);
  }
  if (!segment.empty() || (count != 1 && count < kFieldsWithoutName)) {
    failOnMappings("have a segment without 1, 4 or 5 fields");
  }
  return count;
}

}  // namespace

std::vector<Mapping> decodeMappings(std::string_view text, std::vector<SourcePosition>& locations) {
  while (text.ends_with(';')) text.remove_suffix(1);
  if (text.contains(';')) failOnMappings("have several lines, so they are not for WebAssembly");
  std::vector<Mapping> mappings;
  SegmentFields fields{};
  while (!text.empty()) {
    const std::string_view segment = text.substr(0, text.find(','));
    text.remove_prefix(std::min(text.size(), segment.size() + 1));
    if (segment.empty()) continue;
    const u32 count = applySegment(segment, fields);
    const auto [offset, source, line, column, name] = fields;
    mappings.push_back({offset, count == 1 ? 0 : static_cast<SourceLoc>(locations.size())});
    if (count > 1)
      locations.push_back({source, line, column, count > kFieldsWithoutName ? name : kNone});
  }
  if (!std::ranges::is_sorted(mappings, {}, &Mapping::offset)) {
    // Rare, and a heap sort is the least code.
    std::ranges::make_heap(mappings, {}, &Mapping::offset);
    std::ranges::sort_heap(mappings, {}, &Mapping::offset);
  }
  return mappings;
}

std::string encodeMappings(std::span<const Mapping> mappings,
                           std::span<const SourcePosition> locations) {
  std::string out;
  SegmentFields previous{};
  for (const Mapping& mapping : mappings) {
    const SourcePosition& position = locations[mapping.loc];
    const SegmentFields fields = {mapping.offset, position.source, position.line, position.column,
                                  position.name};
    if (!out.empty()) out += ',';
    for (u32 i = 0; i < fields.size() && fields[i] != kNone; ++i) {
      appendVlq(out, i64{fields[i]} - previous[i]);
      previous[i] = fields[i];
    }
  }
  return out;
}

LocationCursor::LocationCursor(std::span<const Mapping> mappings, u32 bodyOffset)
    : next_(mappings.data()), end_(next_ + mappings.size()) {
  next_ = std::ranges::lower_bound(next_, end_, bodyOffset, {}, &Mapping::offset);
}

}  // namespace whittle
