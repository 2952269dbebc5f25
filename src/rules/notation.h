// The notation of rules.def. Each rule is a C++ expression, which the compiler turns into nodes.

#pragma once

#include "analysis/evaluate.h"
#include "rules/rules.h"

namespace whittle::rule_notation {

template <typename Item, size_t kCapacity>
struct FixedList {
  constexpr void push(const Item& item) { items.at(size++) = item; }
  constexpr std::span<const Item> span() const { return {items.data(), size}; }

  std::array<Item, kCapacity> items{};
  size_t size = 0;
};

// An opcode, and its `type` column.
struct Opcode {
  Op op = Op::Nop;
  const char* type = "";
};

// A node whose width is not settled yet.
struct Symbol {
  RuleNode::Kind kind = RuleNode::Literal;
  u8 index = 0;  // The arity of an operator, or the name of a variable or constant.
  Opcode narrow, wide;
  u64 narrowBits = 0, wideBits = 0;
};

struct Term {
  constexpr Term() = default;
  constexpr Term(Symbol symbol) { symbols.push(symbol); }
  constexpr Term(i64 literal)
      : Term(Symbol{.narrowBits = static_cast<u32>(literal),
                    .wideBits = static_cast<u64>(literal)}) {}

  constexpr void append(const Term& other) {
    for (size_t i = 0; i < other.symbols.size; ++i) symbols.push(other.symbols.items[i]);
  }

  FixedList<Symbol, 12> symbols;
};

struct Operator {
  template <typename... Operands>
  constexpr Term operator()(const Operands&... operands) const {
    Term term;
    (term.append(operands), ...);
    term.symbols.push({RuleNode::Operator, sizeof...(operands), narrow, wide});
    return term;
  }

  Opcode narrow, wide = narrow;
};

// NOLINTBEGIN(readability-identifier-naming): these are the words of the notation.
#define OP(id, text, prefix, code, immediate, type, ...) \
  inline constexpr Operator id{{Op::id, type}};
#include "wasm/opcodes.def"
#undef OP

#define INTEGER(name) inline constexpr Operator name{I32##name.narrow, I64##name.narrow};
#define FLOAT(name) inline constexpr Operator F##name{F32##name.narrow, F64##name.narrow};
// clang-format off
INTEGER(Eqz) INTEGER(Eq) INTEGER(Ne) INTEGER(LtS) INTEGER(LtU) INTEGER(GtS) INTEGER(GtU)
INTEGER(LeS) INTEGER(LeU) INTEGER(GeS) INTEGER(GeU) INTEGER(Clz) INTEGER(Ctz) INTEGER(Popcnt)
INTEGER(Add) INTEGER(Sub) INTEGER(Mul) INTEGER(DivS) INTEGER(DivU) INTEGER(RemS) INTEGER(RemU)
INTEGER(And) INTEGER(Or) INTEGER(Xor) INTEGER(Shl) INTEGER(ShrS) INTEGER(ShrU) INTEGER(Rotl)
INTEGER(Rotr) INTEGER(Extend8S) INTEGER(Extend16S) INTEGER(Load8S) INTEGER(Load8U)
INTEGER(Load16S) INTEGER(Load16U) INTEGER(Store8) INTEGER(Store16)
FLOAT(Eq) FLOAT(Ne) FLOAT(Lt) FLOAT(Gt) FLOAT(Le) FLOAT(Ge) FLOAT(Abs) FLOAT(Neg)
FLOAT(Add) FLOAT(Sub) FLOAT(Mul) FLOAT(Div) FLOAT(Copysign)
// clang-format on
#undef INTEGER
#undef FLOAT

                                inline constexpr Symbol x{RuleNode::Variable, 'x'},
    y{RuleNode::Variable, 'y'};
inline constexpr Symbol z{RuleNode::Variable, 'z'}, p{RuleNode::Variable, 'p'};
inline constexpr Symbol a{RuleNode::Constant, 'a'}, b{RuleNode::Constant, 'b'};
inline constexpr Symbol c{RuleNode::Constant, 'c'};

inline constexpr Symbol Width{.narrowBits = 32, .wideBits = 64};
inline constexpr Symbol LastBit{.narrowBits = 31, .wideBits = 63};
inline constexpr Symbol Highest{.narrowBits = lowBits(31), .wideBits = lowBits(63)};
inline constexpr Symbol Lowest{.narrowBits = u64{1} << 31, .wideBits = u64{1} << 63};
inline constexpr Symbol One{.narrowBits = 0x3f80'0000, .wideBits = 0x3ff0'0000'0000'0000};
inline constexpr Symbol NaN{.narrowBits = 0x7fc0'0000, .wideBits = 0x7ff8'0000'0000'0000};

constexpr Term Bits(Symbol variable) { return Symbol{RuleNode::Bits, variable.index}; }
constexpr Term Shared(Term term) {
  term.symbols.items[term.symbols.size - 1].kind = RuleNode::SharedOperator;
  return term;
}
// NOLINTEND(readability-identifier-naming)

// A rule at one width. Each Literal has its bits beside it.
struct Instance {
  FixedList<RuleNode, 32> nodes;
  std::array<u64, 32> bits{};
  size_t patternSize = 0, replacementStart = 0;
};

class InstanceBuilder {
 public:
  constexpr explicit InstanceBuilder(bool isWide) : isWide_(isWide) {}

  constexpr Instance build(const Term& pattern, const Term& replacement,
                           std::initializer_list<Term> conditions) {
    const char resultType = add(pattern, isWide_ ? 'l' : 'i');
    instance_.patternSize = instance_.nodes.size;
    for (const Term& condition : conditions) {
      add(condition, 'i');
      instance_.nodes.push({Op::Nop, RuleNode::Require});
    }
    instance_.replacementStart = instance_.nodes.size;
    add(replacement, resultType);
    return instance_;
  }

 private:
  // Types, in the letters of opcodes.def, pass from each operator down to its operands. Returns
  // the type of the whole.
  constexpr char add(const Term& term, char expected) {
    const size_t start = instance_.nodes.size;
    instance_.nodes.size += term.symbols.size;
    FixedList<char, 12> types;
    types.push(expected);
    for (size_t i = term.symbols.size; i-- > 0;) {
      const Symbol& symbol = term.symbols.items[i];
      const char type = types.items[--types.size];
      const Opcode opcode = isWide_ ? symbol.wide : symbol.narrow;
      RuleNode& node = instance_.nodes.items.at(start + i) = {opcode.op, symbol.kind, symbol.index};
      if (opcode.op == Op::Nop) {
        settleLeaf(node, type);
        instance_.bits[start + i] =
            type == 'i' || type == 'f' ? symbol.narrowBits : symbol.wideBits;
        continue;
      }
      const bool isSelect = opcode.op == Op::Select;
      for (u32 j = 0; j < symbol.index; ++j)
        types.push(!isSelect ? opcode.type[j] : j < 2 ? type : 'i');
      if (!isSelect && i + 1 == term.symbols.size) expected = opcode.type[symbol.index + 1];
    }
    return expected;
  }

  constexpr void settleLeaf(RuleNode& node, char type) {
    constexpr Op kConstants[] = {Op::I32Const, Op::I64Const, Op::F32Const, Op::F64Const};
    if (node.kind != RuleNode::Variable) node.op = kConstants[std::string_view("ilfd").find(type)];
    if (node.kind == RuleNode::Literal) return;
    u8 slot = 0;
    while (slot < names_.size && names_.items[slot] != node.index) ++slot;
    if (slot == names_.size) names_.push(node.index);
    node.index = slot;
  }

  bool isWide_;
  Instance instance_;
  FixedList<u8, kRuleSlots> names_;
};

// One line of the table.
struct Line {
  consteval Line(bool servesSsa, const Term& pattern, const Term& replacement,
                 std::initializer_list<Term> conditions)
      : servesSsa(servesSsa) {
    instances.push(InstanceBuilder(false).build(pattern, replacement, conditions));
    for (const Symbol& symbol : pattern.symbols.span()) {
      if (symbol.narrow.op == symbol.wide.op) continue;
      instances.push(InstanceBuilder(true).build(pattern, replacement, conditions));
      break;
    }
  }

  bool servesSsa;
  FixedList<Instance, 2> instances;
};

}  // namespace whittle::rule_notation
