// The one evaluator: what each numeric and vector opcode computes, from the `operation` and `lanes`
// columns of opcodes.def. There is no result where the opcode would trap, where the bits of a NaN
// are the engine's choice, or for an opcode without an operation.

#pragma once

#include <optional>

#include "wasm/module.h"

namespace whittle {

constexpr u32 widthOf(Type integer) { return integer == Type::I32 ? 32 : 64; }
constexpr u64 lowBits(u32 count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }
constexpr i64 signExtend(u64 value, u32 bits) {
  return static_cast<i64>(value << (64 - bits)) >> (64 - bits);
}

// A scalar opcode, or one lane of a vector opcode, on bits. Narrow results are zero-extended, and a
// comparison gives 0 or 1.
std::optional<u64> evaluate(Op op, u64 left, u64 right);

// An opcode with a vector among its operands or as its result. A scalar is in the low bytes of its
// vector. The lanes of a shuffle are its third operand.
std::optional<Vector128> evaluateVector(const Instr& instr, std::span<const Vector128> operands);

// The bits that may be set in an integer result, whatever the operands are.
u64 possibleBits(const Instr& instr);

u64 laneOf(const Vector128& vector, u32 bits, u32 index);
void setLane(Vector128& vector, u32 bits, u32 index, u64 value);

// For a scalar type.
constexpr Op constantOpOf(Type type) {
  if (type.isInteger()) return type == Type::I32 ? Op::I32Const : Op::I64Const;
  return type == Type::F32 ? Op::F32Const : Op::F64Const;
}

}  // namespace whittle
