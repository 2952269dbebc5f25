// Passes values on the stack instead of through locals. At each local.get it looks at the set that
// last wrote the local, and tries these in order:
//
//   A set x  S  get x         =>  A tee x  S           S leaves the stack as it found it
//   A set x  B  get x  add    =>  A tee x  B  add      or any operator that can swap its operands
//   A set x  ...  get x       =>  ...  A tee x         A conflicts with no effect in between
//
// The tee goes too if this was the local's only get. A moves only to a place that it dominates,
// never into a loop, and past a branch only if it has no effect and no tee remains.
//
// When every exit of a block, loop or if sets the same local, the value becomes its result:
//
//   block  A set x br 0  ...  B set x  end   =>  block (result t)  A br 0  ...  B  end  set x
//
// A br_if keeps a tee and gains a drop, since the code after it may read the local. A block that
// has parameters or results, or that a br_table, a cast or a handler names, is left alone.
//
// The code is rewritten as it is copied, so each rewrite sees the results of those before it.
// Linear.

#include <utility>

#include "stack/passes.h"
#include "stack/typing/typing.h"
#include "stack/values/block_exits.h"
#include "stack/values/effect_history.h"
#include "wasm/comparisons.h"

namespace whittle {
namespace {

// An expression can be examined and moved once for each set that it passes through.
constexpr u32 kMaxSunkInstrs = 96;

class LocalSimplifier {
 public:
  LocalSimplifier(Code& code, const StackContext& context)
      : code_(code),
        typing_(context.module, context.function, code),
        history_(context.module, code.locals.size()),
        exits_(code.labelCount),
        locals_(code.locals.size()),
        isLoop_(code.labelCount) {}

  void run() {
    if (!countGets()) return;
    out_.reserve(code_.instrs.size() + code_.instrs.size() / 4 + 1);
    out_.emplace_back();  // Position 0 is "never".
    frames_.push_back({});
    exits_.exclude(kBodyLabel);
    for (next_ = 0; next_ < code_.instrs.size();) visit(code_.instrs[next_++]);
    code_.instrs.swap(out_);
    removeNops(code_);
  }

 private:
  // Positions are in the output.
  struct StackValue {
    // The code from here on computes the value and leaves nothing else; kNone if no such place is
    // known.
    u32 start;
    u32 pushedAt;
  };
  struct Local {
    u32 gets = 0;
    // Of its latest set:
    u32 valueStart = kNone;
    u32 depth = 0;
    bool canWait = false;  // It is in waiting_.
  };
  struct Frame {
    u32 label = kBodyLabel;
    u32 opener = 0;
    u32 armStart = 0;
    u32 loopStart = 0;  // The opener of the innermost loop.
    size_t base = 0;
    bool isDead = false;
    bool hasElse = false;
  };
  struct WaitingSet {
    u32 position;
    u32 local;
  };

  u32 here() const { return static_cast<u32>(out_.size()); }
  const Instr& upcoming() const { return code_.instrs[next_]; }

  // Returns whether there is any set.
  bool countGets() {
    bool hasSet = false;
    std::vector<u32> gets(locals_.size() + 1);
    for (const Instr& instr : code_.instrs) {
      gets[localSlotOf(instr)] += instr.op == Op::LocalGet;
      hasSet |= instr.op == Op::LocalSet;
    }
    for (u32 local = 0; local < locals_.size(); ++local) locals_[local].gets = gets[local + 1];
    return hasSet;
  }

  [[gnu::always_inline]] void visit(const Instr& instr) {
    if (instr.op == Op::LocalGet) {
      if (replaceGet(instr.a)) return;
    } else if (instr.op == Op::LocalSet) {
      return emitSet(instr);
    } else if (isControl(instr.op)) {
      return visitControl(instr);
    }
    if (instr.op != Op::Nop) emitPlain(instr);
  }

  void visitControl(const Instr& instr) {
    if (opensBlock(instr.op)) return open(instr);
    if (endsArm(instr.op)) return endArm(instr);
    emitBranch(instr);
  }

  [[gnu::always_inline]] void emit(const Instr& instr) {
    history_.record(instr, here());
    out_.push_back(instr);
  }

  // Returns where the computation of the popped values starts.
  [[gnu::always_inline]] u32 pop(size_t count) {
    if (count == 0) return here();
    const Frame& frame = frames_.back();
    if (count > stack_.size() - frame.base) {
      clearArm();
      return kNone;
    }
    const StackValue deepest = stack_[stack_.size() - count];
    stack_.resize(stack_.size() - count);
    forgetSetsAfter(deepest.pushedAt);
    return deepest.start;
  }

  void pushOpaque(size_t count) { stack_.insert(stack_.end(), count, {kNone, here() - 1}); }

  void forgetSetsAfter(u32 position) {
    for (; !waiting_.empty() && waiting_.back().position > position; waiting_.pop_back()) {
      const WaitingSet& set = waiting_.back();
      if (history_.lastWriteOf(set.local) == set.position) locals_[set.local].canWait = false;
    }
  }

  void clearArm() {
    stack_.resize(frames_.back().base);
    forgetSetsAfter(frames_.back().armStart);
  }

  [[gnu::always_inline]] void emitPlain(const Instr& instr) {
    const Arity arity = typing_.arityOf(instr);
    const u32 start = pop(arity.pops);
    emit(instr);
    if (arity.pushes == 1) {
      stack_.push_back({start, here() - 1});
    } else if (arity.pushes > 1) {
      pushOpaque(arity.pushes);
    }
  }

  void emitSet(const Instr& set) {
    Local& local = locals_[set.a];
    local.valueStart = pop(1);
    local.depth = static_cast<u32>(frames_.size() - 1);
    local.canWait = true;
    waiting_.push_back({here(), set.a});
    emit(set);
  }

  bool replaceGet(u32 index) {
    const u32 set = history_.lastWriteOf(index);
    if (out_[set].op != Op::LocalSet) return false;
    Local& local = locals_[index];
    if (local.depth >= frames_.size() || frames_[local.depth].armStart > set) return false;
    if (!leaveOnStack(local, set) && !sink(local, set)) return false;
    --local.gets;
    return true;
  }

  bool isAboveSet(size_t fromTop, u32 set) const {
    return stack_.size() > fromTop && stack_[stack_.size() - 1 - fromTop].pushedAt > set;
  }

  bool leaveOnStack(const Local& local, u32 set) {
    if (!local.canWait || local.depth + 1 != frames_.size() || isAboveSet(1, set)) return false;
    const bool isBuried = isAboveSet(0, set);
    if (isBuried) {
      const std::optional<Op> swapped = withOperandsSwapped(upcoming().op);
      if (!swapped) return false;
      code_.instrs[next_].op = *swapped;
    }
    out_[set].op = Op::LocalTee;
    if (local.gets == 1) out_[set] = Instr();
    stack_.insert(stack_.end() - isBuried, {local.valueStart, set});
    return true;
  }

  bool sink(const Local& local, u32 set) {
    const u32 start = local.valueStart;
    if (start == kNone || set - start > kMaxSunkInstrs || frames_.back().loopStart > set) {
      return false;
    }
    Instr tee = out_[set];
    tee.op = Op::LocalTee;
    const bool keepsTee = local.gets > 1;
    const bool entersBlock = local.depth + 1 != frames_.size();
    if (keepsTee && !canMove(tee, set, entersBlock)) return false;
    for (u32 i = start; i < set; ++i) {
      if (!canMove(out_[i], set, entersBlock)) return false;
    }
    const u32 newStart = here();
    for (u32 i = start; i < set; ++i) {
      if (out_[i].op != Op::Nop) emit(std::exchange(out_[i], Instr()));
    }
    out_[set] = Instr();
    if (keepsTee) emit(tee);
    stack_.push_back({newStart, here() - 1});
    return true;
  }

  bool canMove(const Instr& instr, u32 from, bool entersBlock) const {
    if (isControl(instr.op) || instr.op == Op::LocalSet) return false;
    // A local without a default counts as set only until the end of the block that sets it.
    if (entersBlock && instr.op == Op::LocalTee && !code_.locals[instr.a].isDefaultable()) {
      return false;
    }
    return history_.canDelay(instr, from);
  }

  void emitBranch(const Instr& instr) {
    const Arity arity = typing_.arityOf(instr);
    const bool isExit = (instr.op == Op::Br || instr.op == Op::BrIf) && !isLoop_[instr.a];
    pop(arity.pops);
    if (isExit) {
      addExit(instr.a, instr.op == Op::BrIf ? here() + 1 : kNone);
    } else {
      excludeTargets(instr);
    }
    emit(instr);
    pushOpaque(arity.pushes);
    if (isExit && instr.op == Op::BrIf && !exits_.isExcluded(instr.a)) out_.emplace_back();
    if (infoOf(instr.op).isPolymorphic) {
      clearArm();
      frames_.back().isDead = true;
    }
  }

  void excludeTargets(const Instr& instr) {
    forEachLabel(code_, instr, [&](u32 label) {
      if (!isLoop_[label]) exits_.exclude(label);
    });
  }

  // An exit takes the latest set of its arm whose value could still be on top of the stack.
  void addExit(u32 label, u32 spare) {
    if (exits_.isExcluded(label)) return;
    while (!waiting_.empty() && !isCurrent(waiting_.back())) waiting_.pop_back();
    if (waiting_.empty()) return exits_.exclude(label);
    const auto [set, local] = waiting_.back();
    if (set < frames_.back().armStart || isAboveSet(0, set) ||
        !code_.locals[local].isDefaultable()) {
      return exits_.exclude(label);
    }
    exits_.add(label, local, {set, spare, spare == kNone && history_.canDelayWrite(local, set)});
  }

  bool isCurrent(const WaitingSet& set) const {
    return out_[set.position].op == Op::LocalSet && history_.lastWriteOf(set.local) == set.position;
  }

  void open(const Instr& opener) {
    typing_.define(opener);
    excludeTargets(opener);
    pop(typing_.arityOf(opener).pops);
    const bool isTry = opener.op == Op::Try || opener.op == Op::TryTable;
    if (isTry || code_.blockType(opener).bits() != BlockType().bits()) exits_.exclude(opener.b);
    isLoop_[opener.b] = opener.op == Op::Loop;
    frames_.push_back({.label = opener.b,
                       .opener = here(),
                       .armStart = here(),
                       .loopStart = opener.op == Op::Loop ? here() : frames_.back().loopStart,
                       .base = stack_.size()});
    emit(opener);
    if (isTry) history_.enterTry();
    pushOpaque(typing_.paramsOf(opener.b).size());
  }

  void endArm(const Instr& instr) {
    Frame& frame = frames_.back();
    if (!frame.isDead) addExit(frame.label, kNone);
    clearArm();
    excludeTargets(instr);
    emit(instr);
    if (closesBlock(instr.op)) return close();
    frame.armStart = here() - 1;
    frame.isDead = false;
    frame.hasElse = true;
    pushOpaque(typing_.armInputs(instr, frame.label).size());
  }

  void close() {
    const Frame frame = frames_.back();
    frames_.pop_back();
    if (frames_.empty()) return;
    const Op kind = out_[frame.opener].op;
    if (kind == Op::Try || kind == Op::TryTable) history_.leaveTry();
    pushOpaque(typing_.resultsOf(frame.label).size());
    if (kind != Op::If || frame.hasElse) tryResult(frame);
  }

  void tryResult(const Frame& frame) {
    const u32 local = exits_.localOf(frame.label);
    if (local == kNone) return;
    const bool isGetNext = upcoming().op == Op::LocalGet && upcoming().a == local;
    const bool isLocalRead = locals_[local].gets > (isGetNext ? 1 : 0);
    const std::optional<int> saving = exits_.saving(frame.label, out_, isLocalRead);
    // The new set costs two bytes, unless it merges with a get, or in turn with an enclosing exit.
    const int cost = isGetNext ? (isLocalRead ? 0 : -2) : 2 - endsArm(upcoming().op);
    if (!saving || *saving <= cost) return;
    exits_.rewrite(frame.label, out_, isLocalRead);
    out_[frame.opener].a = BlockType(code_.locals[local]).bits();
    pushOpaque(1);
    emitSet(Instr::of(Op::LocalSet, local).at(out_.back().loc));
  }

  Code& code_;
  FunctionTyping typing_;
  EffectHistory history_;
  BlockExits exits_;
  std::vector<Local> locals_;
  std::vector<u8> isLoop_;
  std::vector<Instr> out_;
  std::vector<Frame> frames_;
  std::vector<StackValue> stack_;
  // The sets whose values could have stayed on the stack until now, since nothing that was below
  // them has been popped. In the order of the code.
  std::vector<WaitingSet> waiting_;
  size_t next_ = 0;
};

}  // namespace

void simplifyLocals(Code& code, const StackContext& context) {
  LocalSimplifier(code, context).run();
}

}  // namespace whittle
