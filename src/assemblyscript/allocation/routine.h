// Writes runtime routines in SSA form, in a notation close to their source code:
//
//   code.when(size > 16, [&] { code.leave(code.call(slowPath, {size})); });

#pragma once

#include <string>

#include "ssa/emitter.h"
#include "ssa/program.h"
#include "support/function_ref.h"

namespace whittle {

class Routine;

// An i32 value or constant. Each operator emits an instruction; comparisons are unsigned.
struct Word {
  Word(u32 constant) : constant(constant) {}
  Word(Routine& routine, Value value) : routine(&routine), value(value) {}

  Routine* routine = nullptr;
  Value value;
  u32 constant = 0;
};

// C++ leaves the order of operands open, and output must not depend on the compiler. So in one
// expression, at most one operand of an operator, and one argument of a method, may emit code.
Word operator+(Word left, Word right);
Word operator-(Word left, Word right);
Word operator*(Word left, Word right);
Word operator&(Word left, Word right);
Word operator|(Word left, Word right);
Word operator>>(Word left, Word right);
Word operator==(Word left, Word right);
Word operator!=(Word left, Word right);
Word operator<(Word left, Word right);
Word operator>=(Word left, Word right);

class Routine {
 public:
  using Body = FunctionRef<void()>;

  // Writes at the start of a function. If it has code already, that runs after what is written.
  Routine(Program& program, u32 function);
  // Repairs SSA. Control must not reach the end, unless the function had code.
  void finish();

  Word param(u32 index) { return {*this, fn_.params(Function::entry())[index]}; }
  Value valueOf(Word word) { return word.value ? word.value : fn_.i32(word.constant); }
  Word emit(Op op, std::initializer_list<Word> operands, u32 immediate = 0);

  Word load(Word address, u32 offset = 0, Op op = Op::I32Load);
  void store(Word address, u32 offset, Word value, Op op = Op::I32Store);
  Word global(u32 index) { return emit(Op::GlobalGet, {}, index); }
  void setGlobal(u32 index, Word value) { emit(Op::GlobalSet, {value}, index); }
  Word call(u32 function, std::initializer_list<Word> arguments = {}) {
    return emit(Op::Call, arguments, function);
  }
  Word min(Word first, Word second) { return emit(Op::Select, {first, second, first < second}); }
  Word max(Word first, Word second) { return emit(Op::Select, {second, first, first < second}); }

  u32 variable(Word initial);
  Word get(u32 variable) { return {*this, emitter().getVariable(variable)}; }
  void set(u32 variable, Word value) { emitter().setVariable(variable, valueOf(value)); }

  void when(Word condition, Body body);
  // Runs the body until it calls leave(), or stopIf() with a true condition.
  void loop(Body body);
  void stopIf(Word condition);
  void leave();
  void leave(Word result);

 private:
  Emitter emitter() { return {fn_, block_, 0}; }

  Program& program_;
  Function& fn_;
  Block block_;  // None where control cannot reach.
  Block rest_, loopExit_;
};

// Adds a function with i32 parameters and at most one result.
u32 addRoutine(Program& program, std::string name, u32 paramCount, u32 resultCount);

}  // namespace whittle
