#pragma once

#include "rules/rules.h"
#include "ssa/function.h"

namespace whittle {

// Applies the rules of src/rules/rules.def to SSA.
class Rewriter {
 public:
  // Applies only the rules that replace an instruction with an earlier value.
  struct OnlyNoOps {};

  explicit Rewriter(Function& fn);
  Rewriter(Function& fn, OnlyNoOps) : fn_(fn), onlyNoOps_(true) {}

  // Applies the first rule that matches, if any.
  bool rewrite(Value value);
  // Function::replace, keeping the use counts.
  void replace(Value value, Value replacement);

 private:
  // Looking through a value that has other users keeps its operands alive too, which costs locals.
  // This only guides choices: no rule's safety may depend on it.
  bool isUsedOnce(Value used) const { return !useCounts_.covers(used) || useCounts_[used] <= 1; }

  bool tryRule(const Rule& rule, Value value, Values operands);
  bool matchOperands(Values operands);
  bool match(Value value);
  u64 bitsOf(Value value);
  Value emit(const Replacement::Step& step, Values operands, Value user);
  void apply(const Replacement& replacement, Value value);

  Function& fn_;
  bool onlyNoOps_ = false;
  IdMap<Value, u32> useCounts_;

  // The state of one match. The pattern is read from its end.
  const RuleNode* node_ = nullptr;
  bool needsSoleUses_ = false;
  RuleBindings bindings_;
  std::array<Value, kRuleSlots> variables_;
  // Several rules ask for the bits of the same operand.
  Value measured_;
  u64 measuredBits_ = 0;
};

}  // namespace whittle
