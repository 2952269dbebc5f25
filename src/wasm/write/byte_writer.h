// The numbers and types of the binary format, in their shortest encodings.

#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "support/function_ref.h"
#include "wasm/encoding.h"

namespace whittle {

// `Sink` takes the bytes, through `push_back`.
template <typename Sink>
class Encoder {
 public:
  u32 size() const { return static_cast<u32>(sink_.size()); }

  void byte(u8 value) { sink_.push_back(value); }
  void varU32(size_t value) {
    for (; value >= 0x80; value >>= 7) byte(static_cast<u8>(value | 0x80));
    byte(static_cast<u8>(value));
  }
  void varU64(u64 value) {
    for (; value > UINT32_MAX; value >>= 7) byte(static_cast<u8>(value | 0x80));
    varU32(static_cast<u32>(value));
  }
  void varSigned(i64 value) {
    for (; value < -0x40 || value >= 0x40; value >>= 7) byte(static_cast<u8>(value | 0x80));
    byte(value & 0x7f);
  }
  void littleEndian(u64 value, u32 byteCount) {
    for (u32 i = 0; i < byteCount; ++i) byte(static_cast<u8>(value >> (8 * i)));
  }
  void heapType(HeapType heap) {
    isTypeIndex(heap) ? varSigned(typeIndexOf(heap)) : byte(infoOf(heap).code);
  }
  void type(Type type) {
    if (type == Type::I8 || type == Type::I16) {
      return byte(type == Type::I8 ? TypeCode::kI8 : TypeCode::kI16);
    }
    if (!type.isReference()) return byte(TypeCode::kI32 + Type::I32 - type.kind());
    if (!type.isNullable()) byte(TypeCode::kRef);
    if (type.isNullable() && isTypeIndex(type.heap())) byte(TypeCode::kRefNull);
    heapType(type.heap());
  }

 protected:
  Sink sink_;
};

class ByteWriter : public Encoder<std::vector<u8>> {
 public:
  void reserve(size_t size) { sink_.reserve(size); }
  std::vector<u8> take() { return std::move(sink_); }

  void bytes(std::span<const u8> data);
  void text(std::string_view text);
  // These two write the length first.
  void name(std::string_view name);
  void sized(FunctionRef<void()> writeContents);
};

struct CountingSink {
  void push_back(u8) { ++count; }
  u32 size() const { return count; }

  u32 count = 0;
};

// Measures an encoding without making it.
using ByteCounter = Encoder<CountingSink>;

}  // namespace whittle
