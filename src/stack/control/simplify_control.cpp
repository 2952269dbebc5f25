// Chooses the shortest structure for a function's control flow. After unreachable code is gone and
// branches are threaded (see control_outline.h), blocks that nothing names dissolve, and
//
//   block $b  A  br_if $b  B  end          =>  A  i32.eqz  if $b  B  end
//   block $b  A  if  B  end  end           =>  A  if $b  B  end           (A does not name $b)
//   if  A  br $b  end  B  end($b)          =>  if  A  else  B  end  end($b)
//   if  A  return  else  B  end            =>  if  A  return  end  B
//   if  else  B  end                       =>  i32.eqz  if  B  end
//   i32.eqz  if  A  end  end($b)           =>  br_if $b  A  end($b)
//   br_if $b  br $l  end($b)               =>  i32.eqz  br_if $l  end($b)
//
// No instruction moves past another, so only the stack constrains these: a new arm starts with
// nothing on it, and blocks with parameters keep their form. Scopes of locals only grow. Linear.

#include "stack/control/conditions.h"
#include "stack/control/control_outline.h"
#include "stack/passes.h"

namespace whittle {
namespace {

class Restructurer {
 public:
  Restructurer(Code& code, const FunctionTyping& typing, ControlOutline& outline)
      : code_(code), typing_(typing), outline_(outline), blocks_(code.labelCount) {}

  void run() {
    const std::vector<Instr>& instrs = code_.instrs;
    out_.reserve(instrs.size() + outline_.points.size() + 1);
    out_.emplace_back();  // Now every instruction has one before it.
    open_.push_back(kBodyLabel);
    u32 copied = 0;
    for (next_ = 0; next_ < outline_.points.size();) {
      const ControlPoint& point = outline_.points[next_++];
      out_.insert(out_.end(), instrs.begin() + copied, instrs.begin() + point.position);
      visit(point, instrs[point.position]);
      copied = outline_.points[next_ - 1].position + 1;
    }
    code_.instrs.swap(out_);
    removeNops(code_);
  }

 private:
  // Positions are in the output.
  struct Block {
    u32 opener = kNone;
    u32 base = 0;
    u32 armStart = 0;
    u32 end = kNone;
    bool isDissolved = false;
    // An `if` that took the rest of the enclosing arm as its `else`, and ends with that arm.
    bool endsWithParent = false;
    u32 firstUse = kNone;
    // If the first use is a br_if with nothing below it, the block that holds it.
    u32 guardedIn = kNone;
  };

  u32 here() const { return static_cast<u32>(out_.size()); }
  LabelFacts& factsOf(u32 label) { return outline_.labels[label]; }
  bool isUnused(u32 label) { return factsOf(label).uses == 0 && !factsOf(label).isPinned; }
  bool isVoid(u32 label) const {
    return typing_.paramsOf(label).empty() && typing_.resultsOf(label).empty();
  }

  void visit(const ControlPoint& point, const Instr& instr) {
    if (opensBlock(instr.op)) {
      open(point, instr);
    } else if (endsArm(instr.op)) {
      if (!blocks_[point.label].isDissolved) endArm(point.label, instr);
    } else if (instr.op == Op::BrIf) {
      visitBrIf(point, instr);
    } else if (instr.op == Op::BrTable && instr.b == 1) {
      out_.push_back(Instr::of(Op::Drop).at(instr.loc));
      emitBranch(Instr::of(Op::Br, code_.labelTable(instr)[0]).at(instr.loc), point.height);
    } else if (instr.op != Op::Nop) {
      emitBranch(instr, point.height);
    }
  }

  void noteUses(const Instr& instr) {
    forEachLabel(code_, instr, [&](u32 label) {
      if (blocks_[label].firstUse == kNone) blocks_[label].firstUse = here();
    });
  }

  void emitBranch(Instr instr, u32 height) {
    if (infoOf(out_.back().op).isPolymorphic && infoOf(instr.op).isPolymorphic) {
      return forEachLabel(code_, instr, [&](u32 label) { --factsOf(label).uses; });
    }
    if (instr.op == Op::Br && instr.a == kBodyLabel) instr = Instr::of(Op::Return).at(instr.loc);
    noteUses(instr);
    lastBranchHeight_ = height;
    out_.push_back(instr);
  }

  // A nop goes before each `if` and br_if, to make room for a negation.
  void emitConditional(const Instr& instr) {
    out_.emplace_back();
    noteUses(instr);
    out_.push_back(instr);
  }

  void negateAt(u32 conditional) {
    Instr& spare = out_[conditional - 1];
    if (spare.op == Op::Nop) return negateCondition(out_[conditional - 2], spare);
    spare = Instr();
  }

  void emitBrIf(const Instr& instr, u32 height) {
    Block& target = blocks_[instr.a];
    if (target.firstUse == kNone && height == blocks_[open_.back()].base) {
      target.guardedIn = open_.back();
    }
    emitConditional(instr);
  }

  void visitBrIf(const ControlPoint& point, Instr instr) {
    const std::optional<u32> other = branchSkippedBy(point, instr.a);
    if (other) {
      --factsOf(instr.a).uses;
      instr.a = *other;
      ++next_;
    }
    emitBrIf(instr, point.height);
    if (other) negateAt(here() - 1);
  }

  // The target of the branch right after a br_if, if jumping over that is all that the br_if does.
  std::optional<u32> branchSkippedBy(const ControlPoint& brIf, u32 target) {
    const Instr& branch = code_.instrs[brIf.position + 1];
    if (branch.op != Op::Br && branch.op != Op::Return) return std::nullopt;
    const u32 other = branch.op == Op::Br ? branch.a : kBodyLabel;
    if (!brIf.isExact || factsOf(brIf.label).continuation != target) return std::nullopt;
    if (!typing_.carriedTo(target).empty() || !typing_.carriedTo(other).empty())
      return std::nullopt;
    return other;
  }

  void open(const ControlPoint& point, const Instr& opener) {
    const u32 label = point.label;
    if ((opener.op == Op::Block || opener.op == Op::Loop) && isUnused(label)) {
      blocks_[label].isDissolved = true;
    } else if (opener.op == Op::If && prefersBrIf(label)) {
      blocks_[label].isDissolved = true;
      const u32 target = factsOf(label).continuation;
      ++factsOf(target).uses;
      emitBrIf(Instr::of(Op::BrIf, target).at(opener.loc), point.height);
      negateAt(here() - 1);
    } else {
      emitConditional(opener);
      blocks_[label] = {.opener = here() - 1, .base = point.height, .armStart = here()};
      open_.push_back(label);
    }
  }

  // A br_if is shorter than an `if` when the label that it needs is there anyway.
  bool prefersBrIf(u32 label) {
    const LabelFacts& facts = factsOf(label);
    const u32 target = facts.continuation;
    if (target == label || facts.hasElse || !isUnused(label) || !isVoid(label)) return false;
    if (negationCost(out_.back()) > 0 || blocks_[target].isDissolved) return false;
    return target == kBodyLabel || factsOf(target).kind == Op::If ||
           blocks_[target].firstUse != kNone;
  }

  void endArm(u32 label, const Instr& instr) {
    while (blocks_[open_.back()].endsWithParent) close(Instr::of(Op::End).at(instr.loc));
    if (instr.op == Op::Else) return visitElse(label, instr);
    if (separatesArms(instr.op)) return startArm(label, instr);
    if (label == kBodyLabel && out_.back().op == Op::Return && lastBranchHeight_ == 0)
      out_.pop_back();
    if (blocks_[label].guardedIn == label && canBecomeIf(label)) turnGuardIntoIf(label);
    if (factsOf(label).kind != Op::If || !takeRestAsElse(label)) close(instr);
  }

  bool canBecomeIf(u32 label) {
    const LabelFacts& facts = factsOf(label);
    return label != kBodyLabel && facts.kind == Op::Block && !facts.isPinned && isVoid(label);
  }

  // The block now opens at its first use, which is a br_if.
  void turnGuardIntoIf(u32 label) {
    Block& block = blocks_[label];
    out_[block.opener] = Instr();
    block.opener = block.firstUse;
    negateAt(block.opener);
    out_[block.opener] = Instr::of(Op::If, BlockType().bits(), label).at(out_[block.opener].loc);
    factsOf(label).kind = Op::If;
    --factsOf(label).uses;
  }

  void startArm(u32 label, const Instr& separator) {
    out_.push_back(separator);
    blocks_[label].armStart = here();
  }

  void visitElse(u32 label, const Instr& instr) {
    Block& block = blocks_[label];
    if (!typing_.paramsOf(label).empty()) return startArm(label, instr);
    if (block.opener + 1 == here()) {
      negateAt(block.opener);
      factsOf(label).hasElse = false;
    } else if (infoOf(out_.back().op).isPolymorphic && isUnused(label)) {
      out_[block.opener].a = BlockType().bits();
      block.isDissolved = true;
      out_.push_back(Instr::of(Op::End).at(instr.loc));
      open_.pop_back();
    } else {
      startArm(label, instr);
    }
  }

  bool takeRestAsElse(u32 label) {
    const Instr branch = out_.back();
    if (branch.op != Op::Br || factsOf(label).hasElse || !isUnused(label) || !isVoid(label)) {
      return false;
    }
    Block& block = blocks_[label];
    const u32 parent = open_[open_.size() - 2];
    const std::span<const Type> results = typing_.carriedTo(branch.a);
    if (factsOf(parent).continuation != branch.a || results.size() > 1) return false;
    if (block.base != blocks_[parent].base || lastBranchHeight_ != block.base) return false;

    out_.pop_back();
    --factsOf(branch.a).uses;
    if (blocks_[branch.a].firstUse == here()) blocks_[branch.a].firstUse = kNone;
    out_[block.opener].a = BlockType(results.empty() ? Type() : results[0]).bits();
    factsOf(label).continuation = branch.a;
    block.endsWithParent = true;
    startArm(label, Instr::of(Op::Else).at(branch.loc));
    return true;
  }

  void close(const Instr& instr) {
    const u32 label = open_.back();
    open_.pop_back();
    Block& block = blocks_[label];
    if (here() != endRun_.end) endRun_ = {.start = here()};
    block.end = here();
    const Op kind = label == kBodyLabel ? Op::End : out_[block.opener].op;
    if (kind == Op::If && isVoid(label)) trimEmptyArms(block);

    bool keepsEnd = label == kBodyLabel || out_[block.opener].op != Op::Drop;
    if (kind == Op::Block || kind == Op::Loop) keepsEnd = keepOrDissolve(label);
    if (keepsEnd) out_.push_back(instr);
    if (kind == Op::If && keepsEnd) endRun_.outermostIf = label;
    if (instr.op == Op::End && (keepsEnd || kind != Op::If)) endRun_.end = here();
  }

  void trimEmptyArms(Block& block) {
    if (out_.back().op == Op::Else) out_.back() = Instr();
    if (block.opener + 1 == here()) out_.back() = Instr::of(Op::Drop).at(out_.back().loc);
  }

  // Returns whether the `end` of this block or loop is still needed.
  bool keepOrDissolve(u32 label) {
    const Block& block = blocks_[label];
    Instr& opener = out_[block.opener];
    if (factsOf(label).isPinned) return true;
    if (block.firstUse == kNone) {
      opener = Instr();
      return false;
    }
    if (opener.op == Op::Loop || !typing_.paramsOf(label).empty()) return true;
    if (canBecomeIf(label) && isGuardedToItsEnd(block)) {
      turnGuardIntoIf(label);
      return true;
    }
    const u32 inner = endRun_.outermostIf;
    if (inner == kNone || blocks_[inner].opener > block.firstUse || !isUnused(inner) ||
        factsOf(inner).continuation != label) {
      return true;
    }
    out_[blocks_[inner].opener].b = label;
    opener = Instr();
    endRun_.outermostIf = kNone;
    return false;
  }

  // Whether the block's first use is a br_if on an empty stack, in an arm that only `end`s follow.
  bool isGuardedToItsEnd(const Block& block) const {
    if (block.guardedIn == kNone) return false;
    const Block& holder = blocks_[block.guardedIn];
    return holder.base == block.base && holder.end != kNone && holder.end >= endRun_.start &&
           block.firstUse >= holder.armStart;
  }

  // The `end`s that the output finishes with.
  struct EndRun {
    u32 start = 0;
    u32 end = kNone;
    u32 outermostIf = kNone;
  };

  Code& code_;
  const FunctionTyping& typing_;
  ControlOutline& outline_;
  std::vector<Block> blocks_;
  std::vector<u32> open_;
  std::vector<Instr> out_;
  EndRun endRun_;
  size_t next_ = 0;
  u32 lastBranchHeight_ = 0;
};

}  // namespace

void simplifyControl(Code& code, const StackContext& context) {
  FunctionTyping typing(context.module, context.function, code);
  ControlOutline outline = pruneUnreachable(code, typing);
  if (outline.points.size() == 1) return;
  threadBranches(code, typing, outline);
  Restructurer(code, typing, outline).run();
}

}  // namespace whittle
