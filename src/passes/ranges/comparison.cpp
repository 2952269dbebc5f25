#include "passes/ranges/comparison.h"

namespace whittle {

Comparison Comparison::negated() const {
  switch (kind) {
    case Kind::Equal: return {Kind::NotEqual, view, left, right};
    case Kind::NotEqual: return {Kind::Equal, view, left, right};
    case Kind::Less: return {Kind::AtMost, view, right, left};
    default: return {Kind::Less, view, right, left};
  }
}

std::optional<Comparison> comparisonOf(const Function& fn, Value value) {
  using enum Comparison::Kind;
  const Op op = fn.op(value);
  if (const OpInfo& info = infoOf(op);
      !isIntegerTest(op) || info.from.bits != 32 || info.paramCount != 2)
    return std::nullopt;
  const Value first = fn.operand(value, 0), second = fn.operand(value, 1);
  switch (op) {
    case Op::I32Eq: return Comparison{Equal, View::Signed, first, second};
    case Op::I32Ne: return Comparison{NotEqual, View::Signed, first, second};
    case Op::I32LtS: return Comparison{Less, View::Signed, first, second};
    case Op::I32LtU: return Comparison{Less, View::Unsigned, first, second};
    case Op::I32GtS: return Comparison{Less, View::Signed, second, first};
    case Op::I32GtU: return Comparison{Less, View::Unsigned, second, first};
    case Op::I32LeS: return Comparison{AtMost, View::Signed, first, second};
    case Op::I32LeU: return Comparison{AtMost, View::Unsigned, first, second};
    case Op::I32GeS: return Comparison{AtMost, View::Signed, second, first};
    default: return Comparison{AtMost, View::Unsigned, second, first};
  }
}

}  // namespace whittle
