#pragma once

#include "analysis/induction.h"
#include "passes/ranges/range.h"

namespace whittle {

// A statement about two i32 values.
struct Comparison {
  enum class Kind : u8 { Equal, NotEqual, Less, AtMost };

  Comparison negated() const;
  bool isOrdering() const { return kind == Kind::Less || kind == Kind::AtMost; }
  // With `from` replaced on either side.
  Comparison with(Value from, Value to) const {
    return {kind, view, left == from ? to : left, right == from ? to : right};
  }

  Kind kind;
  View view;
  Value left, right;
};

// What an instruction states when its result is 1, if it compares two i32s.
std::optional<Comparison> comparisonOf(const Function& fn, Value value);

}  // namespace whittle
