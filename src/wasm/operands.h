// The types that an instruction pops and pushes.

#pragma once

#include "wasm/module.h"

namespace whittle {

struct Arity {
  u32 pops, pushes;
};

// For any instruction that neither opens or closes a block nor names a label. A tail call and `throw`
// push nothing, and `return` is not covered.
Arity arityOf(const Module& module, const Instr& instr);

// The signature of what a call of any kind, tail calls included, invokes.
Signature calleeSignature(const Module& module, const Instr& call);

// The type of the lone result of such an instruction, or Void, for all but local.get and local.tee.
// `first` is the type of its first operand, on which select, ref.as_non_null and the extern
// conversions depend.
Type resultTypeOf(const Module& module, const Instr& instr, Type first);

// The instruction that pushes the default value of a defaultable type.
Instr zeroOf(Type type);

constexpr bool isTailCall(Op op) {
  return op == Op::ReturnCall || op == Op::ReturnCallIndirect || op == Op::ReturnCallRef;
}
constexpr bool isDirectCall(Op op) { return op == Op::Call || op == Op::ReturnCall; }
constexpr bool isCall(Op op) {
  return op == Op::Call || op == Op::CallIndirect || op == Op::CallRef || isTailCall(op);
}
constexpr bool isConstant(Op op) {
  return op == Op::I32Const || op == Op::I64Const || op == Op::F32Const || op == Op::F64Const ||
         op == Op::V128Const || op == Op::RefNull;
}

}  // namespace whittle
