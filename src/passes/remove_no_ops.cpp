// Replaces an operation that returns an operand, or undoes the one before it, with that value:
//
//   x + 0    x * 1    x << 32    (load8_u p) & 255    wrap (extend x)    select x, x, c
//
// Float arithmetic is never a no-op, since it quiets a signalling NaN. Linear.

#include "passes/integer_ops.h"
#include "passes/no_ops.h"
#include "passes/passes.h"
#include "ssa/users.h"

namespace whittle {
namespace {

bool leavesLeftOperand(const Function& fn, Op narrow, Value left, Value right) {
  const auto constant = fn.asInteger(right);
  if (!constant) return left == right && (narrow == Op::I32And || narrow == Op::I32Or);
  switch (narrow) {
    case Op::I32Add:
    case Op::I32Sub:
    case Op::I32Or:
    case Op::I32Xor: return *constant == 0;
    case Op::I32Mul:
    case Op::I32DivS:
    case Op::I32DivU: return *constant == 1;
    case Op::I32And: return (possibleBits(fn, left) & ~*constant) == 0;
    case Op::I32Ne:
      return *constant == 0 && fn.type(left) == Type::I32 && possibleBits(fn, left) <= 1;
    case Op::I32Eq:
      return *constant == 1 && fn.type(left) == Type::I32 && possibleBits(fn, left) <= 1;
    default: return isShift(narrow) && *constant % widthOf(fn.type(left)) == 0;
  }
}

bool undoes(Op outer, Op inner) {
  switch (outer) {
    case Op::I32WrapI64: return inner == Op::I64ExtendI32S || inner == Op::I64ExtendI32U;
    case Op::I32ReinterpretF32: return inner == Op::F32ReinterpretI32;
    case Op::F32ReinterpretI32: return inner == Op::I32ReinterpretF32;
    case Op::I64ReinterpretF64: return inner == Op::F64ReinterpretI64;
    case Op::F64ReinterpretI64: return inner == Op::I64ReinterpretF64;
    case Op::F32Neg:
    case Op::F64Neg: return inner == outer;
    case Op::I32TruncF64S:
    case Op::I32TruncSatF64S: return inner == Op::F64ConvertI32S;
    case Op::I32TruncF64U:
    case Op::I32TruncSatF64U: return inner == Op::F64ConvertI32U;
    default: return false;
  }
}

bool isSignExtended(const Function& fn, Value value, u32 bits) {
  const Op op = fn.op(value);
  if (op == Op::I32Load8S || op == Op::I32Extend8S) return true;
  if (op == Op::I32Load16S || op == Op::I32Extend16S) return bits >= 16;
  return possibleBits(fn, value) <= lowBits(bits - 1);
}

Value valueOfUnary(const Function& fn, Value value) {
  const Op op = fn.op(value);
  const Value operand = fn.operand(value, 0);
  if (undoes(op, fn.op(operand))) return fn.operand(operand, 0);
  switch (op) {
    case Op::I32Extend8S: return isSignExtended(fn, operand, 8) ? operand : Value();
    case Op::I32Extend16S: return isSignExtended(fn, operand, 16) ? operand : Value();
    case Op::F32Abs:
    case Op::F64Abs: return fn.op(operand) == op ? operand : Value();
    case Op::I64ExtendI32U: {
      if (fn.op(operand) != Op::I32WrapI64) return {};
      const Value wide = fn.operand(operand, 0);
      return possibleBits(fn, wide) <= lowBits(32) ? wide : Value();
    }
    case Op::RefAsNonNull:
    case Op::RefCast:
      return fn.module().isSubtype(fn.type(operand), fn.type(value)) ? operand : Value();
    default: return {};
  }
}

}  // namespace

Value valueOfNoOp(const Function& fn, Value value) {
  const Op op = fn.op(value);
  const Values operands = fn.operands(value);
  if (operands.size() == 1) return valueOfUnary(fn, value);
  if (op == Op::Select || op == Op::SelectTyped) {
    if (const auto condition = fn.asInteger(operands[2])) return operands[*condition != 0 ? 0 : 1];
    return operands[0] == operands[1] ? operands[0] : Value();
  }
  const Op narrow = narrowIntegerOp(op);
  if (narrow == Op::Nop) return {};
  if (leavesLeftOperand(fn, narrow, operands[0], operands[1])) return operands[0];
  const bool isMirrored = infoOf(op).isCommutative && fn.isConstant(operands[0]) &&
                          leavesLeftOperand(fn, narrow, operands[1], operands[0]);
  return isMirrored ? operands[1] : Value();
}

void removeNoOps(Function& fn, Context& /*context*/) {
  forEachInst(fn, [&](Value value) {
    if (const Value same = valueOfNoOp(fn, value)) fn.replace(value, same);
  });
}

}  // namespace whittle
