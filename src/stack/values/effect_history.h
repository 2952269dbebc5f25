// When each effect last happened in the code so far, so that asking whether an expression can move
// from its place to the current end takes no look at the code in between.

#pragma once

#include <array>
#include <bit>
#include <vector>

#include "stack/code_edits.h"

namespace whittle {

// Positions count from 1. Whatever lies earlier in the code counts as having happened, whether or
// not it is on the path to here.
class EffectHistory {
 public:
  EffectHistory(const Module& module, size_t localCount)
      : module_(module), locals_(localCount + 1) {}

  [[gnu::always_inline]] void record(const Instr& instr, u32 position) {
    locals_[localSlotOf(instr)][instr.op == Op::LocalGet ? kRead : kWritten] = position;
    const Effects ignored =
        openTries_ > 0 ? Effects(Effect::ReadsLocal) : Effect::ReadsLocal | Effect::WritesLocal;
    if (!(infoOf(instr.op).effects - ignored).empty()) recordEffects(instr, position);
  }

  // Outside a try, no code of this function sees its locals after a throw.
  void enterTry() { ++openTries_; }
  void leaveTry() { --openTries_; }

  u32 lastWriteOf(u32 local) const { return locals_[local + 1][kWritten]; }

  // Whether a write of `local` at `from` could as well happen now.
  bool canDelayWrite(u32 local, u32 from) const {
    return locals_[local + 1][kRead] <= from && locals_[local + 1][kWritten] <= from &&
           jumped_ <= from;
  }

  // Whether `instr`, which is not a control instruction, can move from before `from` to here.
  bool canDelay(const Instr& instr, u32 from) const {
    if (instr.op == Op::LocalGet) return lastWriteOf(instr.a) <= from;
    if (accessesLocal(instr.op)) return canDelayWrite(instr.a, from);
    const Effects conflicts = conflictsOf(module_.effectsOf(instr));
    if (calledUnknown_ > from && conflicts.hasAny(kAnyCall)) return false;
    for (u32 bits = conflicts.bits(); bits != 0; bits &= bits - 1) {
      if (happened_[std::countr_zero(bits)] > from) return false;
    }
    return true;
  }

 private:
  static constexpr size_t kWritten = 0;
  static constexpr size_t kRead = 1;

  void recordEffects(const Instr& instr, u32 position) {
    if (instr.op == Op::Block || instr.op == Op::End) return;
    const Effects effects = module_.effectsOf(instr);
    if (effects == kAnyCall) {
      calledUnknown_ = position;
    } else {
      for (u32 bits = effects.bits(); bits != 0; bits &= bits - 1) {
        happened_[std::countr_zero(bits)] = position;
      }
    }
    if (effects.hasAny(Effect::Branches) || (openTries_ > 0 && effects.hasAny(Effect::Throws))) {
      jumped_ = position;
    }
  }

  const Module& module_;
  std::vector<std::array<u32, 2>> locals_;  // By localSlotOf.
  std::array<u32, static_cast<size_t>(Effect::Branches) + 1> happened_{};
  u32 calledUnknown_ = 0;  // Stands for all of kAnyCall, which would be slow to record bit by bit.
  u32 jumped_ = 0;         // The latest point from which control may go elsewhere in the function.
  u32 openTries_ = 0;
};

}  // namespace whittle
