// The values that an i32 may have, and how each operation changes them.

#pragma once

#include <optional>

#include "wasm/opcodes.h"

namespace whittle {

// How the 32 bits are read as a number.
enum class View : u8 { Signed, Unsigned };

// Both ends are included.
struct Interval {
  i64 low, high;
};

// A signed interval, an unsigned one, and the bits that may be set. Never empty.
class IntRange {
 public:
  static IntRange exactly(u32 bits);
  // The numbers of the interval, modulo 2^32.
  static IntRange wrapping(Interval numbers);
  static IntRange withBits(u32 mask);
  static Interval limitsOf(View view) {
    return view == View::Signed ? Interval{INT32_MIN, INT32_MAX} : Interval{0, UINT32_MAX};
  }
  static bool fits(Interval numbers, View view) {
    return numbers.low >= limitsOf(view).low && numbers.high <= limitsOf(view).high;
  }

  Interval in(View view) const {
    return view == View::Signed ? Interval{min_, max_} : Interval{unsignedMin_, unsignedMax_};
  }
  u32 possibleBits() const { return bits_; }
  bool isNonNegative() const { return min_ >= 0; }
  std::optional<u32> asConstant() const {
    return min_ == max_ ? std::optional(unsignedMin_) : std::nullopt;
  }
  // As a condition.
  std::optional<bool> truth() const {
    if (unsignedMin_ == 0 && unsignedMax_ != 0) return std::nullopt;
    return unsignedMin_ != 0;
  }

  // Ranges with nothing in common describe code that never runs, where any answer is right.
  IntRange intersection(const IntRange& other) const;
  IntRange unionWith(const IntRange& other) const;

  bool operator==(const IntRange&) const = default;

 private:
  bool tighten();

  i32 min_ = INT32_MIN, max_ = INT32_MAX;
  u32 unsignedMin_ = 0, unsignedMax_ = UINT32_MAX;
  u32 bits_ = UINT32_MAX;
};

// For an operation that takes two i32s and is no comparison.
IntRange rangeOfBinary(Op op, const IntRange& left, const IntRange& right);

// What the operation alone tells of its i32 result.
IntRange rangeOfResult(Op op);

}  // namespace whittle
