// Compiles rules.def into arrays that are indexed by opcode. All of it happens in the C++ compiler.

#include "rules/rules.h"

#include <algorithm>

#include "rules/notation.h"
#include "wasm/operands.h"

namespace whittle {
namespace rule_notation {
namespace {

#define RULE(pattern, replacement, ...) Line(true, pattern, replacement, {__VA_ARGS__}),
#define STACK_RULE(pattern, replacement, ...) Line(false, pattern, replacement, {__VA_ARGS__}),
#define TESTED_RULE RULE
constexpr Line kLines[] = {
#include "rules/rules.def"
};
#undef RULE
#undef STACK_RULE
#undef TESTED_RULE

constexpr Op kAllOps[] = {
#define OP(id, ...) Op::id,
#include "wasm/opcodes.def"
#undef OP
};
constexpr size_t kKeyCount = 2 * std::size(kAllOps);
constexpr size_t kMaxRules = 2 * std::size(kLines);
constexpr u8 kNotOnStack = 0xff;

// Where the operand that ends at `last` starts.
constexpr size_t startOfOperand(const RuleNode* nodes, size_t last) {
  for (size_t missing = 1;; --last) {
    missing += (nodes[last].isOperator() ? nodes[last].index : 0) - 1;
    if (missing == 0) return last;
  }
}

// Stack code does not show where an operand starts. So a rule serves it only if each variable is
// pushed before all else, and the replacement can leave them all where they are.
constexpr u8 countStackVariables(const Instance& instance) {
  const RuleNode* nodes = instance.nodes.items.data();
  u32 seen = 0;
  u8 count = 0;
  for (; nodes[count].kind == RuleNode::Variable; ++count) {
    const size_t kept = instance.replacementStart + count;
    if (kept == instance.nodes.size || nodes[kept].kind != RuleNode::Variable ||
        nodes[kept].index != nodes[count].index || (seen >> nodes[count].index & 1) != 0) {
      return kNotOnStack;
    }
    seen |= 1U << nodes[count].index;
  }
  u32 uses = 0;
  for (size_t i = 0; i < instance.nodes.size; ++i) uses += nodes[i].kind == RuleNode::Variable;
  return uses == 2U * count ? count : kNotOnStack;
}

constexpr Rule::Result resultOf(const Instance& instance) {
  const RuleNode* nodes = instance.nodes.items.data();
  const RuleNode root = nodes[instance.nodes.size - 1];
  if (root.kind == RuleNode::Variable) return Rule::Result::Variable;
  if (!root.isOperator()) return Rule::Result::Literal;
  const bool isOperand = std::equal(nodes, nodes + instance.patternSize - 1,
                                    nodes + instance.replacementStart, nodes + instance.nodes.size);
  return isOperand ? Rule::Result::Operand : Rule::Result::Operator;
}

// Sized generously; only its exact copies below reach the binary.
struct Compiled {
  constexpr Rule add(const Instance& instance) {
    const RuleNode* own = instance.nodes.items.data();
    const size_t root = instance.patternSize - 1;
    size_t firstOperand = root - 1;
    while (const size_t start = startOfOperand(own, firstOperand)) firstOperand = start - 1;
    const Rule rule{own[firstOperand].op,
                    own[root - 1].op,
                    static_cast<u16>(nodes.size),
                    static_cast<u8>(instance.patternSize),
                    static_cast<u8>(instance.nodes.size),
                    countStackVariables(instance),
                    resultOf(instance),
                    root == 2 && own[0].kind == RuleNode::Variable && own[0] == own[1],
                    own[root - 1].kind == RuleNode::Literal,
                    static_cast<i8>(instance.bits[root - 1])};
    for (size_t i = 0; i < instance.nodes.size; ++i) {
      RuleNode node = own[i];
      if (node.kind == RuleNode::Literal) node.index = intern(instance.bits[i]);
      nodes.items[nodes.size++] = node;
    }
    return rule;
  }

  constexpr u8 intern(u64 bits) {
    u8 index = 0;
    while (index < literals.size && literals.items[index] != bits) ++index;
    if (index == literals.size) literals.push(bits);
    return index;
  }

  FixedList<RuleNode, 12 * kMaxRules> nodes;
  FixedList<u64, 64> literals;
  FixedList<Rule, kMaxRules> ssaRules, stackRules;
};

constexpr Compiled kCompiled = [] {
  Compiled compiled;
  for (const Line& line : kLines) {
    for (const Instance& instance : line.instances.span()) {
      const Rule rule = compiled.add(instance);
      if (line.servesSsa) compiled.ssaRules.push(rule);
      if (rule.stackVariables != kNotOnStack) compiled.stackRules.push(rule);
    }
  }
  return compiled;
}();

template <size_t kCount>
struct RulesByOp {
  constexpr explicit RulesByOp(std::span<const Rule> all) {
    for (const Rule& rule : all) ++starts[keyOf(rule)];
    for (size_t key = 1; key <= kKeyCount; ++key) starts[key] += starts[key - 1];
    for (size_t i = kCount; i-- > 0;) rules[--starts[keyOf(all[i])]] = all[i];
  }

  static constexpr size_t keyOf(Op op, bool endsInConstant) {
    return 2 * static_cast<size_t>(op) + endsInConstant;
  }
  static constexpr size_t keyOf(const Rule& rule) {
    const Op root = kCompiled.nodes.items[rule.start + rule.patternSize - 1].op;
    return keyOf(root, isConstant(rule.lastOperand));
  }
  std::span<const Rule> find(Op op, bool endsInConstant) const {
    const size_t key = keyOf(op, endsInConstant);
    return {rules.data() + starts[key], rules.data() + starts[key + 1]};
  }

  std::array<u16, kKeyCount + 1> starts{};
  std::array<Rule, kCount> rules{};
};

constexpr RulesByOp<kCompiled.ssaRules.size> kSsaRules(kCompiled.ssaRules.span());
constexpr RulesByOp<kCompiled.stackRules.size> kStackRules(kCompiled.stackRules.span());
constexpr auto kLiterals = kCompiled.literals.items;
constexpr auto kNodes = [] {
  std::array<RuleNode, kCompiled.nodes.size> nodes{};
  std::ranges::copy(kCompiled.nodes.span(), nodes.begin());
  return nodes;
}();

}  // namespace
}  // namespace rule_notation

std::span<const RuleNode> Rule::pattern() const {
  return {&rule_notation::kNodes[start], patternSize};
}

std::span<const Rule> ssaRulesFor(Op op, bool endsInConstant) {
  return rule_notation::kSsaRules.find(op, endsInConstant);
}
std::span<const Rule> stackRulesFor(Op op, bool endsInConstant) {
  return rule_notation::kStackRules.find(op, endsInConstant);
}

u64 literalOf(RuleNode node) { return rule_notation::kLiterals[node.index]; }

}  // namespace whittle
