#include "wasm/read/byte_reader.h"

#include <bit>

#include "wasm/read/proposals.h"

namespace whittle {
namespace {

bool isUtf8(std::span<const u8> text) {
  static constexpr u32 kLeastByLength[] = {0, 0, 0x80, 0x800, 0x10000};
  for (size_t i = 0; i < text.size();) {
    const u8 lead = text[i++];
    if (lead < 0x80) continue;
    const u32 length = std::countl_one(lead);
    if (length < 2 || length > 4 || text.size() - i < length - 1) return false;
    u32 point = lead & (0x7f >> length);
    for (u32 k = 1; k < length; ++k, ++i) {
      if ((text[i] & 0xc0) != 0x80) return false;
      point = (point << 6) | (text[i] & 0x3f);
    }
    const bool isSurrogate = point >= 0xd800 && point < 0xe000;
    if (point < kLeastByLength[length] || point > 0x10ffff || isSurrogate) return false;
  }
  return true;
}

}  // namespace

std::string hexByte(u8 byte) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  return {'0', 'x', kDigits[byte >> 4], kDigits[byte & 15]};
}

u64 ByteReader::longUnsigned(u32 bits) {
  u64 value = 0;
  for (u32 shift = 0;; shift += 7) {
    const u8 part = byte();
    if (shift + 7 > bits && (part >> (bits - shift)) != 0) {
      fail(ErrorCode::Malformed, {"integer does not fit ", bits, " bits"});
    }
    value |= u64{part & 0x7fU} << shift;
    if (part < 0x80) return value;
  }
}

i64 ByteReader::longSigned(u32 bits) {
  u64 value = 0;
  for (u32 shift = 0;; shift += 7) {
    const u8 part = byte();
    if (shift + 7 > bits) {
      // The bits past the width must repeat the sign.
      const u32 signAndAbove = part >> (bits - shift - 1);
      if (signAndAbove != 0 && signAndAbove != (0x7fU >> (bits - shift - 1))) {
        fail(ErrorCode::Malformed, {"integer does not fit ", bits, " bits"});
      }
    }
    value |= u64{part & 0x7fU} << shift;
    if (part >= 0x80) continue;
    if (shift + 7 < 64 && (part & 0x40) != 0) value |= ~u64{0} << (shift + 7);
    return static_cast<i64>(value);
  }
}

u64 ByteReader::littleEndian(u32 byteCount) {
  u64 value = 0;
  for (u32 i = 0; i < byteCount; ++i) value |= u64{byte()} << (8 * i);
  return value;
}

bool ByteReader::flag(const char* what) {
  const u8 value = byte();
  if (value > 1) failOnByte(what);
  return value == 1;
}

void ByteReader::zeroByte() {
  if (byte() != 0) failOnByte("value for a reserved byte");
}

std::span<const u8> ByteReader::bytes(u32 count) {
  if (count > remaining()) failAtEnd();
  next_ += count;
  return {next_ - count, count};
}

std::string_view ByteReader::name() {
  const std::span<const u8> text = bytes(varU32());
  if (!isUtf8(text)) fail(ErrorCode::Malformed, {"a name is not valid UTF-8"});
  return {reinterpret_cast<const char*>(text.data()), text.size()};
}

ByteReader ByteReader::sized(const char* what) {
  const u32 size = varU32();
  if (size > remaining()) {
    fail(ErrorCode::Malformed, {"the ", what_, " is truncated: the ", what, " needs ", size,
                                " bytes, but only ", remaining(), " remain"});
  }
  ByteReader part = *this;
  next_ += size;
  part.end_ = next_;
  part.what_ = what;
  return part;
}

u32 ByteReader::count(const char* items, u32 limit, size_t existing) {
  const u32 declared = varU32();
  if (declared > remaining()) {
    fail(ErrorCode::Malformed, {"the ", what_, " declares ", declared, " ", items, ", but only ",
                                remaining(), " bytes remain"});
  }
  checkLimit(items, u64{declared} + existing, limit);
  return declared;
}

void ByteReader::checkLimit(const char* items, u64 total, u32 limit) const {
  if (total > limit)
    fail(ErrorCode::Limit, {"too many ", items, ": ", total, " (the limit is ", limit, ")"});
}

void ByteReader::expectEnd() const {
  if (!atEnd())
    fail(ErrorCode::Malformed, {"the ", what_, " has ", remaining(), " bytes left over"});
}

void ByteReader::fail(ErrorCode code, TextPieces message) const {
  throw Error(code, concat(message), offset());
}

void ByteReader::failOnByte(const char* what) const {
  throw unknownByte(what, next_[-1], offset() - 1);
}

void ByteReader::failAtEnd() const {
  throw Error(ErrorCode::Malformed, concat({"unexpected end of the ", what_}),
              static_cast<u32>(end_ - file_));
}

}  // namespace whittle
