// The rules of rules.def as the passes see them. Each pass matches patterns against its own form of
// code, and leaves conditions and replacements to `instantiate`.

#pragma once

#include "support/function_ref.h"
#include "wasm/code.h"

namespace whittle {

// Expressions are in postfix order, as stack code is.
struct RuleNode {
  enum Kind : u8 {
    Operator,        // `op`, on `index` operands.
    SharedOperator,  // The same, in a pattern that pays even if the value has other users.
    Variable,        // Any value, in slot `index`.
    Constant,        // A constant of the opcode `op`, in slot `index`.
    Literal,         // A constant of the opcode `op`, whose bits are literalOf(node).
    Bits,            // The bits that may be set in the variable in slot `index`.
    Require,         // Ends a condition.
  };

  constexpr bool isOperator() const { return kind == Operator || kind == SharedOperator; }
  constexpr bool operator==(const RuleNode&) const = default;

  Op op;
  Kind kind;
  u8 index;
};

inline constexpr size_t kRuleSlots = 4;
inline constexpr size_t kMaxReplacementNodes = 8;

struct Rule {
  enum class Result : u8 {
    Variable,
    Literal,
    Operand,  // The pattern's only operand, which is an operator.
    Operator,
  };

  std::span<const RuleNode> pattern() const;

  // The opcodes that the first and last operand must have, or Nop for any.
  Op firstOperand, lastOperand;
  u16 start;
  u8 patternSize, size;  // Conditions and then the replacement follow the pattern.
  // On the stack, the variables that the pattern starts with, and that the replacement leaves
  // there.
  u8 stackVariables;
  Result result;
  // These two reject most candidates before a match starts.
  bool repeatsOperand;
  bool endsInLiteral;
  i8 literalByte;  // Its lowest.
};

// The rules whose pattern ends in an opcode, in the order of the table. A constant as the last
// operand has rules of its own, and so meets none that has a variable there.
std::span<const Rule> ssaRulesFor(Op op, bool endsInConstant);
std::span<const Rule> stackRulesFor(Op op, bool endsInConstant);

u64 literalOf(RuleNode node);

// What a match has found.
struct RuleBindings {
  // Binds a Constant or tests a Literal.
  [[gnu::always_inline]] bool matchConstant(RuleNode node, const Instr& instr) {
    if (instr.op != node.op) return false;
    if (node.kind == RuleNode::Literal) return instr.wide() == literalOf(node);
    if (isBound(node)) return constants[node.index] == instr.wide();
    bind(node);
    constants[node.index] = instr.wide();
    return true;
  }
  bool isBound(RuleNode node) const { return (boundSlots >> node.index & 1) != 0; }
  void bind(RuleNode node) { boundSlots |= 1U << node.index; }

  std::array<u64, kRuleSlots> constants;
  u32 boundSlots = 0;
};

// A replacement with its constants computed. Each node is an Operator, a Variable or a Literal.
struct Replacement {
  struct Step {
    RuleNode node;
    u64 bits;  // Of a Literal.
  };

  std::span<const Step> steps() const { return std::span(storage).first(size); }

  std::array<Step, kMaxReplacementNodes> storage;
  size_t size;
};

// Returns false if a condition fails, or if the replacement needs a feature that the module lacks.
bool instantiate(const Rule& rule, const RuleBindings& bindings, Features features,
                 FunctionRef<u64(u32 slot)> possibleBits, Replacement& replacement);

}  // namespace whittle
