// What the rules of simplify-arithmetic share.

#pragma once

#include <initializer_list>

#include "ssa/context.h"
#include "ssa/users.h"

namespace whittle {

// Applies a rule's outcome to the current instruction. Each way returns true, for the rule to
// return.
class Rewriter {
 public:
  Rewriter(Function& fn, Goal goal) : fn(fn), goal(goal), useCounts_(countUses(fn)) {}

  // Looking through a value that has other users keeps its operands alive too, which costs locals.
  // This only guides choices: no rule's safety may depend on it.
  bool isUsedOnce(Value used) const { return !useCounts_.covers(used) || useCounts_[used] <= 1; }

  bool replaceWith(Value replacement) {
    if (useCounts_.covers(replacement) && useCounts_.covers(value)) {
      useCounts_[replacement] += useCounts_[value] - (isOperand(replacement) ? 1 : 0);
    }
    fn.replace(value, replacement);
    return true;
  }
  bool replaceWithInteger(u64 bits) { return replaceWith(fn.integer(fn.type(value), bits)); }
  bool become(Instr instr, std::initializer_list<Value> operands) {
    fn.rewrite(value, instr, operands);
    return true;
  }
  bool become(Op op, std::initializer_list<Value> operands) {
    return become(Instr::of(op), operands);
  }
  bool setOperand(u32 index, Value operand) {
    fn.setOperand(value, index, operand);
    return true;
  }

  Function& fn;
  const Goal goal;
  Value value;

 private:
  bool isOperand(Value used) const {
    const Values operands = fn.operands(value);
    return std::find(operands.begin(), operands.end(), used) != operands.end();
  }

  IdMap<Value, u32> useCounts_;
};

// For the operations that narrowIntegerOp knows.
bool rewriteIntegerOp(Rewriter& rewriter);

}  // namespace whittle
