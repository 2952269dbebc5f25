// The codes of the binary format that the reader and the writer share.

#pragma once

#include <array>
#include <string_view>

#include "wasm/types.h"

namespace whittle {

inline constexpr std::string_view kWasmMagic{"\0asm", 4};
inline constexpr std::string_view kWasmVersion{"\1\0\0\0", 4};

enum class SectionId : u8 {
  Custom,
  Type,
  Import,
  Function,
  Table,
  Memory,
  Global,
  Export,
  Start,
  Element,
  Code,
  Data,
  DataCount,
  Tag,
};

inline constexpr std::array kSectionOrder = {
    SectionId::Type,   SectionId::Import,  SectionId::Function,  SectionId::Table,
    SectionId::Memory, SectionId::Tag,     SectionId::Global,    SectionId::Export,
    SectionId::Start,  SectionId::Element, SectionId::DataCount, SectionId::Code,
    SectionId::Data};

// The bytes that introduce a type. The number types count down from I32 in the order of Type::Kind.
struct TypeCode {
  static constexpr u8 kI32 = 0x7f;
  static constexpr u8 kV128 = 0x7b;
  static constexpr u8 kI8 = 0x78;
  static constexpr u8 kI16 = 0x77;
  static constexpr u8 kRef = 0x64;
  static constexpr u8 kRefNull = 0x63;
  static constexpr u8 kFunction = 0x60;
  static constexpr u8 kStruct = 0x5f;
  static constexpr u8 kArray = 0x5e;
  static constexpr u8 kSub = 0x50;
  static constexpr u8 kSubFinal = 0x4f;
  static constexpr u8 kRecursionGroup = 0x4e;
  static constexpr u8 kEmptyBlock = 0x40;
  static constexpr u8 kTableWithInitializer = 0x40;
};

struct AbstractHeapInfo {
  u8 code;
  std::string_view name;
  std::string_view nullableName;
};

// In the order of HeapType.
inline constexpr std::array<AbstractHeapInfo, 12> kAbstractHeaps = {{
    {0x70, "func", "funcref"},
    {0x73, "nofunc", "nullfuncref"},
    {0x6f, "extern", "externref"},
    {0x72, "noextern", "nullexternref"},
    {0x6e, "any", "anyref"},
    {0x6d, "eq", "eqref"},
    {0x6c, "i31", "i31ref"},
    {0x6b, "struct", "structref"},
    {0x6a, "array", "arrayref"},
    {0x71, "none", "nullref"},
    {0x69, "exn", "exnref"},
    {0x74, "noexn", "nullexnref"},
}};

constexpr const AbstractHeapInfo& infoOf(HeapType abstract) {
  return kAbstractHeaps[static_cast<u32>(abstract) - static_cast<u32>(HeapType::Func)];
}

inline constexpr Type kFuncRef = Type::reference(HeapType::Func, true);

struct LimitsFlag {
  static constexpr u8 kHasMaximum = 1;
  static constexpr u8 kShared = 2;
  static constexpr u8 kIs64 = 4;
};

struct SegmentFlag {
  static constexpr u32 kInactive = 1;
  // On an active segment: it names its table or memory. On an inactive one: it is declarative.
  static constexpr u32 kExplicit = 2;
  static constexpr u32 kExpressions = 4;
};

// In an access's alignment field: a memory index follows.
inline constexpr u32 kExplicitMemoryFlag = 0x40;

}  // namespace whittle
