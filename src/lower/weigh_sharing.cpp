// Decides by bytes which values are computed once and kept in a local, and which at each use.
//
// - Value numbering shares expressions blindly. A short one without effects, whose operands are in
//   locals anyway, is repeated at its uses, though never in a loop that the original is not in.
// - A long constant with several uses is made once, where it dominates them all.
//
// Linear, apart from finding common dominators.

#include "lower/stages.h"
#include "ssa/ssa.h"
#include "ssa/users.h"
#include "support/bit_set.h"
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
      : fn_(fn),
        loops_(loops),
        uses_(uses),
        isCheap_(fn.valueCount()),
        isUsedAtHome_(fn.valueCount()) {}

  void run() {
    forEachInst(fn_, [&](Value inst) {
      for (u32 i = 0; i < fn_.operands(inst).size(); ++i) {
        const Value operand = fn_.operand(inst, i);
        if (isCheap_.contains(operand.index)) repeat(operand, inst, i);
      }
      if (uses_[inst] > 1 && isCheaperToRepeat(inst)) isCheap_.insert(inst.index);
    });
  }

 private:
  bool isCheaperToRepeat(Value inst) const {
    const Op op = fn_.op(inst);
    // A call may be slow or have several results, and a Result cannot leave its source.
    if (isCall(op) || op == Op::Result || fn_.type(inst) == Type::Void) return false;
    if (!fn_.effects(inst).empty()) return false;
    if (fn_.module().functions[fn_.index()].keepsSpeed && !isCheapToSpeculate(fn_, inst))
      return false;
    u32 bytes = encodedSize(fn_.instr(inst));
    for (const Value operand : fn_.operands(inst)) {
      const bool isConstant = !fn_.blockOf(operand);
      if (!isConstant && !isFreeToRead(operand)) return false;
      bytes += isConstant ? encodedSize(fn_.instr(operand)) : kGetBytes;
    }
    return savingOfSharing(bytes, uses_[inst]) <= 0;
  }

  // A block's parameter might outlive its next value if it were read later, and cost a copy.
  bool isFreeToRead(Value value) const {
    if (fn_.op(value) == Op::Param) return fn_.blockOf(value) == Function::entry();
    return uses_[value] > 1 && !isCheap_.contains(value.index);
  }

  void repeat(Value value, Value user, u32 index) {
    const Block home = fn_.blockOf(value);
    const Loop loop = loops_.loopOf(fn_.blockOf(user));
    if (uses_[value] == 1 || (loop && !loops_.contains(loop, home))) return;
    // The first use in its own block keeps the original.
    if (fn_.blockOf(user) == home && isUsedAtHome_.insert(value.index)) return;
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
  BitSet isCheap_, isUsedAtHome_;
};

void shareConstant(Function& fn, const Dominators& dominators, std::span<const Use> all) {
  const Value constant = fn.operand(all[0].user, all[0].index);
  Value position = all[0].user;
  for (const Use use : all) {
    Block common = dominators.common(fn.blockOf(position), fn.blockOf(use.user));
    while (fn.isPad(common)) common = dominators.parent(common);
    if (common != fn.blockOf(position)) position = fn.terminator(common);
  }
  const Value shared = fn.create(fn.instr(constant).at(fn.loc(position)), fn.type(constant));
  fn.insertBefore(position, shared);
  for (const Use use : all) fn.setOperand(use.user, use.index, shared);
}

}  // namespace

void repeatCheapValues(Function& fn, const Loops& loops, UseCounts& uses) {
  Repeater(fn, loops, uses).run();
}

void shareLongConstants(Function& fn, const Dominators& dominators, UseCounts& uses) {
  const auto isWorthSharing = [&](Value constant, u32 count) {
    return savingOfSharing(encodedSize(fn.instr(constant)), count) >= kMinConstantSaving;
  };
  // For each value, its number among the constants that may be worth it.
  IdMap<Value, u32> numbers(fn.valueCount(), kNone);
  u32 count = 0;
  for (Value value(0); value.index < fn.valueCount(); ++value.index) {
    if (uses[value] > 1 && fn.isConstant(value) && isWorthSharing(value, uses[value]))
      numbers[value] = count++;
  }
  if (count == 0) return;
  // The arguments on edges are left to hoistCopies.
  const Grouped<Use> groups(count, [&](auto add) {
    forEachInst(fn, [&](Value inst) {
      u32 index = 0;
      for (const Value operand : fn.operands(inst)) {
        if (numbers[operand] != kNone) add(numbers[operand], Use{inst, index});
        ++index;
      }
    });
  });
  for (u32 number = 0; number < count; ++number) {
    const std::span<const Use> group = groups[number];
    const u32 size = static_cast<u32>(group.size());
    if (size < 2 || !isWorthSharing(fn.operand(group[0].user, group[0].index), size)) continue;
    shareConstant(fn, dominators, group);
    uses.resize(fn.valueCount(), size);
  }
}

}  // namespace whittle
