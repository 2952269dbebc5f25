#include "assemblyscript/allocation/routine.h"

#include "ssa/ssa.h"

namespace whittle {
namespace {

Word combineWords(Op op, Word left, Word right) {
  return (left.routine != nullptr ? left.routine : right.routine)->emit(op, {left, right});
}

}  // namespace

Word operator+(Word left, Word right) { return combineWords(Op::I32Add, left, right); }
Word operator-(Word left, Word right) { return combineWords(Op::I32Sub, left, right); }
Word operator*(Word left, Word right) { return combineWords(Op::I32Mul, left, right); }
Word operator&(Word left, Word right) { return combineWords(Op::I32And, left, right); }
Word operator|(Word left, Word right) { return combineWords(Op::I32Or, left, right); }
Word operator>>(Word left, Word right) { return combineWords(Op::I32ShrU, left, right); }
Word operator==(Word left, Word right) { return combineWords(Op::I32Eq, left, right); }
Word operator!=(Word left, Word right) { return combineWords(Op::I32Ne, left, right); }
Word operator<(Word left, Word right) { return combineWords(Op::I32LtU, left, right); }
Word operator>=(Word left, Word right) { return combineWords(Op::I32GeU, left, right); }

Routine::Routine(Program& program, u32 function)
    : program_(program), fn_(*program.body(function)), block_(Function::entry()) {
  if (const Value first = fn_.first(block_)) rest_ = fn_.splitBlock(first);
}

void Routine::finish() {
  if (block_) emitter().jump(rest_);
  fn_.orderBlocks();
  Context context(program_, fn_);
  promoteVariables(fn_, context);
}

Word Routine::emit(Op op, std::initializer_list<Word> operands, u32 immediate) {
  std::vector<Value> values;
  for (const Word& operand : operands) values.push_back(valueOf(operand));
  return {*this, emitter().emit(Instr::of(op, immediate), values)};
}

Word Routine::load(Word address, u32 offset, Op op) {
  return {*this, emitter().load(op, valueOf(address), offset)};
}

void Routine::store(Word address, u32 offset, Word value, Op op) {
  const Value target = valueOf(address);
  emitter().store(op, target, valueOf(value), offset);
}

u32 Routine::variable(Word initial) {
  const u32 index = fn_.addVariable(Type::I32);
  set(index, initial);
  return index;
}

void Routine::when(Word condition, Body body) {
  const Block taken = fn_.addBlock(block_);
  const Block after = fn_.addBlock(taken);
  emitter().branch(valueOf(condition), taken, after);
  block_ = taken;
  body();
  if (block_) emitter().jump(after);
  block_ = after;
}

void Routine::loop(Body body) {
  const Block header = fn_.addBlock(block_);
  const Block outerExit = std::exchange(loopExit_, fn_.addBlock(header));
  emitter().jump(header);
  block_ = header;
  body();
  emitter().jump(header);
  block_ = std::exchange(loopExit_, outerExit);
}

void Routine::stopIf(Word condition) {
  const Block next = fn_.addBlock(block_);
  emitter().branch(valueOf(condition), loopExit_, next);
  block_ = next;
}

void Routine::leave() {
  emitter().leave();
  block_ = {};
}

void Routine::leave(Word result) {
  const Value value = valueOf(result);
  emitter().leave({&value, 1});
  block_ = {};
}

u32 addRoutine(Program& program, std::string name, u32 paramCount, u32 resultCount) {
  const std::vector<Type> params(paramCount, Type::I32);
  const std::vector<Type> results(resultCount, Type::I32);
  return program.addFunction(std::move(name), params, results);
}

}  // namespace whittle
