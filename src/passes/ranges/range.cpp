#include "passes/ranges/range.h"

#include <algorithm>
#include <bit>

namespace whittle {
namespace {

u32 maskCovering(u32 number) { return number == 0 ? 0 : UINT32_MAX >> std::countl_zero(number); }

IntRange multipleOfPowerOfTwo(int exponent) {
  return IntRange::withBits(exponent >= 32 ? 0 : UINT32_MAX << exponent);
}

int lowZeros(const IntRange& range) { return std::countr_zero(range.possibleBits()); }

template <typename Combine>
IntRange inBothViews(const IntRange& left, const IntRange& right, Combine combine) {
  const auto in = [&](View view) {
    return IntRange::wrapping(combine(left.in(view), right.in(view)));
  };
  return in(View::Signed)
      .intersection(in(View::Unsigned))
      .intersection(multipleOfPowerOfTwo(std::min(lowZeros(left), lowZeros(right))));
}

IntRange product(const IntRange& left, const IntRange& right) {
  const Interval a = left.in(View::Signed), b = right.in(View::Signed);
  const auto [low, high] =
      std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return IntRange::wrapping({low, high})
      .intersection(multipleOfPowerOfTwo(lowZeros(left) + lowZeros(right)));
}

IntRange shiftedLeft(const IntRange& value, const IntRange& count) {
  const auto bits = count.asConstant();
  if (!bits) return multipleOfPowerOfTwo(lowZeros(value));
  return product(value, IntRange::exactly(1U << (*bits % 32)))
      .intersection(IntRange::withBits(value.possibleBits() << (*bits % 32)));
}

IntRange shiftedRight(const IntRange& value, const IntRange& count, View view) {
  const Interval numbers = value.in(view);
  const auto bits = count.asConstant();
  if (!bits)
    return IntRange::wrapping({std::min<i64>(numbers.low, 0), std::max<i64>(numbers.high, 0)});
  const u32 shift = *bits % 32;
  const IntRange result = IntRange::wrapping({numbers.low >> shift, numbers.high >> shift});
  if (view == View::Signed) return result;
  return result.intersection(IntRange::withBits(value.possibleBits() >> shift));
}

// A zero divisor gives no result, so it counts as one.
IntRange quotient(Interval dividend, Interval divisor) {
  if (divisor.low < 0) return {};
  const i64 least = std::max<i64>(divisor.low, 1), most = std::max<i64>(divisor.high, 1);
  return IntRange::wrapping({dividend.low / (dividend.low < 0 ? least : most),
                             dividend.high / (dividend.high < 0 ? most : least)});
}

IntRange remainder(Interval dividend, Interval divisor) {
  const i64 most = std::max({-divisor.low, divisor.high, i64{1}}) - 1;
  return IntRange::wrapping(
      {std::clamp<i64>(dividend.low, -most, 0), std::clamp<i64>(dividend.high, 0, most)});
}

}  // namespace

IntRange IntRange::exactly(u32 bits) {
  IntRange range;
  range.min_ = range.max_ = static_cast<i32>(bits);
  range.unsignedMin_ = range.unsignedMax_ = range.bits_ = bits;
  return range;
}

IntRange IntRange::wrapping(Interval numbers) {
  IntRange range;
  if (static_cast<u64>(numbers.high) - static_cast<u64>(numbers.low) > UINT32_MAX) return range;
  const auto low = static_cast<u32>(numbers.low), high = static_cast<u32>(numbers.high);
  if (low <= high) {
    range.unsignedMin_ = low;
    range.unsignedMax_ = high;
  }
  if (static_cast<i32>(low) <= static_cast<i32>(high)) {
    range.min_ = static_cast<i32>(low);
    range.max_ = static_cast<i32>(high);
  }
  range.tighten();
  return range;
}

IntRange IntRange::withBits(u32 mask) {
  IntRange range;
  range.bits_ = mask;
  range.tighten();
  return range;
}

// Lets each of the three parts narrow the others. Returns whether any value is left.
bool IntRange::tighten() {
  unsignedMax_ = std::min(unsignedMax_, bits_);
  if ((min_ < 0) == (max_ < 0)) {
    unsignedMin_ = std::max(unsignedMin_, static_cast<u32>(min_));
    unsignedMax_ = std::min(unsignedMax_, static_cast<u32>(max_));
  }
  if ((unsignedMin_ > INT32_MAX) == (unsignedMax_ > INT32_MAX)) {
    min_ = std::max(min_, static_cast<i32>(unsignedMin_));
    max_ = std::min(max_, static_cast<i32>(unsignedMax_));
    unsignedMin_ = std::max(unsignedMin_, min_ >= 0 ? static_cast<u32>(min_) : 0);
    unsignedMax_ = std::min(unsignedMax_, static_cast<u32>(max_));
  }
  bits_ &= maskCovering(unsignedMax_);
  return min_ <= max_ && unsignedMin_ <= unsignedMax_;
}

IntRange IntRange::intersection(const IntRange& other) const {
  IntRange both;
  both.min_ = std::max(min_, other.min_);
  both.max_ = std::min(max_, other.max_);
  both.unsignedMin_ = std::max(unsignedMin_, other.unsignedMin_);
  both.unsignedMax_ = std::min(unsignedMax_, other.unsignedMax_);
  both.bits_ = bits_ & other.bits_;
  return both.tighten() ? both : *this;
}

IntRange IntRange::unionWith(const IntRange& other) const {
  IntRange either;
  either.min_ = std::min(min_, other.min_);
  either.max_ = std::max(max_, other.max_);
  either.unsignedMin_ = std::min(unsignedMin_, other.unsignedMin_);
  either.unsignedMax_ = std::max(unsignedMax_, other.unsignedMax_);
  either.bits_ = bits_ | other.bits_;
  return either;
}

IntRange rangeOfBinary(Op op, const IntRange& left, const IntRange& right) {
  constexpr View kSigned = View::Signed, kUnsigned = View::Unsigned;
  switch (op) {
    case Op::I32Add:
      return inBothViews(left, right, [](Interval a, Interval b) {
        return Interval{a.low + b.low, a.high + b.high};
      });
    case Op::I32Sub:
      return inBothViews(left, right, [](Interval a, Interval b) {
        return Interval{a.low - b.high, a.high - b.low};
      });
    case Op::I32Mul: return product(left, right);
    case Op::I32DivS: return quotient(left.in(kSigned), right.in(kSigned));
    case Op::I32DivU: return quotient(left.in(kUnsigned), right.in(kUnsigned));
    case Op::I32RemS: return remainder(left.in(kSigned), right.in(kSigned));
    case Op::I32RemU: return remainder(left.in(kUnsigned), right.in(kUnsigned));
    case Op::I32And:
      return IntRange::wrapping({0, std::min(left.in(kUnsigned).high, right.in(kUnsigned).high)})
          .intersection(IntRange::withBits(left.possibleBits() & right.possibleBits()));
    case Op::I32Or:
      return IntRange::wrapping(
                 {std::max(left.in(kUnsigned).low, right.in(kUnsigned).low), UINT32_MAX})
          .intersection(IntRange::withBits(left.possibleBits() | right.possibleBits()));
    case Op::I32Xor: return IntRange::withBits(left.possibleBits() | right.possibleBits());
    case Op::I32Shl: return shiftedLeft(left, right);
    case Op::I32ShrS: return shiftedRight(left, right, kSigned);
    case Op::I32ShrU: return shiftedRight(left, right, kUnsigned);
    default: return {};
  }
}

IntRange rangeOfResult(Op op) {
  // The comparisons of every type are adjacent in the opcode table.
  if (infoOf(op).isTest) return IntRange::withBits(1);
  switch (op) {
    case Op::RefIsNull:
    case Op::RefEq: return IntRange::withBits(1);
    case Op::I32Clz:
    case Op::I32Ctz:
    case Op::I32Popcnt: return IntRange::wrapping({0, 32});
    case Op::I32Load8U: return IntRange::withBits(UINT8_MAX);
    case Op::I32Load16U: return IntRange::withBits(UINT16_MAX);
    case Op::I32Load8S:
    case Op::I32Extend8S: return IntRange::wrapping({INT8_MIN, INT8_MAX});
    case Op::I32Load16S:
    case Op::I32Extend16S: return IntRange::wrapping({INT16_MIN, INT16_MAX});
    default: return {};
  }
}

}  // namespace whittle
