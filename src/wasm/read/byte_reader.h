// A cursor over part of the input. Every read is bounds-checked and throws Error with its offset.

#pragma once

#include <span>
#include <string_view>

#include "support/concat.h"
#include "support/error.h"

namespace whittle {

class ByteReader {
 public:
  ByteReader() = default;
  // `what` names the range in errors, as in "unexpected end of the `what`".
  ByteReader(std::span<const u8> file, const char* what)
      : file_(file.data()), next_(file_), end_(file_ + file.size()), what_(what) {}

  u32 offset() const { return static_cast<u32>(next_ - file_); }
  u32 remaining() const { return static_cast<u32>(end_ - next_); }
  bool atEnd() const { return next_ == end_; }

  u8 peek() const {
    if (atEnd()) failAtEnd();
    return *next_;
  }
  u8 byte() {
    if (atEnd()) failAtEnd();
    return *next_++;
  }
  // Consumes the next byte if it is `expected`.
  bool accept(u8 expected) {
    if (peek() != expected) return false;
    ++next_;
    return true;
  }
  u32 varU32() { return nextIsShort() ? *next_++ : static_cast<u32>(longUnsigned(32)); }
  u64 varU64() { return nextIsShort() ? *next_++ : longUnsigned(64); }
  i64 varSigned(u32 bits) { return nextIsShort() ? (*next_++ ^ 0x40) - 0x40 : longSigned(bits); }
  u64 littleEndian(u32 byteCount);
  // A byte that must be 0 or 1.
  bool flag(const char* what);
  void zeroByte();
  std::span<const u8> bytes(u32 count);
  // Checked to be UTF-8.
  std::string_view name();
  // Splits off a range that is prefixed with its size.
  ByteReader sized(const char* what);
  // The length of a vector. It is safe to allocate for: each item takes at least a byte of what
  // remains, and with `existing` items the total is within `limit`.
  u32 count(const char* items, u32 limit = kNone, size_t existing = 0);
  void expectEnd() const;

  [[noreturn]] void fail(ErrorCode code, TextPieces message) const;
  // Blames the byte that was read last.
  [[noreturn]] void failOnByte(const char* what) const;
  void checkLimit(const char* items, u64 total, u32 limit) const;

 private:
  bool nextIsShort() const { return next_ != end_ && *next_ < 0x80; }
  u64 longUnsigned(u32 bits);
  i64 longSigned(u32 bits);
  [[noreturn]] void failAtEnd() const;

  const u8* file_ = nullptr;
  const u8* next_ = nullptr;
  const u8* end_ = nullptr;
  const char* what_ = "";
};

// Such as "0x1f".
std::string hexByte(u8 byte);

}  // namespace whittle
