// The instruction set. Every fact about an opcode is in opcodes.def.

#pragma once

#include <array>
#include <span>
#include <string_view>

#include "wasm/effects.h"
#include "wasm/features.h"
#include "wasm/types.h"

namespace whittle {

enum class Op : u16 {
#define OP(name, ...) name,
#include "wasm/opcodes.def"
#undef OP
};

// How an instruction's immediates are encoded, and where Instr keeps them.
enum class Immediate : u8 {
  None,
  Block,     // a: BlockType bits, b: the label that it defines
  TryTable,  // a: pool offset of {BlockType bits, count, count x {CatchKind, tag, label}}, b: label
  Label,     // a: label
  LabelTable,    // a: pool offset of the labels, b: their count with the default, which is last
  CastBranch,    // a: label, b: pool offset of {source Type bits, target Type bits}
  Local,         // a
  Global,        // a
  Function,      // a
  Table,         // a
  Tag,           // a
  Data,          // a
  Element,       // a
  TypeIndex,     // a
  TypeTable,     // a: type, b: table
  TypeField,     // a: type, b: field
  TypeCount,     // a: type, b: number of elements
  TypeData,      // a: type, b: data segment
  TypeElement,   // a: type, b: element segment
  TypeType,      // a: destination type, b: source type
  TableTable,    // a: destination table, b: source table
  ElementTable,  // a: element segment, b: table
  Memory,        // memory
  MemoryMemory,  // memory: destination, a: source memory
  DataMemory,    // a: data segment, memory
  Access,        // memory, alignment, and the offset in wide()
  AccessLane,    // the same, and lane
  Lane,          // lane
  I32,           // a, with b = 0
  I64,           // wide()
  F32,           // a: the bits, with b = 0
  F64,           // wide(): the bits
  V128,          // a: for Module::vectorAt; equal vectors share one
  ValueType,     // a: Type bits (typed select)
  HeapType,      // a: Type bits of the reference type, with its nullability (ref.null, test, cast)
  Reserved,      // a zero byte
};

// What an opcode computes, whatever its width, sign and number of lanes. Atomic, relaxed and wide
// instructions have none, nor do the accesses that split or spread a vector.
// clang-format off
enum class Operation : u8 {
  None,
  Eqz, Eq, Ne, Lt, Gt, Le, Ge,
  Add, Sub, Mul, Div, Rem, Min, Max, Abs, Neg,
  And, Or, Xor, Shl, Shr, Rotl, Rotr, Clz, Ctz, Popcnt,
  Ceil, Floor, Trunc, Nearest, Sqrt, Copysign,
  // Keeps the value as far as it can. A float that no integer holds saturates, unless the opcode
  // traps. Between vectors, it converts as many of the low lanes as fit.
  Convert,
  Reinterpret, Load, Store,
  // Only for vectors.
  Not, AndNot, Bitselect, AnyTrue, AllTrue, Bitmask,
  Splat, Extract, Replace, Shuffle, Swizzle,
  AddSat, SubSat, Average, MulQ15, PseudoMin, PseudoMax,
  ConvertHigh, Narrow, AddPairs, MulLow, MulHigh, Dot,
};
// clang-format on

struct LaneType {
  enum Kind : u8 { Integer, Signed, Unsigned, Float };

  Kind kind;
  u8 bits;
};

// The prefix of the opcodes that have no encoding.
inline constexpr u8 kSsaOnlyPrefix = 0xff;

struct OpInfo {
  std::span<const Type::Kind> params() const { return {paramKinds.data(), paramCount}; }

  std::string_view name;
  u8 prefix;  // 0 for a one-byte opcode.
  u16 code;
  Immediate immediate;
  // Whether `params` and `result` tell the whole type. An access to memory is listed with an i32
  // address, which is an i64 in a 64-bit memory.
  bool hasFixedType;
  u8 paramCount;
  std::array<Type::Kind, 3> paramKinds;
  Type::Kind result;
  u8 accessBytes;
  Operation operation;
  LaneType from, to;
  bool isTest;         // A scalar comparison or eqz, whose result is 0 or 1.
  bool isCommutative;  // Never set for floats, whose NaN results depend on the order.
  bool isPolymorphic;  // Never falls through.
  Feature feature;
  // The most that it may do; Module::effectsOf knows more.
  Effects effects;
};

extern const OpInfo kOpTable[];

inline const OpInfo& infoOf(Op op) { return kOpTable[static_cast<u16>(op)]; }

// None unless its first operand is an i32 or an i64.
inline Operation integerOperationOf(Op op) {
  const OpInfo& info = infoOf(op);
  return Type(info.paramKinds[0]).isInteger() ? info.operation : Operation::None;
}
inline bool isIntegerTest(Op op) {
  return infoOf(op).isTest && infoOf(op).from.kind != LaneType::Float;
}

}  // namespace whittle
