// Wasm's scalar arithmetic. The integer opcodes of both widths stand in the same order in the
// table, as do the float ones, so each family is written once and reached by offset.

#include "passes/evaluate.h"

#include <bit>
#include <cmath>
#include <limits>

#include "passes/integer_ops.h"

namespace whittle {
namespace {

using Bits = std::optional<u64>;

template <typename Unsigned>
Bits divide(Op op, Unsigned a, Unsigned b) {
  using Signed = std::make_signed_t<Unsigned>;
  const auto sa = static_cast<Signed>(a), sb = static_cast<Signed>(b);
  if (b == 0) return {};
  if (op == Op::I32DivU) return a / b;
  if (op == Op::I32RemU) return a % b;
  if (op == Op::I32RemS) return sb == -1 ? 0 : static_cast<Unsigned>(sa % sb);
  if (sb == -1 && sa == std::numeric_limits<Signed>::min()) return {};
  return static_cast<Unsigned>(sa / sb);
}

template <typename Unsigned>
Bits evaluateInteger(Op op, Unsigned a, Unsigned b) {
  using Signed = std::make_signed_t<Unsigned>;
  const auto sa = static_cast<Signed>(a), sb = static_cast<Signed>(b);
  const int shift = static_cast<int>(b % std::numeric_limits<Unsigned>::digits);
  switch (op) {
    case Op::I32Eqz: return a == 0;
    case Op::I32Eq: return a == b;
    case Op::I32Ne: return a != b;
    case Op::I32LtS: return sa < sb;
    case Op::I32LtU: return a < b;
    case Op::I32GtS: return sa > sb;
    case Op::I32GtU: return a > b;
    case Op::I32LeS: return sa <= sb;
    case Op::I32LeU: return a <= b;
    case Op::I32GeS: return sa >= sb;
    case Op::I32GeU: return a >= b;
    case Op::I32Clz: return std::countl_zero(a);
    case Op::I32Ctz: return std::countr_zero(a);
    case Op::I32Popcnt: return std::popcount(a);
    case Op::I32Add: return a + b;
    case Op::I32Sub: return a - b;
    case Op::I32Mul: return a * b;
    case Op::I32And: return a & b;
    case Op::I32Or: return a | b;
    case Op::I32Xor: return a ^ b;
    case Op::I32Shl: return a << shift;
    case Op::I32ShrS: return static_cast<Unsigned>(sa >> shift);
    case Op::I32ShrU: return a >> shift;
    case Op::I32Rotl: return std::rotl(a, shift);
    case Op::I32Rotr: return std::rotr(a, shift);
    default: return divide(op, a, b);
  }
}

template <typename Float>
using BitsOf = std::conditional_t<sizeof(Float) == 4, u32, u64>;

template <typename Float>
Float asFloat(u64 bits) {
  return std::bit_cast<Float>(static_cast<BitsOf<Float>>(bits));
}

template <typename Float>
Bits unlessNaN(Float value) {
  return std::isnan(value) ? Bits() : std::bit_cast<BitsOf<Float>>(value);
}

template <typename Float>
Bits evaluateFloat(Op op, u64 left, u64 right) {
  constexpr u64 kSign = u64{1} << (sizeof(Float) * 8 - 1);
  const auto a = asFloat<Float>(left), b = asFloat<Float>(right);
  switch (op) {
    case Op::F32Eq: return a == b;
    case Op::F32Ne: return a != b;
    case Op::F32Lt: return a < b;
    case Op::F32Gt: return a > b;
    case Op::F32Le: return a <= b;
    case Op::F32Ge: return a >= b;
    case Op::F32Abs: return left & ~kSign;
    case Op::F32Neg: return left ^ kSign;
    case Op::F32Copysign: return (left & ~kSign) | (right & kSign);
    case Op::F32Ceil: return unlessNaN(std::ceil(a));
    case Op::F32Floor: return unlessNaN(std::floor(a));
    case Op::F32Trunc: return unlessNaN(std::trunc(a));
    case Op::F32Nearest: return unlessNaN(std::nearbyint(a));
    case Op::F32Sqrt: return unlessNaN(std::sqrt(a));
    case Op::F32Add: return unlessNaN(a + b);
    case Op::F32Sub: return unlessNaN(a - b);
    case Op::F32Mul: return unlessNaN(a * b);
    case Op::F32Div: return unlessNaN(a / b);
    default: break;
  }
  if (std::isnan(a) || std::isnan(b)) return {};
  // The two zeros compare equal, and the negative one is the lesser.
  if (a == b) return op == Op::F32Min ? left | right : left & right;
  return (op == Op::F32Min) == (a < b) ? left : right;
}

template <typename Integer>
Bits truncate(double value, bool saturates) {
  using Limits = std::numeric_limits<Integer>;
  using Unsigned = std::make_unsigned_t<Integer>;
  const double whole = std::trunc(value);
  if (whole >= static_cast<double>(Limits::min()) && whole < std::ldexp(1.0, Limits::digits)) {
    return static_cast<Unsigned>(static_cast<Integer>(whole));
  }
  if (!saturates) return {};
  if (std::isnan(value)) return 0;
  return static_cast<Unsigned>(value < 0 ? Limits::min() : Limits::max());
}

Bits evaluateTruncation(Op op, u64 bits) {
  const OpInfo& info = infoOf(op);
  const double value =
      info.paramKinds[0] == Type::F32 ? asFloat<float>(bits) : asFloat<double>(bits);
  const bool saturates = !info.effects.has(Effect::Traps);
  const bool isSigned = info.name.ends_with('s');
  if (info.result == Type::I32)
    return isSigned ? truncate<i32>(value, saturates) : truncate<u32>(value, saturates);
  return isSigned ? truncate<i64>(value, saturates) : truncate<u64>(value, saturates);
}

Bits evaluateConversion(Op op, u64 a) {
  switch (op) {
    case Op::I32WrapI64: return static_cast<u32>(a);
    case Op::I32Extend8S: return static_cast<u32>(static_cast<i8>(a));
    case Op::I32Extend16S: return static_cast<u32>(static_cast<i16>(a));
    case Op::I64Extend8S: return static_cast<u64>(static_cast<i8>(a));
    case Op::I64Extend16S: return static_cast<u64>(static_cast<i16>(a));
    case Op::I64Extend32S:
    case Op::I64ExtendI32S: return static_cast<u64>(static_cast<i32>(a));
    case Op::I64ExtendI32U:
    case Op::I32ReinterpretF32:
    case Op::I64ReinterpretF64:
    case Op::F32ReinterpretI32:
    case Op::F64ReinterpretI64: return a;
    case Op::F32ConvertI32S: return unlessNaN(static_cast<float>(static_cast<i32>(a)));
    case Op::F32ConvertI64S: return unlessNaN(static_cast<float>(static_cast<i64>(a)));
    case Op::F32ConvertI32U:
    case Op::F32ConvertI64U: return unlessNaN(static_cast<float>(a));
    case Op::F64ConvertI32S: return unlessNaN(static_cast<double>(static_cast<i32>(a)));
    case Op::F64ConvertI64S: return unlessNaN(static_cast<double>(static_cast<i64>(a)));
    case Op::F64ConvertI32U:
    case Op::F64ConvertI64U: return unlessNaN(static_cast<double>(a));
    case Op::F32DemoteF64: return unlessNaN(static_cast<float>(asFloat<double>(a)));
    case Op::F64PromoteF32: return unlessNaN(static_cast<double>(asFloat<float>(a)));
    default: {
      const OpInfo& info = infoOf(op);
      const bool isTruncation = info.hasFixedType && Type(info.result).isInteger() &&
                                info.paramCount == 1 && Type(info.paramKinds[0]).isFloat();
      return isTruncation ? evaluateTruncation(op, a) : Bits();
    }
  }
}

Op constantOpOf(Type type) {
  if (type.isInteger()) return type == Type::I32 ? Op::I32Const : Op::I64Const;
  return type == Type::F32 ? Op::F32Const : Op::F64Const;
}

}  // namespace

std::optional<u64> evaluate(Op op, u64 left, u64 right) {
  if (const Op narrow = narrowIntegerOp(op); narrow != Op::Nop) {
    if (narrow != op) return evaluateInteger<u64>(narrow, left, right);
    return evaluateInteger<u32>(op, static_cast<u32>(left), static_cast<u32>(right));
  }
  if (isBetween(op, Op::F32Eq, Op::F32Ge) || isBetween(op, Op::F32Abs, Op::F32Copysign)) {
    return evaluateFloat<float>(op, left, right);
  }
  if (isBetween(op, Op::F64Eq, Op::F64Ge)) {
    return evaluateFloat<double>(shiftOp(op, Op::F64Eq, Op::F32Eq), left, right);
  }
  if (isBetween(op, Op::F64Abs, Op::F64Copysign)) {
    return evaluateFloat<double>(shiftOp(op, Op::F64Abs, Op::F32Abs), left, right);
  }
  return evaluateConversion(op, left);
}

Value foldConstants(Function& fn, Op op, Values operands) {
  if (operands.empty() || operands.size() > 2) return {};
  for (const Value operand : operands) {
    if (!isBetween(fn.op(operand), Op::I32Const, Op::F64Const)) return {};
  }
  const Bits bits =
      evaluate(op, fn.instr(operands.front()).wide(), fn.instr(operands.back()).wide());
  return bits ? fn.constant(Instr::ofWide(constantOpOf(infoOf(op).result), *bits)) : Value();
}

Value constantOfGlobal(Function& fn, Value read) {
  const Global& global = fn.module().globals[fn.instr(read).a];
  if (global.isMutable || global.initializer.size() != 1) return {};
  return isConstant(global.initializer[0].op) ? fn.constant(global.initializer[0]) : Value();
}

}  // namespace whittle
