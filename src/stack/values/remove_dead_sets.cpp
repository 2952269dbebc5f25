// Removes the writes to locals that no read can see: a set becomes a drop, and a tee goes.
//
// Liveness is found in two backward walks. The first learns what each loop reads before writing it;
// the second takes that, and the same for each enclosing loop, as live at the loop's back edges.
// What a handler reads is live at everything in its `try` that may throw.
//
// Validation wants a local without a default set on its own terms, so its writes go only if it has
// no get at all. So do those of the locals past the budget. Linear.

#include <algorithm>
#include <ranges>

#include "stack/code_edits.h"
#include "stack/passes.h"

namespace whittle {
namespace {

// Each label has sets of this many locals at most.
constexpr size_t kMaxLiveLocals = 1024;

class DeadSetRemover {
 public:
  DeadSetRemover(Code& code, const StackContext& context)
      : code_(code), context_(context), bits_(code.locals.size() + 1) {}

  void run() {
    survey();
    assignBits();
    sets_.resize((2 * size_t{code_.labelCount} + 1) * words_);
    live_ = setAt(2 * size_t{code_.labelCount});
    if (!loops_.empty()) {
      walk(false);
      for (const auto [loop, enclosing] : loops_) {
        if (enclosing != kNone) unite(targetOf(loop), targetOf(enclosing));
      }
    }
    walk(true);
    if (removedTee_) removeNops(code_);
  }

 private:
  // The first bits are not tracked: one is never live, and one always.
  static constexpr u32 kUnread = 0;
  static constexpr u32 kAlwaysLive = 1;

  struct Loop {
    u32 label;
    u32 enclosing;
  };
  struct Frame {
    const Instr* opener;
    u32 handler;  // The label whose second set is what a throw from here makes live, or kNone.
    bool hasArm = false;
  };

  u64* setAt(size_t index) { return sets_.data() + index * words_; }
  // What is live where a branch to the label goes.
  u64* targetOf(u32 label) { return setAt(2 * size_t{label}); }
  // What is live at the start of the block's later arms, or in its handlers.
  u64* laterArmsOf(u32 label) { return setAt(2 * size_t{label} + 1); }
  void copy(u64* to, const u64* from) const {
    for (size_t i = 0; i < words_; ++i) to[i] = from[i];
  }
  void unite(u64* to, const u64* from) const {
    for (size_t i = 0; i < words_; ++i) to[i] |= from[i];
  }
  void clear(u64* set) const { std::fill_n(set, words_, 0); }

  void assignBits() {
    u32 count = kAlwaysLive + 1;
    for (u32 local = 0; local < code_.locals.size(); ++local) {
      const bool isTracked = count < kMaxLiveLocals && code_.locals[local].isDefaultable();
      if (bits_[local + 1] != kUnread) bits_[local + 1] = isTracked ? count++ : kAlwaysLive;
    }
    if (count == kMaxLiveLocals) context_.notes.overBudget("liveness of locals on stack code");
    bits_.front() = kAlwaysLive;
    words_ = (count + 63) / 64;
  }

  // Marks the locals that are read, and pairs each `end` with its opener and each loop with the one
  // around it.
  void survey() {
    std::vector<std::pair<const Instr*, u32>> open{{nullptr, kNone}};
    for (const Instr& instr : code_.instrs) {
      bits_[localSlotOf(instr)] |= instr.op == Op::LocalGet;
      if (!isControl(instr.op)) continue;
      if (opensBlock(instr.op)) {
        if (instr.op == Op::Loop && loops_.empty()) firstLoop_ = &instr - code_.instrs.data();
        const u32 loop = open.back().second;
        if (instr.op == Op::Loop) loops_.push_back({instr.b, loop});
        open.emplace_back(&instr, instr.op == Op::Loop ? instr.b : loop);
      } else if (closesBlock(instr.op)) {
        openers_.push_back(open.back().first);
        open.pop_back();
      }
    }
  }

  void walk(bool removes) {
    clear(live_);
    frames_.assign(1, {nullptr, kNone});
    size_t nextOpener = openers_.size() - 1;
    bool isInTry = false;
    const std::span<Instr> instrs = std::span(code_.instrs).subspan(removes ? 0 : firstLoop_);
    for (Instr& instr : instrs.first(instrs.size() - 1) | std::views::reverse) {
      if (!visitAccess(instr) && removes) {
        remove(instr);
      } else if (isControl(instr.op) || isInTry) {
        closesBlock(instr.op) ? enterFromEnd(*openers_[--nextOpener]) : visitOther(instr);
        isInTry = frames_.back().handler != kNone;
      }
    }
  }

  // Returns whether the instruction, which may be any, is needed.
  bool visitAccess(const Instr& instr) {
    const u32 index = bits_[localSlotOf(instr)];
    u64& word = live_[index / 64];
    const u64 bit = u64{1} << (index % 64);
    const u64 read = u64{instr.op == Op::LocalGet} << (index % 64);
    const bool isNeeded = ((word | read | u64{index == kAlwaysLive} << kAlwaysLive) & bit) != 0;
    word = (word & ~bit) | read;
    return isNeeded;
  }

  void remove(Instr& write) {
    removedTee_ |= write.op == Op::LocalTee;
    write = Instr::of(write.op == Op::LocalTee ? Op::Nop : Op::Drop).at(write.loc);
  }

  void enterFromEnd(const Instr& opener) {
    const u32 label = opener.b;
    Frame frame{&opener, frames_.back().handler};
    if (opener.op != Op::Loop) copy(targetOf(label), live_);
    if (opener.op == Op::Try || opener.op == Op::TryTable) {
      clear(laterArmsOf(label));
      if (frame.handler != kNone) copy(laterArmsOf(label), laterArmsOf(frame.handler));
      forEachLabel(code_, opener, [&](u32 target) { unite(laterArmsOf(label), targetOf(target)); });
      frame.handler = label;
    }
    frames_.push_back(frame);
  }

  void visitOther(const Instr& instr) {
    Frame& frame = frames_.back();
    if (separatesArms(instr.op)) {
      const u32 label = frame.opener->b;
      if (instr.op == Op::Else) clear(laterArmsOf(label));
      unite(laterArmsOf(label), live_);
      copy(live_, targetOf(label));
      frame.hasArm = true;
    } else if (opensBlock(instr.op)) {
      if (instr.op == Op::If) unite(live_, frame.hasArm ? laterArmsOf(instr.b) : targetOf(instr.b));
      if (instr.op == Op::Loop) copy(targetOf(instr.b), live_);
      frames_.pop_back();
    } else {
      if (infoOf(instr.op).isPolymorphic) clear(live_);
      if (instr.op != Op::Rethrow) {
        forEachLabel(code_, instr, [&](u32 label) { unite(live_, targetOf(label)); });
      }
      if (frame.handler != kNone && context_.module.effectsOf(instr).hasAny(Effect::Throws)) {
        unite(live_, laterArmsOf(frame.handler));
      }
    }
  }

  Code& code_;
  const StackContext& context_;
  std::vector<u32> bits_;              // Each local's place in the sets, by localSlotOf.
  std::vector<Loop> loops_;            // Outermost first.
  std::vector<const Instr*> openers_;  // In the order of their ends.
  std::vector<Frame> frames_;
  std::vector<u64> sets_;
  u64* live_ = nullptr;
  size_t words_ = 0;
  size_t firstLoop_ = 0;  // Its position, where the first walk can stop.
  bool removedTee_ = false;
};

}  // namespace

void removeDeadSets(Code& code, const StackContext& context) {
  if (!code.locals.empty()) DeadSetRemover(code, context).run();
}

}  // namespace whittle
