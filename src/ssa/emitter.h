#pragma once

#include <initializer_list>

#include "ssa/function.h"

namespace whittle {

// Adds instructions at one place, all with one source location.
class Emitter {
 public:
  // Before an instruction, with its location.
  Emitter(Function& fn, Value before) : fn_(&fn), before_(before), loc_(fn.loc(before)) {}
  // At the end of an open block.
  Emitter(Function& fn, Block block, SourceLoc loc) : fn_(&fn), block_(block), loc_(loc) {}

  // Works out the type. Not for instructions with several results.
  Value emit(Instr instr, Values operands);
  Value emit(Op op, std::initializer_list<Value> operands) { return emit(Instr::of(op), operands); }
  Value emitTyped(Instr instr, Type type, Values operands = {});

  // In memory 0, naturally aligned.
  Value load(Op op, Value address, u32 offset = 0);
  Value store(Op op, Value address, Value value, u32 offset = 0);
  Value getGlobal(u32 global) { return emit(Instr::of(Op::GlobalGet, global), {}); }
  Value setGlobal(u32 global, Value value) {
    return emit(Instr::of(Op::GlobalSet, global), {&value, 1});
  }
  Value getVariable(u32 variable) {
    return emitTyped(Instr::of(Op::LocalGet, variable), fn_->variables()[variable]);
  }
  Value setVariable(u32 variable, Value value) {
    return emitTyped(Instr::of(Op::LocalSet, variable), Type::Void, {&value, 1});
  }
  Value call(u32 function, std::initializer_list<Value> operands) {
    return emit(Instr::of(Op::Call, function), operands);
  }
  Value select(Type type, Value ifTrue, Value ifFalse, Value condition);

  // These end an open block.
  void jump(Block target, Values arguments = {});
  void branch(Value condition, Block ifTrue, Block ifFalse, Values trueArguments = {},
              Values falseArguments = {});
  void leave(Values results = {}) { emitTyped(Instr::of(Op::Return), Type::Void, results); }
  void unreachable() { emitTyped(Instr::of(Op::Unreachable), Type::Void); }

 private:
  Function* fn_;
  Value before_;
  Block block_;
  SourceLoc loc_;
};

}  // namespace whittle
