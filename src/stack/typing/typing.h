// What each instruction of one function pops and pushes, branches and blocks included.

#pragma once

#include <vector>

#include "stack/code_edits.h"
#include "stack/typing/signature.h"
#include "wasm/operands.h"

namespace whittle {

// A walk calls `define` on each opening instruction that it meets, before it asks about that label.
class FunctionTyping {
 public:
  FunctionTyping(const Module& module, u32 function, const Code& code);

  void define(const Instr& opener);

  std::span<const Type> paramsOf(u32 label) const { return labels_[label].signature.params; }
  std::span<const Type> resultsOf(u32 label) const {
    const Label& entry = labels_[label];
    return entry.single == Type::Void ? entry.signature.results : std::span(&entry.single, 1);
  }
  // What a branch to the label carries.
  std::span<const Type> carriedTo(u32 label) const {
    return labels_[label].isLoop ? paramsOf(label) : resultsOf(label);
  }
  // What the stack holds at the start of the arm that `start` opens in the block of `label`.
  std::span<const Type> armInputs(const Instr& start, u32 label) const;

  // These two are for any instruction that does not end an arm. An opening instruction stands for
  // its whole block.
  [[gnu::always_inline]] Arity arityOf(const Instr& instr) const {
    const OpInfo& info = infoOf(instr.op);
    // One test for nearly all instructions, since a mispredicted branch costs more than the sums.
    const bool pops = instr.op == Op::LocalSet || instr.op == Op::LocalTee;
    const bool pushes = instr.op == Op::LocalGet || instr.op == Op::LocalTee;
    if (u32{info.hasFixedType} + pops + pushes == 0) return variableArityOf(instr);
    return {u32{info.paramCount} + pops, u32{info.result != Type::Void} + pushes};
  }
  // Bottom stands for a type that only the operands tell.
  StackSignature signatureOf(const Instr& instr) const;

 private:
  struct Label {
    Signature signature;
    Type single;
    bool isLoop = false;
  };

  Arity variableArityOf(const Instr& instr) const;
  StackSignature branchSignature(const Instr& branch) const;
  u32 targetOf(const Instr& branch) const;

  const Module& module_;
  const Code& code_;
  std::vector<Label> labels_;
};

}  // namespace whittle
