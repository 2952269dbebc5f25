// Decides by bytes which values are computed once and kept in a local, and which at each use.
//
// - A short expression without effects, whose operands are in locals anyway, is repeated at its
// uses.
//   Value numbering shares such expressions blindly. Nothing is repeated in a loop that the
//   original is not in.
// - A long constant with several uses is made once, where it dominates them all.
//
// Linear, apart from finding common dominators.

#include "lower/stages.h"
#include "ssa/users.h"
#include "wasm/binary.h"

namespace whittle {
namespace {

constexpr u32 kGetBytes = 2;
// Repeated bytes compress well, so a constant has to save this many to be shared.
constexpr int kMinConstantSaving = 16;

// What reading `count` times from a local saves over `bytes` each time. The first read may be a
// tee.
int savingOfSharing(u32 bytes, u32 count) {
  return static_cast<int>((count - 1) * bytes) - static_cast<int>(count * kGetBytes);
}

class Repeater {
 public:
  Repeater(Function& fn, const Loops& loops, UseCounts& uses)
      : fn_(fn), loops_(loops), uses_(uses), isCheap_(fn.valueCount()) {}

  void run() {
    forEachInst(fn_, [&](Value inst) {
      for (u32 i = 0; i < fn_.operands(inst).size(); ++i) {
        const Value operand = fn_.operand(inst, i);
        if (isCheap_.covers(operand) && isCheap_[operand] != 0) repeat(operand, inst, i);
      }
      isCheap_[inst] = uses_[inst] > 1 && isCheaperToRepeat(inst) ? 1 : 0;
    });
  }

 private:
  bool isCheaperToRepeat(Value inst) const {
    const Op op = fn_.op(inst);
    if (op == Op::Result || op == Op::Caught || fn_.operands(inst).size() > 2 ||
        !fn_.effects(inst).empty())
      return false;
    u32 bytes = encodedSize(fn_.instr(inst));
    for (const Value operand : fn_.operands(inst)) {
      const bool isInLocal =
          fn_.op(operand) == Op::Param || (uses_[operand] > 1 && isCheap_[operand] == 0);
      if (fn_.blockOf(operand) && !isInLocal) return false;
      // A block's parameter might then outlive its next value, and cost a copy.
      if (fn_.op(operand) == Op::Param && fn_.blockOf(operand) != Function::entry()) return false;
      bytes += isInLocal ? kGetBytes : encodedSize(fn_.instr(operand));
    }
    return savingOfSharing(bytes, uses_[inst]) <= 0;
  }

  void repeat(Value value, Value user, u32 index) {
    const Loop loop = loops_.loopOf(fn_.blockOf(user));
    if (uses_[value] == 1 || (loop && !loops_.contains(loop, fn_.blockOf(value)))) return;
    // The first use in the original's own block keeps it.
    if (fn_.blockOf(user) == fn_.blockOf(value) && std::exchange(isCheap_[value], 2) == 1) return;
    const Value copy = fn_.create(fn_.instr(value), fn_.type(value), fn_.operands(value));
    fn_.insertBefore(user, copy);
    fn_.setOperand(user, index, copy);
    uses_.resize(fn_.valueCount(), 1);
    --uses_[value];
    for (const Value operand : fn_.operands(copy)) ++uses_[operand];
  }

  Function& fn_;
  const Loops& loops_;
  UseCounts& uses_;
  IdMap<Value, u8> isCheap_;
};

}  // namespace

void repeatCheapValues(Function& fn, const Loops& loops, UseCounts& uses) {
  Repeater(fn, loops, uses).run();
}

void shareLongConstants(Function& fn, const Dominators& dominators, UseCounts& uses) {
  struct Sharing {
    Value first;  // The instruction that the constant goes before.
    Value made;
    u32 count = 0;
  };
  IdMap<Value, Sharing> sharings;
  const auto forEachCandidate = [&](auto visit) {
    forEachInst(fn, [&](Value inst) {
      for (u32 i = 0; i < fn.operands(inst).size(); ++i) {
        const Value constant = fn.operand(inst, i);
        if (fn.blockOf(constant) || uses[constant] < 2) continue;
        if (savingOfSharing(encodedSize(fn.instr(constant)), uses[constant]) >= kMinConstantSaving)
          visit(inst, i, constant);
      }
    });
  };
  forEachCandidate([&](Value inst, u32, Value constant) {
    sharings.resize(fn.valueCount());
    Sharing& sharing = sharings[constant];
    if (++sharing.count == 1) sharing.first = inst;
    Block common = dominators.common(fn.blockOf(sharing.first), fn.blockOf(inst));
    while (fn.isPad(common)) common = dominators.parent(common);
    if (common != fn.blockOf(sharing.first)) sharing.first = fn.terminator(common);
  });
  if (sharings.size() == 0) return;
  forEachCandidate([&](Value inst, u32 index, Value constant) {
    Sharing& sharing = sharings[constant];
    if (sharing.count < 2) return;
    if (!sharing.made) {
      sharing.made = fn.create(fn.instr(constant).at(fn.loc(inst)), fn.type(constant));
      fn.insertBefore(sharing.first, sharing.made);
      uses.resize(fn.valueCount(), sharing.count);
    }
    fn.setOperand(inst, index, sharing.made);
  });
}

}  // namespace whittle
