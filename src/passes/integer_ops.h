// Lets a rule about integers be written once, in terms of the i32 opcodes, for both widths.

#pragma once

#include "ssa/function.h"

namespace whittle {

constexpr bool isBetween(Op op, Op first, Op last) { return op >= first && op <= last; }

// The opcode that stands to `to` as `op` stands to `from`.
constexpr Op shiftOp(Op op, Op from, Op to) {
  return static_cast<Op>(static_cast<int>(op) - static_cast<int>(from) + static_cast<int>(to));
}

// The i32 form of an integer comparison or arithmetic operation; Nop for anything else.
constexpr Op narrowIntegerOp(Op op) {
  if (isBetween(op, Op::I32Eqz, Op::I32GeU) || isBetween(op, Op::I32Clz, Op::I32Rotr)) return op;
  if (isBetween(op, Op::I64Eqz, Op::I64GeU)) return shiftOp(op, Op::I64Eqz, Op::I32Eqz);
  if (isBetween(op, Op::I64Clz, Op::I64Rotr)) return shiftOp(op, Op::I64Clz, Op::I32Clz);
  return Op::Nop;
}

// The form of an i32 opcode for operands of `type`.
constexpr Op integerOpFor(Type type, Op narrow) {
  if (type == Type::I32) return narrow;
  return narrow <= Op::I32GeU ? shiftOp(narrow, Op::I32Eqz, Op::I64Eqz)
                              : shiftOp(narrow, Op::I32Clz, Op::I64Clz);
}

constexpr bool isIntegerComparison(Op narrow) { return isBetween(narrow, Op::I32Eq, Op::I32GeU); }
constexpr bool isShift(Op narrow) { return isBetween(narrow, Op::I32Shl, Op::I32Rotr); }

constexpr u32 widthOf(Type integer) { return integer == Type::I32 ? 32 : 64; }
constexpr u64 lowBits(u32 count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }

// The bits of an integer value that may be set, from a short look at how it is computed.
u64 possibleBits(const Function& fn, Value value);

}  // namespace whittle
