#include "ssa/emitter.h"

#include <bit>

namespace whittle {
namespace {

Instr naturalAccess(Op op, u32 offset) {
  Instr instr = Instr::of(op, offset);
  instr.alignment = std::countr_zero(infoOf(op).accessBytes);
  return instr;
}

}  // namespace

Value Emitter::emit(Instr instr, Values operands) {
  const Type first = operands.empty() ? Type() : fn_->type(operands[0]);
  return emitTyped(instr, resultTypeOf(fn_->module(), instr, first), operands);
}

Value Emitter::emitTyped(Instr instr, Type type, Values operands) {
  const Value value = fn_->create(instr.at(loc_), type, operands);
  if (before_) {
    fn_->insertBefore(before_, value);
  } else {
    fn_->append(block_, value);
  }
  return value;
}

Value Emitter::load(Op op, Value address, u32 offset) {
  return emit(naturalAccess(op, offset), {&address, 1});
}

Value Emitter::store(Op op, Value address, Value value, u32 offset) {
  return emit(naturalAccess(op, offset), std::array{address, value});
}

Value Emitter::select(Type type, Value ifTrue, Value ifFalse, Value condition) {
  const Instr instr =
      type.isReference() ? Instr::of(Op::SelectTyped, type.bits()) : Instr::of(Op::Select);
  return emitTyped(instr, type, std::array{ifTrue, ifFalse, condition});
}

void Emitter::jump(Block target, Values arguments) {
  emitTyped(Instr::of(Op::Br), Type::Void);
  fn_->addEdge(block_, target, arguments);
}

void Emitter::branch(Value condition, Block ifTrue, Block ifFalse, Values trueArguments,
                     Values falseArguments) {
  emitTyped(Instr::of(Op::BrIf), Type::Void, {&condition, 1});
  fn_->addEdge(block_, ifTrue, trueArguments);
  fn_->addEdge(block_, ifFalse, falseArguments);
}

}  // namespace whittle
