// The types that an instruction pops and pushes.

#pragma once

#include "wasm/module.h"

namespace whittle {

// What one instruction pops, in the order of pushing, and what it pushes. It points into the
// module.
class InstrType {
 public:
  InstrType() = default;
  static InstrType of(std::initializer_list<Type> params, Type result = Type::Void);
  // `last`, unless Void, is popped above the signature's parameters.
  explicit InstrType(Signature signature, Type last = Type::Void);
  // One operand for each field, or `count` of them for a lone field.
  InstrType(std::span<const Field> fields, u32 count, Type result);

  u32 paramCount() const { return leadingCount_ + trailingCount_; }
  Type param(u32 index) const {
    if (index >= leadingCount_) return trailing_[index - leadingCount_];
    if (fields_.empty()) return signature_.params[index];
    return fields_[fields_.size() == 1 ? 0 : index].type.unpacked();
  }
  // Valid while this object is.
  std::span<const Type> results() const {
    return result_ == Type::Void ? signature_.results : std::span(&result_, 1);
  }

 private:
  friend InstrType typeOf(const Module& module, const Instr& instr, std::span<const Type> locals);

  Signature signature_;
  std::span<const Field> fields_;
  u32 leadingCount_ = 0;
  u32 trailingCount_ = 0;
  std::array<Type, 5> trailing_;
  Type result_;
};

// For the instructions that arityOf covers. Bottom stands for a type that only the operands tell
// (drop, untyped select, ref.is_null, ref.as_non_null), and for a local's if `locals` is empty. The
// extern conversions are given as nullable; resultTypeOf is exact.
InstrType typeOf(const Module& module, const Instr& instr, std::span<const Type> locals = {});

struct Arity {
  u32 pops, pushes;
};

// For any instruction that neither opens or closes a block nor names a label. A tail call and
// `throw` push nothing, and `return` is not covered.
Arity arityOf(const Module& module, const Instr& instr);

// The signature of what a call of any kind, tail calls included, invokes.
Signature calleeSignature(const Module& module, const Instr& call);

// The type of the lone result of such an instruction, or Void, for all but local.get and local.tee.
// `first` is the type of its first operand, on which select, ref.as_non_null and the extern
// conversions depend. A ref.func is a plain funcref in a module without typed references.
Type resultTypeOf(const Module& module, const Instr& instr, Type first);

// The instruction that pushes the default value of a defaultable type.
Instr zeroOf(Type type);

constexpr bool isTailCall(Op op) {
  return op == Op::ReturnCall || op == Op::ReturnCallIndirect || op == Op::ReturnCallRef;
}
constexpr bool isPlainBranch(Op op) { return op == Op::Br || op == Op::BrIf || op == Op::BrTable; }
constexpr bool isDirectCall(Op op) { return op == Op::Call || op == Op::ReturnCall; }
constexpr bool isCall(Op op) {
  return op == Op::Call || op == Op::CallIndirect || op == Op::CallRef || isTailCall(op);
}
constexpr bool namesDataSegment(Op op) {
  return op == Op::MemoryInit || op == Op::DataDrop || op == Op::ArrayNewData ||
         op == Op::ArrayInitData;
}
constexpr bool isConstant(Op op) {
  return op == Op::I32Const || op == Op::I64Const || op == Op::F32Const || op == Op::F64Const ||
         op == Op::V128Const || op == Op::RefNull || op == Op::FrameMark;
}

}  // namespace whittle
