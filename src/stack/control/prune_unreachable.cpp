// The first step of simplify-control. Besides removing what cannot run, it rewrites
//
//   i32.const 1  if A else B end   =>  block A end        (likewise br_if and br_table)
//   if  br $l  end                 =>  br_if $l
//   if  br $l  else B end          =>  br_if $l  block B end
//   br_table $a $b                 =>  br_if $b  br $a
//   br_table $a $a $a $b           =>  i32.const 3  i32.ge_u  br_if $b  br $a
//
// All but the first need a label that carries nothing, since an untaken br_if leaves its values
// behind.

#include <algorithm>
#include <utility>

#include "stack/control/control_outline.h"

namespace whittle {
namespace {

class UnreachablePruner {
 public:
  UnreachablePruner(Code& code, FunctionTyping& typing)
      : code_(code), typing_(typing), isReached_(code.labelCount) {}

  ControlOutline run() {
    outline_.labels.resize(code_.labelCount);
    out_.reserve(code_.instrs.size() + code_.labelCount);
    frames_.push_back({});
    for (const Instr& instr : code_.instrs) {
      if (isLive_ && !isControl(instr.op)) {
        emitPlain(instr);
      } else if (isLive_ || resumesAt(instr)) {
        visitControl(instr);
      }
    }
    code_.instrs.swap(out_);
    return std::move(outline_);
  }

 private:
  // Which arm of an `if` on a constant is left.
  enum class Folded : u8 { No, ToThen, ToElse };
  struct Frame {
    u32 label = kBodyLabel;
    u32 base = 0;
    Folded folded = Folded::No;
    bool fallsThrough = false;
  };

  // Skips whole blocks of dead code, up to the end of the current arm.
  bool resumesAt(const Instr& instr) {
    if (opensBlock(instr.op)) ++deadDepth_;
    if (deadDepth_ == 0) return endsArm(instr.op);
    if (closesBlock(instr.op)) --deadDepth_;
    return false;
  }

  [[gnu::always_inline]] void emitPlain(const Instr& instr) {
    if (instr.op == Op::Nop) return;
    const Arity arity = typing_.arityOf(instr);
    height_ += arity.pushes - arity.pops;
    out_.push_back(instr);
  }

  void visitControl(const Instr& instr) {
    if (opensBlock(instr.op)) return open(instr);
    sealEndlessBlock(instr.loc);
    if (separatesArms(instr.op)) return separate(instr);
    if (closesBlock(instr.op)) return close(instr);
    if (instr.op == Op::BrTable) return visitTable(instr);
    if (instr.op == Op::BrIf) {
      if (const std::optional<u32> condition = takeConstant()) {
        if (*condition != 0) emitBranch(Instr::of(Op::Br, instr.a).at(instr.loc));
        return;
      }
    }
    emitBranch(instr);
  }

  std::optional<u32> takeConstant() {
    if (out_.empty() || out_.back().op != Op::I32Const) return std::nullopt;
    const u32 value = out_.back().a;
    out_.pop_back();
    --height_;
    return value;
  }

  void visitTable(const Instr& instr) {
    const std::span<const u32> labels = code_.labelTable(instr);
    const auto branch = [&](Op op, u32 label) { emitBranch(Instr::of(op, label).at(instr.loc)); };
    if (const std::optional<u32> index = takeConstant()) {
      branch(Op::Br, labels[std::min<size_t>(*index, labels.size() - 1)]);
    } else if (labels.size() == 2 && typing_.carriedTo(labels[0]).empty()) {
      branch(Op::BrIf, labels[1]);
      branch(Op::Br, labels[0]);
    } else if (isRangeTest(labels)) {
      emitPlain(Instr::of(Op::I32Const, static_cast<u32>(labels.size() - 1)).at(instr.loc));
      emitPlain(Instr::of(Op::I32GeU).at(instr.loc));
      branch(Op::BrIf, labels.back());
      branch(Op::Br, labels[0]);
    } else {
      emitBranch(instr);
    }
  }

  // Whether all but the default go to one place, and a comparison is shorter: either the table is
  // long, or that place is the end of this block, so that the `br` will go.
  bool isRangeTest(std::span<const u32> labels) const {
    constexpr size_t kLongTable = 6;
    return labels.size() > 2 &&
           (labels.size() >= kLongTable || labels[0] == frames_.back().label) &&
           typing_.carriedTo(labels[0]).empty() &&
           std::ranges::all_of(labels.first(labels.size() - 1),
                               [&](u32 label) { return label == labels[0]; });
  }

  void emitPoint(const Instr& instr, u32 label, bool isExact) {
    outline_.points.push_back({static_cast<u32>(out_.size()), label, isExact, height_});
    out_.push_back(instr);
    forEachLabel(code_, instr, [&](u32 target) { isReached_[target] = true; });
  }

  Instr takeBackPoint() {
    const Instr instr = out_.back();
    out_.pop_back();
    outline_.points.pop_back();
    return instr;
  }

  void emitBranch(const Instr& instr) {
    const Arity arity = typing_.arityOf(instr);
    height_ -= arity.pops;
    emitPoint(instr, frames_.back().label, height_ == frames_.back().base);
    height_ += arity.pushes;
    isLive_ = !infoOf(instr.op).isPolymorphic;
  }

  void open(Instr opener) {
    Frame frame{.label = opener.b};
    if (const std::optional<u32> condition = opener.op == Op::If ? takeConstant() : std::nullopt) {
      opener.op = Op::Block;
      frame.folded = *condition != 0 ? Folded::ToThen : Folded::ToElse;
    }
    typing_.define(opener);
    outline_.labels[frame.label].kind = opener.op;
    frame.base = height_ -= typing_.arityOf(opener).pops;
    emitPoint(opener, frame.label, height_ == frames_.back().base);
    frames_.push_back(frame);
    height_ += static_cast<u32>(typing_.paramsOf(frame.label).size());
    isLive_ = frame.folded != Folded::ToElse;
  }

  // If the current arm is all of an `if` so far and is a lone branch out, replaces both with a
  // br_if and returns the `if`.
  std::optional<Instr> foldLoneBranch() {
    const u32 label = frames_.back().label;
    if (out_.size() < 2 || out_[out_.size() - 2].op != Op::If) return std::nullopt;
    const Instr branch = out_.back();
    if (branch.op != Op::Br && branch.op != Op::Return) return std::nullopt;
    const u32 target = branch.op == Op::Br ? branch.a : kBodyLabel;
    if (target == label || !typing_.carriedTo(target).empty()) return std::nullopt;
    if (!typing_.paramsOf(label).empty()) return std::nullopt;
    takeBackPoint();
    const Instr opener = takeBackPoint();
    height_ = frames_.back().base + 1;
    frames_.pop_back();
    emitBranch(Instr::of(Op::BrIf, target).at(opener.loc));
    return opener;
  }

  void separate(const Instr& instr) {
    if (std::optional<Instr> opener = foldLoneBranch()) {
      opener->op = Op::Block;
      return open(*opener);
    }
    Frame& frame = frames_.back();
    frame.fallsThrough |= isLive_;
    isLive_ = frame.folded != Folded::ToThen;
    if (frame.folded == Folded::No) {
      outline_.labels[frame.label].hasElse = true;
      emitPoint(instr, frame.label, true);
    }
    frame.folded = Folded::No;
    height_ = frame.base + static_cast<u32>(typing_.armInputs(instr, frame.label).size());
  }

  void close(const Instr& instr) {
    if (foldLoneBranch()) return;
    const Frame frame = frames_.back();
    frames_.pop_back();
    height_ = frame.base;
    emitPoint(instr, frame.label, true);
    if (frames_.empty()) return;
    height_ += static_cast<u32>(typing_.resultsOf(frame.label).size());
    const LabelFacts& facts = outline_.labels[frame.label];
    const bool isSkipped =
        frame.folded == Folded::ToElse || (facts.kind == Op::If && !facts.hasElse);
    isLive_ |=
        frame.fallsThrough || isSkipped || (facts.kind != Op::Loop && isReached_[frame.label]);
    if (!isLive_) endless_ = frame.label;
  }

  // With the dead code after an endless block gone, the stack may not be what the arm must end
  // with.
  void sealEndlessBlock(SourceLoc loc) {
    if (endless_ == kNone) return;
    const std::span<const Type> left = typing_.resultsOf(std::exchange(endless_, kNone));
    const Frame& frame = frames_.back();
    if (height_ != frame.base + left.size() ||
        !std::ranges::equal(left, typing_.resultsOf(frame.label))) {
      emitBranch(Instr::of(Op::Unreachable).at(loc));
    }
  }

  Code& code_;
  FunctionTyping& typing_;
  std::vector<u8> isReached_;
  ControlOutline outline_;
  std::vector<Instr> out_;
  std::vector<Frame> frames_;
  u32 height_ = 0;
  u32 deadDepth_ = 0;
  u32 endless_ = kNone;  // The label of a block that was just closed and never ends.
  bool isLive_ = true;
};

}  // namespace

ControlOutline pruneUnreachable(Code& code, FunctionTyping& typing) {
  return UnreachablePruner(code, typing).run();
}

}  // namespace whittle
