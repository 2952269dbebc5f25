// Shortens runs of a few instructions, by the rules of src/rules/rules.def and these two:
//
//   get x  set x  =>              eqz  eqz  br_if  =>  br_if
//
// It looks at the end of what it has written, so one rewrite can enable the next. Each makes the
// code shorter, which keeps it linear.

#include "analysis/evaluate.h"
#include "rules/rules.h"
#include "stack/code_edits.h"
#include "stack/passes.h"
#include "wasm/binary.h"
#include "wasm/operands.h"

namespace whittle {
namespace {

// Most constants are in no identity, and have no shorter neighbour. This takes 0, 1, -1, and a
// power of two or its complement, which is where masks end and LEBs grow.
[[gnu::always_inline]] inline bool isNotable(const Instr& constant) {
  const u64 bits = constant.op == Op::I32Const ? signExtend(constant.a, 32) : constant.wide();
  const u64 magnitude = static_cast<i64>(bits) < 0 ? ~bits : bits;
  return magnitude == 0xff || magnitude == 0xffff ||
         ((magnitude & (magnitude - 1)) == 0 && (magnitude < 2 || magnitude >= 64));
}

class PeepholeWriter {
 public:
  PeepholeWriter(std::vector<Instr>& instrs, Features features)
      : instrs_(instrs), features_(features) {}

  void run() {
    for (size_t i = 0; i < instrs_.size(); ++i) {
      if (instrs_[i].op == Op::Nop) continue;
      instrs_[size_++] = instrs_[i];
      while (size_ >= 2 && rewriteEnd()) {
      }
    }
    instrs_.resize(size_);
  }

 private:
  [[gnu::always_inline]] Instr& fromEnd(size_t distance) { return instrs_[size_ - 1 - distance]; }

  // Replaces the last `count` instructions, and returns true for the caller to return.
  bool replace(size_t count, std::span<const Instr> replacement) {
    const SourceLoc loc = fromEnd(0).loc;
    size_ -= count;
    for (const Instr& instr : replacement)
      instrs_[size_++] = instr.loc != 0 ? instr : instr.at(loc);
    return true;
  }
  bool replace(size_t count, Instr only) { return replace(count, std::span(&only, 1)); }

  [[gnu::always_inline]] bool rewriteEnd() {
    const Instr& last = fromEnd(0);
    const Instr& before = fromEnd(1);
    if (accessesLocal(before.op)) return before.a == last.a && removeSelfCopy(before, last);
    if (before.op == Op::I32Eqz && (last.op == Op::If || last.op == Op::BrIf)) {
      return size_ >= 3 && fromEnd(2).op == Op::I32Eqz && replace(3, last);
    }
    const Operation operation = infoOf(last.op).operation;
    if (operation == Operation::None ? last.op != Op::Select : operation == Operation::Load)
      return false;
    const bool isInteger = before.op == Op::I32Const || before.op == Op::I64Const;
    if (!isInteger || infoOf(last.op).paramCount == 1) return applyRules();
    const Op first = size_ >= 3 ? fromEnd(2).op : Op::Nop;
    const bool mayStandAlone = isNotable(before);
    return (mayStandAlone || infoOf(first).operation != Operation::None) &&
           applyRulesOnConstant(first, mayStandAlone);
  }

  bool removeSelfCopy(const Instr& source, const Instr& write) {
    if (source.op == Op::LocalSet) return false;
    if (write.op == Op::LocalTee) return replace(2, source);
    if (write.op != Op::LocalSet) return false;
    return source.op == Op::LocalTee ? replace(2, write) : replace(2, std::span<const Instr>());
  }

  bool applyRules() {
    const Op before = fromEnd(1).op;
    for (const Rule& rule : stackRulesFor(fromEnd(0).op, isConstant(before))) {
      if ((rule.lastOperand == before || rule.lastOperand == Op::Nop) && tryRule(rule)) return true;
    }
    return false;
  }

  // The most common case, in which the instruction that makes the first operand is known too.
  bool applyRulesOnConstant(Op first, bool mayStandAlone) {
    const Op constant = fromEnd(1).op;
    for (const Rule& rule : stackRulesFor(fromEnd(0).op, true)) {
      const bool fits = rule.firstOperand == Op::Nop ? mayStandAlone : rule.firstOperand == first;
      if (fits && rule.lastOperand == constant && tryRule(rule)) return true;
    }
    return false;
  }

  bool tryRule(const Rule& rule) {
    const std::span<const RuleNode> pattern = rule.pattern().subspan(rule.stackVariables);
    if (pattern.size() > size_) return false;
    const std::span<const Instr> matched(&fromEnd(pattern.size() - 1), pattern.size());
    RuleBindings bindings;
    for (size_t i = 0; i < pattern.size(); ++i) {
      const bool isMatch = pattern[i].isOperator() ? matched[i].op == pattern[i].op
                                                   : bindings.matchConstant(pattern[i], matched[i]);
      if (!isMatch) return false;
    }
    // Only the last variable is known to come from the instruction before.
    const auto bitsInSlot = [&](u32 slot) {
      const bool isKnown =
          pattern.size() < size_ && rule.pattern()[rule.stackVariables - 1].index == slot;
      return isKnown ? possibleBits(fromEnd(pattern.size())) : ~u64{0};
    };
    Replacement replacement;
    return instantiate(rule, bindings, features_, bitsInSlot, replacement) &&
           replaceIfShorter(matched, replacement.steps().subspan(rule.stackVariables));
  }

  bool replaceIfShorter(std::span<const Instr> matched, std::span<const Replacement::Step> steps) {
    if (steps.size() > matched.size()) return false;
    u32 oldBytes = 0, newBytes = 0;
    Instr access;  // Its immediates and its location pass to the replacement's.
    for (const Instr& instr : matched) {
      oldBytes += encodedSize(instr);
      if (infoOf(instr.op).accessBytes != 0) access = instr;
    }
    std::array<Instr, kMaxReplacementNodes> made;
    for (size_t i = 0; i < steps.size(); ++i) {
      const Op op = steps[i].node.op;
      made[i] = infoOf(op).accessBytes != 0 ? access : Instr::ofWide(op, steps[i].bits);
      made[i].op = op;
      newBytes += encodedSize(made[i]);
    }
    return newBytes < oldBytes && replace(matched.size(), std::span(made).first(steps.size()));
  }

  std::vector<Instr>& instrs_;
  Features features_;
  size_t size_ = 0;
};

}  // namespace

void applyPeepholes(Code& code, const StackContext& context) {
  PeepholeWriter(code.instrs, context.module.features).run();
}

}  // namespace whittle
