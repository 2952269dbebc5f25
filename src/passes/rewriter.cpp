#include "passes/rewriter.h"

#include <algorithm>
#include <utility>

#include "analysis/possible_bits.h"
#include "passes/fold_constants.h"
#include "ssa/users.h"

namespace whittle {

Rewriter::Rewriter(Function& fn) : fn_(fn), useCounts_(countUses(fn)) {}

bool Rewriter::rewrite(Value value) {
  const Op op = fn_.op(value);
  const bool isSelect = op == Op::Select || op == Op::SelectTyped;
  const Operation operation = infoOf(op).operation;
  if (operation == Operation::None ? !isSelect : operation == Operation::Load) return false;
  Values operands = fn_.operands(value);
  // No rule will move the constant to the right.
  const std::array swapped{operands.back(), operands.front()};
  if (onlyNoOps_ && infoOf(op).isCommutative && fn_.isConstant(operands[0])) operands = swapped;
  const Op first = fn_.op(operands.front());
  const Instr last = fn_.instr(operands.back());
  measured_ = {};
  for (const Rule& rule : ssaRulesFor(isSelect ? Op::Select : op, isConstant(last.op))) {
    if (rule.firstOperand != first && rule.firstOperand != Op::Nop) continue;
    if (rule.lastOperand != last.op && rule.lastOperand != Op::Nop) continue;
    if (rule.endsInLiteral && rule.literalByte != static_cast<i8>(last.a)) continue;
    if (rule.repeatsOperand && operands[0] != operands[1]) continue;
    if (tryRule(rule, value, operands)) return true;
  }
  return false;
}

void Rewriter::replace(Value value, Value replacement) {
  if (useCounts_.covers(replacement) && useCounts_.covers(value)) {
    const bool isOperand = std::ranges::contains(fn_.operands(value), replacement);
    useCounts_[replacement] += useCounts_[value] - (isOperand ? 1 : 0);
  }
  fn_.replace(value, replacement);
}

bool Rewriter::tryRule(const Rule& rule, Value value, Values operands) {
  needsSoleUses_ = rule.result == Rule::Result::Operator;
  if (onlyNoOps_ && (needsSoleUses_ || rule.result == Rule::Result::Literal)) return false;
  node_ = &rule.pattern().back();
  bindings_.boundSlots = 0;
  if (!matchOperands(operands)) return false;
  Replacement replacement;
  const auto bitsInSlot = [&](u32 slot) { return bitsOf(variables_[slot]); };
  if (!instantiate(rule, bindings_, fn_.module().features, bitsInSlot, replacement)) return false;
  if (rule.result == Rule::Result::Operand) {
    replace(value, operands[0]);
  } else {
    apply(replacement, value);
  }
  return true;
}

// The recursion follows the pattern.
bool Rewriter::matchOperands(Values operands) {
  for (size_t i = operands.size(); i-- > 0;) {
    if (!match(operands[i])) return false;
  }
  return true;
}

bool Rewriter::match(Value value) {
  const RuleNode node = *--node_;
  if (node.kind == RuleNode::Variable) {
    if (bindings_.isBound(node)) return variables_[node.index] == value;
    bindings_.bind(node);
    variables_[node.index] = value;
    return true;
  }
  if (!node.isOperator()) return bindings_.matchConstant(node, fn_.instr(value));
  if (fn_.op(value) != node.op) return false;
  if (needsSoleUses_ && node.kind != RuleNode::SharedOperator && !isUsedOnce(value)) return false;
  return matchOperands(fn_.operands(value));
}

u64 Rewriter::bitsOf(Value value) {
  if (std::exchange(measured_, value) != value) measuredBits_ = possibleBits(fn_, value);
  return measuredBits_;
}

Value Rewriter::emit(const Replacement::Step& step, Values operands, Value user) {
  const RuleNode node = step.node;
  if (node.kind == RuleNode::Variable) return variables_[node.index];
  if (node.kind == RuleNode::Literal) return fn_.constant(Instr::ofWide(node.op, step.bits));
  const Instr instr = Instr::of(node.op).at(fn_.loc(user));
  if (const Value folded = foldConstants(fn_, instr, operands)) return folded;
  const Type type = node.op == Op::Select ? fn_.type(operands[0]) : infoOf(node.op).result;
  const Value value = fn_.create(instr, type, operands);
  fn_.insertBefore(user, value);
  Rewriter(fn_, OnlyNoOps()).rewrite(value);
  return fn_.resolve(value);
}

void Rewriter::apply(const Replacement& replacement, Value value) {
  std::array<Value, kMaxReplacementNodes> stack;
  size_t height = 0;
  const std::span<const Replacement::Step> steps = replacement.steps();
  for (const Replacement::Step& step : steps.first(steps.size() - 1)) {
    const size_t count = step.node.isOperator() ? step.node.index : 0;
    height -= count;
    stack[height] = emit(step, Values(stack).subspan(height, count), value);
    ++height;
  }
  const RuleNode root = steps.back().node;
  if (!root.isOperator()) return replace(value, emit(steps.back(), {}, value));
  // A store keeps its immediates, and a typed select its type.
  Instr instr = fn_.instr(value);
  if (root.op != Op::Select || instr.op != Op::SelectTyped) instr.op = root.op;
  fn_.rewrite(value, instr, Values(stack).first(height));
}

}  // namespace whittle
