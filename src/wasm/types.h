#pragma once

#include <string>
#include <vector>

#include "support/integers.h"

namespace whittle {

// A type index, or one of the abstract heap types, which lie above every index.
enum class HeapType : u32 {
  Func = 1U << 20,
  NoFunc,
  Extern,
  NoExtern,
  Any,
  Eq,
  I31,
  Struct,
  Array,
  None,
  Exn,
  NoExn,
  Bottom,  // Only while validating unreachable code.
};

constexpr bool isTypeIndex(HeapType heap) { return heap < HeapType::Func; }
constexpr u32 typeIndexOf(HeapType heap) { return static_cast<u32>(heap); }

// A value type in 32 bits. Equal bits mean equal types; for the converse ask Module::isSubtype.
class Type {
 public:
  // I8 and I16 occur only in fields. Bottom is the type of a value in unreachable code.
  enum Kind : u8 { Void, I32, I64, F32, F64, V128, Ref, RefNull, I8, I16, Bottom };

  constexpr Type() = default;
  constexpr Type(Kind kind) : bits_(kind) {}
  static constexpr Type reference(HeapType heap, bool nullable) {
    return fromBits((static_cast<u32>(heap) << kKindBits) | (nullable ? RefNull : Ref));
  }
  static constexpr Type fromBits(u32 bits) {
    Type type;
    type.bits_ = bits;
    return type;
  }

  constexpr u32 bits() const { return bits_; }
  constexpr Kind kind() const { return static_cast<Kind>(bits_ & ((1U << kKindBits) - 1)); }
  constexpr bool isInteger() const { return bits_ == I32 || bits_ == I64; }
  constexpr bool isFloat() const { return bits_ == F32 || bits_ == F64; }
  constexpr bool isReference() const { return kind() == Ref || kind() == RefNull; }
  constexpr bool isNullable() const { return kind() == RefNull; }
  constexpr bool isDefaultable() const { return kind() != Ref; }
  constexpr HeapType heap() const { return static_cast<HeapType>(bits_ >> kKindBits); }
  constexpr Type asNullable() const { return reference(heap(), true); }
  constexpr Type asNonNullable() const { return reference(heap(), false); }
  constexpr Type unpacked() const { return bits_ == I8 || bits_ == I16 ? Type(I32) : *this; }

  constexpr bool operator==(const Type&) const = default;

 private:
  static constexpr u32 kKindBits = 4;
  u32 bits_ = Void;
};

// The type of a block, loop, if or try: no parameters and at most one result, or a function type.
class BlockType {
 public:
  constexpr BlockType() = default;
  constexpr BlockType(Type result) : bits_(result.bits()) {}
  static constexpr BlockType ofIndex(u32 typeIndex) { return fromBits(typeIndex | kIndexBit); }
  static constexpr BlockType fromBits(u32 bits) {
    BlockType type;
    type.bits_ = bits;
    return type;
  }

  constexpr u32 bits() const { return bits_; }
  constexpr bool isIndex() const { return (bits_ & kIndexBit) != 0; }
  constexpr u32 index() const { return bits_ & ~kIndexBit; }
  constexpr Type result() const { return Type::fromBits(bits_); }

 private:
  static constexpr u32 kIndexBit = 1U << 31;
  u32 bits_ = 0;
};

struct Field {
  Type type;
  bool isMutable = false;

  bool operator==(const Field&) const = default;
};

struct TypeDefinition {
  enum class Kind : u8 { Function, Struct, Array };

  Kind kind = Kind::Function;
  bool isFinal = true;
  u32 supertype = kNone;
  // The recursion group: the index of its first type, and how many it has.
  u32 groupStart = 0;
  u32 groupSize = 1;
  // The lowest index of an equivalent type.
  u32 canonical = 0;
  std::vector<Type> params, results;
  std::vector<Field> fields;  // An array has one.
  std::string name;
  std::vector<std::string> fieldNames;  // May be shorter than `fields`.
};

}  // namespace whittle
