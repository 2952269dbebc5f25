#include "analysis/possible_bits.h"

#include <bit>

#include "analysis/evaluate.h"

namespace whittle {
namespace {

constexpr u32 kMaxBitsDepth = 3;
constexpr size_t kMaxBitsArguments = 4;

u64 upToHighestBit(u64 bits) { return lowBits(std::bit_width(bits)); }

u64 bitsWithin(const Function& fn, Value value, u32 depth);

u64 bitsOfParam(const Function& fn, Value param, u32 depth) {
  const size_t count = fn.blockOf(param) ? fn.predecessors(fn.blockOf(param)).size() : 0;
  u64 bits = count == 0 || count > kMaxBitsArguments ? ~u64{0} : 0;
  for (u32 i = 0; i < count && bits != ~u64{0}; ++i)
    bits |= bitsWithin(fn, fn.operand(param, i), depth);
  return bits;
}

u64 unmaskedBits(const Function& fn, Value value, u32 depth) {
  using enum Operation;
  const Op op = fn.op(value);
  const auto bitsOf = [&](u32 index) { return bitsWithin(fn, fn.operand(value, index), depth); };
  const auto constant = [&] { return fn.asInteger(fn.operand(value, 1)); };
  if (op == Op::Param) return bitsOfParam(fn, value, depth);
  if (op == Op::Select) return bitsOf(0) | bitsOf(1);
  const u32 width = infoOf(op).from.bits;
  const bool isSigned = infoOf(op).from.kind == LaneType::Signed;
  switch (integerOperationOf(op)) {
    case And: return bitsOf(0) & bitsOf(1);
    case Or:
    case Xor: return bitsOf(0) | bitsOf(1);
    case Add: return (upToHighestBit(bitsOf(0) | bitsOf(1)) << 1) | 1;
    case Mul: return lowBits(std::bit_width(bitsOf(0)) + std::bit_width(bitsOf(1)));
    case Div:
      if (isSigned) break;
      return upToHighestBit(bitsOf(0) / std::max<u64>(constant().value_or(1), 1));
    case Rem:
      if (isSigned) break;
      return upToHighestBit(bitsOf(0)) & upToHighestBit(bitsOf(1));
    case Shl:
      if (const auto count = constant()) return bitsOf(0) << (*count % width);
      break;
    case Shr: {
      const u64 bits = bitsOf(0);
      if (isSigned && (bits >> (width - 1)) != 0) break;
      const auto count = constant();
      return count ? bits >> (*count % width) : upToHighestBit(bits);
    }
    case Convert:
      if (isSigned) break;
      return bitsOf(0);
    default: return possibleBits(fn.instr(value));
  }
  return ~u64{0};
}

u64 bitsWithin(const Function& fn, Value value, u32 depth) {
  const u64 all = lowBits(widthOf(fn.type(value)));
  if (depth == 0) return fn.asInteger(value).value_or(all);
  return unmaskedBits(fn, value, depth - 1) & all;
}

}  // namespace

u64 possibleBits(const Function& fn, Value value) { return bitsWithin(fn, value, kMaxBitsDepth); }

}  // namespace whittle
