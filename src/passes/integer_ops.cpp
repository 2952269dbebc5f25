#include "passes/integer_ops.h"

#include <bit>

namespace whittle {
namespace {

constexpr u32 kMaxBitsDepth = 3;
constexpr size_t kMaxBitsArguments = 4;

u64 upToHighestBit(u64 bits) { return lowBits(std::bit_width(bits)); }

u64 bitsWithin(const Function& fn, Value value, u32 depth);

u64 bitsOfArithmetic(const Function& fn, Value value, u32 depth) {
  const u32 width = widthOf(fn.type(value));
  const Op narrow = narrowIntegerOp(fn.op(value));
  const auto bitsOf = [&](u32 index) { return bitsWithin(fn, fn.operand(value, index), depth); };
  const auto constant = fn.asInteger(fn.operand(value, 1));
  switch (narrow) {
    case Op::I32And: return bitsOf(0) & bitsOf(1);
    case Op::I32Or:
    case Op::I32Xor: return bitsOf(0) | bitsOf(1);
    case Op::I32Add: return (upToHighestBit(bitsOf(0) | bitsOf(1)) << 1) | 1;
    case Op::I32Mul: return lowBits(std::bit_width(bitsOf(0)) + std::bit_width(bitsOf(1)));
    case Op::I32DivU: return upToHighestBit(bitsOf(0) / std::max<u64>(constant.value_or(1), 1));
    case Op::I32RemU: return upToHighestBit(bitsOf(0)) & upToHighestBit(bitsOf(1));
    case Op::I32Shl: return constant ? bitsOf(0) << (*constant % width) : ~u64{0};
    case Op::I32ShrS:
    case Op::I32ShrU: {
      const u64 bits = bitsOf(0);
      if (narrow == Op::I32ShrS && (bits >> (width - 1)) != 0) return ~u64{0};
      return constant ? bits >> (*constant % width) : upToHighestBit(bits);
    }
    default: return ~u64{0};
  }
}

u64 unmaskedBits(const Function& fn, Value value, u32 depth) {
  const Op op = fn.op(value);
  switch (op) {
    case Op::I32Const:
    case Op::I64Const: return fn.instr(value).wide();
    case Op::I32Load8U:
    case Op::I64Load8U: return lowBits(8);
    case Op::I32Load16U:
    case Op::I64Load16U: return lowBits(16);
    case Op::I64Load32U: return lowBits(32);
    case Op::RefIsNull: return 1;
    case Op::I32WrapI64:
    case Op::I64ExtendI32U: return bitsWithin(fn, fn.operand(value, 0), depth);
    case Op::Select:
      return bitsWithin(fn, fn.operand(value, 0), depth) |
             bitsWithin(fn, fn.operand(value, 1), depth);
    case Op::Param: {
      const size_t count = fn.blockOf(value) ? fn.predecessors(fn.blockOf(value)).size() : 0;
      u64 bits = count == 0 || count > kMaxBitsArguments ? ~u64{0} : 0;
      for (u32 i = 0; i < count && bits != ~u64{0}; ++i)
        bits |= bitsWithin(fn, fn.operand(value, i), depth);
      return bits;
    }
    default: break;
  }
  if (isBetween(op, Op::I32Eqz, Op::F64Ge)) return 1;
  const Op narrow = narrowIntegerOp(op);
  if (isBetween(narrow, Op::I32Clz, Op::I32Popcnt)) return 2 * widthOf(fn.type(value)) - 1;
  return narrow == Op::Nop ? ~u64{0} : bitsOfArithmetic(fn, value, depth);
}

u64 bitsWithin(const Function& fn, Value value, u32 depth) {
  const u64 all = lowBits(widthOf(fn.type(value)));
  if (depth == 0) return fn.asInteger(value).value_or(all);
  return unmaskedBits(fn, value, depth - 1) & all;
}

}  // namespace

u64 possibleBits(const Function& fn, Value value) { return bitsWithin(fn, value, kMaxBitsDepth); }

}  // namespace whittle
