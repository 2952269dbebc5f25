// Runs the conditions and the replacement of a rule as one stack program. An operator on constants
// is computed, and anything else stays on the stack as a step of the replacement.

#include <cassert>

#include "analysis/evaluate.h"
#include "rules/rules.h"

namespace whittle {

bool instantiate(const Rule& rule, const RuleBindings& bindings, Features features,
                 FunctionRef<u64(u32 slot)> possibleBits, Replacement& replacement) {
  Replacement::Step* const bottom = replacement.storage.data();
  Replacement::Step* top = bottom;
  const auto pushConstant = [&](Op op, u64 bits) { *top++ = {{op, RuleNode::Literal}, bits}; };
  const auto isConstant = [](const Replacement::Step& step) {
    return step.node.kind == RuleNode::Literal;
  };
  for (const RuleNode node :
       std::span(rule.pattern().data(), rule.size).subspan(rule.patternSize)) {
    assert(top < bottom + kMaxReplacementNodes);
    switch (node.kind) {
      case RuleNode::Variable: *top++ = {node}; break;
      case RuleNode::Constant: pushConstant(node.op, bindings.constants[node.index]); break;
      case RuleNode::Literal: pushConstant(node.op, literalOf(node)); break;
      case RuleNode::Bits: pushConstant(node.op, possibleBits(node.index)); break;
      case RuleNode::Require:
        if ((--top)->bits == 0) return false;
        break;
      case RuleNode::Operator:
      case RuleNode::SharedOperator: {
        const OpInfo& info = infoOf(node.op);
        if (node.op == Op::Select || !isConstant(top[-1]) || !isConstant(*(top - node.index))) {
          if (!features.has(info.feature)) return false;
          *top++ = {node};
          break;
        }
        const std::optional<u64> bits = evaluate(node.op, (top - node.index)->bits, top[-1].bits);
        if (!bits) return false;
        top -= node.index;
        pushConstant(constantOpOf(info.result), *bits);
      }
    }
  }
  replacement.size = top - bottom;
  return true;
}

}  // namespace whittle
