// Scalars, and single lanes of vectors.

#include "analysis/evaluate.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace whittle {
namespace {

using LaneBits = std::optional<u64>;

i64 lowestOf(LaneType lane) {
  return lane.kind == LaneType::Signed ? signExtend(u64{1} << (lane.bits - 1), lane.bits) : 0;
}
u64 highestOf(LaneType lane) { return lowBits(lane.bits - (lane.kind == LaneType::Signed)); }

// For lanes that are narrower than the value.
u64 saturate(i64 value, LaneType lane) {
  return std::clamp(value, lowestOf(lane), static_cast<i64>(highestOf(lane)));
}

LaneBits divideIntegers(Operation operation, LaneType lane, u64 a, u64 b) {
  const bool isRemainder = operation == Operation::Rem;
  if (b == 0) return {};
  if (lane.kind != LaneType::Signed) return isRemainder ? a % b : a / b;
  const auto sa = static_cast<i64>(a), sb = static_cast<i64>(b);
  if (sb == -1 && sa == lowestOf(lane)) return isRemainder ? LaneBits(0) : LaneBits();
  return isRemainder ? sa % sb : sa / sb;
}

// The operands are extended to 64 bits as their lanes say, and the result may have excess bits.
LaneBits evaluateInteger(const OpInfo& info, u64 a, u64 b) {
  using enum Operation;
  const u32 bits = info.from.bits;
  const u32 shift = b & (bits - 1);
  const auto sa = static_cast<i64>(a), sb = static_cast<i64>(b);
  const bool isSigned = info.from.kind == LaneType::Signed;
  const bool isLess = isSigned ? sa < sb : a < b;
  switch (info.operation) {
    case Eqz: return a == 0;
    case Eq: return a == b;
    case Ne: return a != b;
    case Lt: return isLess;
    case Gt: return !isLess && a != b;
    case Le: return isLess || a == b;
    case Ge: return !isLess;
    case Add:
    case AddPairs: return a + b;
    case Sub: return a - b;
    case Mul:
    case MulLow:
    case MulHigh:
    case Dot: return a * b;
    case Div:
    case Rem: return divideIntegers(info.operation, info.from, a, b);
    case Min: return isLess ? a : b;
    case Max: return isLess ? b : a;
    case Abs: return signExtend(a, bits) < 0 ? -a : a;
    case Neg: return -a;
    case And: return a & b;
    case Or: return a | b;
    case Xor: return a ^ b;
    case Not: return ~a;
    case AndNot: return a & ~b;
    case Shl: return a << shift;
    case Shr: return isSigned ? static_cast<u64>(sa >> shift) : a >> shift;
    case Rotl: return a << shift | a >> (-shift & (bits - 1));
    case Rotr: return a >> shift | a << (-shift & (bits - 1));
    case Clz: return bits - std::bit_width(a);
    case Ctz: return a == 0 ? bits : std::countr_zero(a);
    case Popcnt: return std::popcount(a);
    case AddSat: return saturate(sa + sb, info.to);
    case SubSat: return saturate(sa - sb, info.to);
    case Average: return (a + b + 1) / 2;
    case MulQ15: return saturate((sa * sb + (1 << 14)) >> 15, info.to);
    case Narrow: return saturate(sa, info.to);
    case Convert:
    case ConvertHigh:
    case Extract:
    case Reinterpret: return a;
    default: return {};
  }
}

template <typename Float>
using FloatBits = std::conditional_t<sizeof(Float) == 4, u32, u64>;

template <typename Float>
LaneBits unlessNaN(Float value) {
  return std::isnan(value) ? LaneBits() : std::bit_cast<FloatBits<Float>>(value);
}

template <typename Number>
LaneBits convertToFloat(Number value, LaneType to) {
  return to.bits == 32 ? unlessNaN(static_cast<float>(value))
                       : unlessNaN(static_cast<double>(value));
}

LaneBits convertToInteger(double value, const OpInfo& info) {
  const double whole = std::trunc(value);
  const double limit = std::ldexp(1.0, std::bit_width(highestOf(info.to)));
  if (whole >= static_cast<double>(lowestOf(info.to)) && whole < limit) {
    return whole < 0 ? static_cast<u64>(static_cast<i64>(whole)) : static_cast<u64>(whole);
  }
  if (info.effects.has(Effect::Traps)) return {};
  if (std::isnan(value)) return 0;
  return value < 0 ? static_cast<u64>(lowestOf(info.to)) : highestOf(info.to);
}

template <typename Float>
LaneBits evaluateFloat(const OpInfo& info, u64 left, u64 right) {
  using enum Operation;
  constexpr u64 kSign = u64{1} << (sizeof(Float) * 8 - 1);
  const auto a = std::bit_cast<Float>(static_cast<FloatBits<Float>>(left));
  const auto b = std::bit_cast<Float>(static_cast<FloatBits<Float>>(right));
  switch (info.operation) {
    case Eq: return a == b;
    case Ne: return a != b;
    case Lt: return a < b;
    case Gt: return a > b;
    case Le: return a <= b;
    case Ge: return a >= b;
    case Add: return unlessNaN(a + b);
    case Sub: return unlessNaN(a - b);
    case Mul: return unlessNaN(a * b);
    case Div: return unlessNaN(a / b);
    case Abs: return left & ~kSign;
    case Neg: return left ^ kSign;
    case Copysign: return (left & ~kSign) | (right & kSign);
    case Ceil: return unlessNaN(std::ceil(a));
    case Floor: return unlessNaN(std::floor(a));
    case Trunc: return unlessNaN(std::trunc(a));
    case Nearest: return unlessNaN(std::nearbyint(a));
    case Sqrt: return unlessNaN(std::sqrt(a));
    case Min:
    case Max:
      if (std::isnan(a) || std::isnan(b)) return {};
      // The two zeros compare equal, and the negative one is the lesser.
      if (a == b) return info.operation == Min ? left | right : left & right;
      return (info.operation == Min) == (a < b) ? left : right;
    case PseudoMin: return b < a ? right : left;
    case PseudoMax: return a < b ? right : left;
    case Convert:
      return info.to.kind == LaneType::Float ? convertToFloat(a, info.to)
                                             : convertToInteger(a, info);
    case Extract:
    case Reinterpret: return left;
    default: return {};
  }
}

u64 extendLane(u64 value, LaneType lane) {
  return lane.kind == LaneType::Signed ? signExtend(value, lane.bits) : value & lowBits(lane.bits);
}

LaneBits evaluateUnmasked(const OpInfo& info, u64 a, u64 b) {
  if (info.from.kind == LaneType::Float) {
    return info.from.bits == 32 ? evaluateFloat<float>(info, a, b)
                                : evaluateFloat<double>(info, a, b);
  }
  if (info.to.kind != LaneType::Float || info.operation != Operation::Convert) {
    return evaluateInteger(info, a, b);
  }
  return info.from.kind == LaneType::Signed ? convertToFloat(static_cast<i64>(a), info.to)
                                            : convertToFloat(a, info.to);
}

}  // namespace

std::optional<u64> evaluate(Op op, u64 left, u64 right) {
  const OpInfo& info = infoOf(op);
  if (info.operation == Operation::None) return {};
  const LaneBits result =
      evaluateUnmasked(info, extendLane(left, info.from), extendLane(right, info.from));
  return result ? *result & lowBits(info.to.bits) : result;
}

u64 possibleBits(const Instr& instr) {
  using enum Operation;
  const OpInfo& info = infoOf(instr.op);
  if (instr.op == Op::I32Const || instr.op == Op::I64Const) return instr.wide();
  if (info.isTest || instr.op == Op::RefIsNull) return 1;
  switch (info.operation) {
    case AnyTrue:
    case AllTrue: return 1;
    case Clz:
    case Ctz:
    case Popcnt: return 2 * info.from.bits - 1;
    case Load:
    case Extract: return info.from.kind == LaneType::Unsigned ? lowBits(info.from.bits) : ~u64{0};
    default: return ~u64{0};
  }
}

}  // namespace whittle
