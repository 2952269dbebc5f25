// Small operations on stack code that many passes need.

#pragma once

#include "wasm/module.h"

namespace whittle {

constexpr bool opensBlock(Op op) {
  return op == Op::Block || op == Op::Loop || op == Op::If || op == Op::Try || op == Op::TryTable;
}
// Ends one arm of a block and begins the next.
constexpr bool separatesArms(Op op) {
  return op == Op::Else || op == Op::Catch || op == Op::CatchAll;
}
constexpr bool closesBlock(Op op) { return op == Op::End || op == Op::Delegate; }
constexpr bool endsArm(Op op) { return separatesArms(op) || closesBlock(op); }
// Opens a block, ends an arm, names a label or never falls through.
inline bool isControl(Op op) {
  const OpInfo& info = infoOf(op);
  return info.isPolymorphic || info.effects.hasAny(Effect::Branches);
}
constexpr bool accessesLocal(Op op) {
  return op == Op::LocalGet || op == Op::LocalSet || op == Op::LocalTee;
}

// One more than the local that the instruction accesses, or 0. With a table indexed by this, a loop
// over all instructions needs no branch, which would mispredict at every other one.
constexpr u32 localSlotOf(const Instr& instr) {
  return (instr.a + 1) & -u32{accessesLocal(instr.op)};
}

// Calls `visit(label)` for each label that the instruction names, but not the one it defines.
template <typename AnyCode, typename AnyInstr, typename Visit>
void forEachLabel(AnyCode& code, AnyInstr& instr, Visit visit) {
  switch (infoOf(instr.op).immediate) {
    case Immediate::Label:
    case Immediate::CastBranch: visit(instr.a); break;
    case Immediate::LabelTable:
      for (auto& label : code.labelTable(instr)) visit(label);
      break;
    case Immediate::TryTable:
      for (u32 i = 0; i < code.catchCount(instr); ++i) visit(code.pool[instr.a + 4 + 3 * i]);
      break;
    default: break;
  }
}

// The instruction's entry in the pool; empty if it has none.
std::span<const u32> pooledWords(const Code& code, const Instr& instr);

// Compacts the code, keeping its order. Linear.
void removeNops(Code& code);

// Numbers the labels and lays out the pool in the order of the code, so that bodies that would be
// written alike are equal field by field.
void normalizeLabels(Code& code);

}  // namespace whittle
