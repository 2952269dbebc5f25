// When each effect last happened in the code so far, so that asking whether an expression can move
// from its place to the current end takes no look at the code in between.

#pragma once

#include <array>
#include <bit>
#include <vector>

#include "stack/code_edits.h"

namespace whittle {

// Positions count from 1. Whatever lies earlier in the code counts as having happened, whether or not
// it is on the path to here.
class EffectHistory {
 public:
  EffectHistory(const Module& module, size_t localCount) : module_(module), locals_(localCount) {}

  void record(const Instr& instr, u32 position) {
    if (instr.op == Op::LocalGet) {
      locals_[instr.a].read = position;
    } else if (accessesLocal(instr.op)) {
      locals_[instr.a].written = position;
      if (openTries_ > 0) note(Effect::WritesLocal, position);
    } else if (!infoOf(instr.op).effects.empty() && instr.op != Op::Block && instr.op != Op::End) {
      const Effects effects = module_.effectsOf(instr);
      note(effects, position);
      if (effects.hasAny(Effect::Branches) || (openTries_ > 0 && effects.hasAny(Effect::Throws))) {
        jumped_ = position;
      }
    }
  }

  // Outside a try, no code of this function sees its locals after a throw.
  void enterTry() { ++openTries_; }
  void leaveTry() { --openTries_; }

  u32 lastWriteOf(u32 local) const { return locals_[local].written; }

  // Whether a write of `local` at `from` could as well happen now.
  bool canDelayWrite(u32 local, u32 from) const {
    return locals_[local].read <= from && locals_[local].written <= from && jumped_ <= from;
  }

  // Whether `instr`, which is not a control instruction, can move from before `from` to here.
  bool canDelay(const Instr& instr, u32 from) const {
    if (instr.op == Op::LocalGet) return locals_[instr.a].written <= from;
    if (accessesLocal(instr.op)) return canDelayWrite(instr.a, from);
    for (u32 bits = conflictsOf(module_.effectsOf(instr)).bits(); bits != 0; bits &= bits - 1) {
      if (happened_[std::countr_zero(bits)] > from) return false;
    }
    return true;
  }

 private:
  struct LocalAccess {
    u32 read = 0;
    u32 written = 0;
  };

  void note(Effects effects, u32 position) {
    for (u32 bits = effects.bits(); bits != 0; bits &= bits - 1) {
      happened_[std::countr_zero(bits)] = position;
    }
  }

  const Module& module_;
  std::vector<LocalAccess> locals_;
  std::array<u32, static_cast<size_t>(Effect::Branches) + 1> happened_{};
  u32 jumped_ = 0;  // The latest point from which control may go elsewhere in the function.
  u32 openTries_ = 0;
};

}  // namespace whittle
