// Lets a constant wait on the stack for the exits that carry it, so that each is one br_if:
//
//   C  if K br $l end   D  if K return end     =>  K  C br_if $l   D br_if $body  drop
//   C  if (result t) K else B end  end($l)     =>  K  C br_if $l  drop  B  end($l)
//
// An untaken br_if leaves its value for the next one. The constant goes at the start of the arm, or
// where the one before it is dropped, so each exit must have nothing else on the stack. Other
// passes take the waiting value for an obstacle, so this one runs late. Linear.

#include "stack/control/conditions.h"
#include "stack/control/control_outline.h"
#include "stack/insertions.h"
#include "stack/passes.h"

namespace whittle {
namespace {

class ConstantCarrier {
 public:
  ConstantCarrier(Code& code, const FunctionTyping& typing, const ControlOutline& outline)
      : code_(code),
        typing_(typing),
        outline_(outline),
        elseOf_(code.labelCount, kNone),
        endOf_(code.labelCount) {}

  void run() {
    for (const ControlPoint& point : outline_.points) {
      if (at(point.position).op == Op::Else) elseOf_[point.label] = point.position;
      if (at(point.position).op == Op::End) endOf_[point.label] = point.position;
    }
    arms_.push_back({0});
    for (const ControlPoint& point : outline_.points) visit(point);
    insertions_.applyTo(code_);
  }

 private:
  struct Arm {
    u32 clearAt;  // A position at which the stack is empty, or will be once `waiting` is dropped.
    bool hasInputs = false;
    Instr waiting;
  };

  Instr& at(u32 position) { return code_.instrs[position]; }

  void visit(const ControlPoint& point) {
    const Instr instr = at(point.position);
    if (opensBlock(instr.op)) {
      if (instr.op != Op::If || !point.isExact || !flatten(point)) startArm(point, instr);
    } else if (endsArm(instr.op)) {
      const Arm& arm = arms_.back();
      if (arm.waiting.op != Op::Nop && !infoOf(at(point.position - 1).op).isPolymorphic) {
        insertions_.add(arm.clearAt, Instr::of(Op::Drop));
      }
      arms_.pop_back();
      if (separatesArms(instr.op)) startArm(point, instr);
    }
  }

  void startArm(const ControlPoint& point, const Instr& start) {
    arms_.push_back({point.position + 1, !typing_.armInputs(start, point.label).empty()});
  }

  bool flatten(const ControlPoint& point) {
    const u32 label = point.label;
    const LabelFacts& facts = outline_.labels[label];
    if (arms_.back().hasInputs || !typing_.paramsOf(label).empty()) return false;
    if (facts.uses > 0 || facts.isPinned) return false;
    return facts.hasElse ? flattenIfElse(point.position, label)
                         : flattenExit(point.position, label);
  }

  bool flattenExit(u32 opener, u32 label) {
    if (endOf_[label] != opener + 3) return false;
    const Instr branch = at(opener + 2);
    if (branch.op != Op::Br && branch.op != Op::Return) return false;
    if (!carry(opener, opener + 1, branch.op == Op::Br ? branch.a : kBodyLabel)) return false;
    at(opener + 2) = at(opener + 3) = Instr();
    return true;
  }

  // The `if` must be the last thing in its arm, so that the arm that remains can take its place.
  bool flattenIfElse(u32 opener, u32 label) {
    const u32 middle = elseOf_[label];
    const u32 end = endOf_[label];
    const u32 target = outline_.labels[label].continuation;
    if (target == label) return false;
    if (middle != opener + 2 || !carry(opener, opener + 1, target)) {
      const bool isWorthNegating =
          negationCost(at(opener - 1)) <= 0 || arms_.back().waiting.sameAs(at(middle + 1));
      if (end != middle + 2 || !isWorthNegating || !carry(opener, middle + 1, target)) return false;
      Instr spare;
      negateCondition(at(opener - 1), spare);
      insertions_.add(opener, spare);
    }
    at(middle) = at(end) = Instr();
    return true;
  }

  // Turns the `if` into a br_if that carries the constant at `value`.
  bool carry(u32 opener, u32 value, u32 target) {
    const Instr constant = at(value);
    if (!isConstant(constant.op) || typing_.carriedTo(target).size() != 1) return false;
    // After a br_if, a reference has the type of that label and may not suit the next.
    if (constant.op == Op::RefNull) return false;
    Arm& arm = arms_.back();
    if (!arm.waiting.sameAs(constant)) {
      if (arm.waiting.op != Op::Nop) insertions_.add(arm.clearAt, Instr::of(Op::Drop));
      insertions_.add(arm.clearAt, constant);
      arm.waiting = constant;
    }
    arm.clearAt = opener + 1;

    at(opener) = Instr::of(Op::BrIf, target).at(at(opener).loc);
    at(value) = Instr();
    return true;
  }

  Code& code_;
  const FunctionTyping& typing_;
  const ControlOutline& outline_;
  std::vector<u32> elseOf_;
  std::vector<u32> endOf_;

  std::vector<Arm> arms_;
  Insertions insertions_;
};

bool hasConstantArm(const Code& code) {
  for (size_t i = 0; i + 2 < code.instrs.size(); ++i) {
    const Op start = code.instrs[i].op;
    if ((start == Op::If || start == Op::Else) && isConstant(code.instrs[i + 1].op) &&
        isControl(code.instrs[i + 2].op)) {
      return true;
    }
  }
  return false;
}

}  // namespace

void carryConstants(Code& code, const StackContext& context) {
  if (!hasConstantArm(code)) return;
  FunctionTyping typing(context.module, context.function, code);
  ControlOutline outline = pruneUnreachable(code, typing);
  threadBranches(code, typing, outline);
  ConstantCarrier(code, typing, outline).run();
  removeNops(code);
}

}  // namespace whittle
