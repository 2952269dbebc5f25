#pragma once

#include "support/integers.h"

namespace whittle {

// A set of the enumerators of `Enum`, which count up from 0.
template <typename Enum>
class Flags {
 public:
  constexpr Flags() = default;
  constexpr Flags(Enum member) : bits_(u32{1} << static_cast<u32>(member)) {}

  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool hasAny(Flags other) const { return (bits_ & other.bits_) != 0; }
  constexpr bool has(Flags other) const { return (bits_ & other.bits_) == other.bits_; }
  constexpr u32 bits() const { return bits_; }

  constexpr Flags operator|(Flags other) const { return fromBits(bits_ | other.bits_); }
  constexpr Flags operator&(Flags other) const { return fromBits(bits_ & other.bits_); }
  constexpr Flags operator-(Flags other) const { return fromBits(bits_ & ~other.bits_); }
  constexpr Flags& operator|=(Flags other) { return *this = *this | other; }
  constexpr Flags& operator-=(Flags other) { return *this = *this - other; }
  constexpr bool operator==(const Flags&) const = default;

  static constexpr Flags fromBits(u32 bits) {
    Flags flags;
    flags.bits_ = bits;
    return flags;
  }

 private:
  u32 bits_ = 0;
};

}  // namespace whittle
