// The second step of simplify-control. Walking backwards, it knows which label, if any, the code
// ahead amounts to branching to:
//
//   br $a ... end($a) end($b)    =>  br $b ...           (likewise before `br $b` or `return`)
//   br $a  end($a)               =>  end                 (if it leaves nothing else on the stack)
//   br_if $a  end($a)            =>  drop  end
//   br_table $a $b $b            =>  br_table $a $b
//
// One label stands for another only if both carry the same types.

#include <algorithm>

#include "stack/control/control_outline.h"

namespace whittle {
namespace {

class BranchThreader {
 public:
  BranchThreader(Code& code, const FunctionTyping& typing, ControlOutline& outline)
      : code_(code), typing_(typing), outline_(outline) {}

  void run() {
    u32 previous = kNone;
    for (size_t i = outline_.points.size(); i-- > 0;) {
      const ControlPoint& point = outline_.points[i];
      if (point.position + 1 != previous) ahead_ = kNone;
      previous = point.position;
      visit(point, code_.instrs[point.position]);
    }
  }

 private:
  void visit(const ControlPoint& point, Instr& instr) {
    if (instr.op == Op::Delegate || instr.op == Op::Rethrow) {
      outline_.labels[instr.a].isPinned = true;
    } else {
      forEachLabel(code_, instr, [&](u32& label) { label = outline_.destinationOf(label); });
    }
    if (instr.op == Op::BrTable) trimTable(instr);

    if (closesBlock(instr.op)) {
      close(point.label);
    } else if (separatesArms(instr.op)) {
      ahead_ = outline_.labels[point.label].continuation;
    } else if (instr.op == Op::Br || instr.op == Op::Return) {
      const u32 target = instr.op == Op::Br ? instr.a : kBodyLabel;
      if (target == ahead_ && point.isExact) instr = Instr();
      ahead_ = target;
    } else {
      if (instr.op == Op::BrIf && instr.a == ahead_) instr = Instr::of(Op::Drop).at(instr.loc);
      ahead_ = kNone;
    }
    forEachLabel(code_, instr, [&](u32 label) { ++outline_.labels[label].uses; });
  }

  void close(u32 label) {
    LabelFacts& facts = outline_.labels[label];
    if (ahead_ == kNone ||
        !std::ranges::equal(typing_.resultsOf(label), typing_.carriedTo(ahead_))) {
      ahead_ = facts.kind == Op::Loop ? kNone : label;
    }
    facts.continuation = ahead_;
  }

  void trimTable(Instr& table) const {
    const std::span<u32> labels = code_.labelTable(table);
    while (table.b > 1 && labels[table.b - 2] == labels.back()) --table.b;
  }

  Code& code_;
  const FunctionTyping& typing_;
  ControlOutline& outline_;
  u32 ahead_ = kNone;
};

}  // namespace

void threadBranches(Code& code, const FunctionTyping& typing, ControlOutline& outline) {
  BranchThreader(code, typing, outline).run();
}

}  // namespace whittle
