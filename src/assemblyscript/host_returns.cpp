// A call to the host normally ends with `host_top = saved; sp = top`. But a host that suspends
// calls may resume an older one first, which then finds the frames of younger calls below its own.
//
//   - It takes them back, as it must those that an exception has left, which look the same. It also
//     lowers `floor` to their end. The collector scans from there on, so every slot above stays
//     valid, and holds its root until another frame overwrites it.
//   - A younger call then finds host_top above the value that it saved, and leaves it there. So no
//     part of the stack is lost.

#include "assemblyscript/host_returns.h"

namespace whittle {
namespace {

// Makes the collector's scan start at the lower of the stack pointer and `floor`.
void scanFromFloor(Function& visitStack, u32 stackPointer, u32 floor) {
  for (const Value read : visitStack.globalAccesses()) {
    if (visitStack.instr(read).a != stackPointer) continue;
    Emitter emitter(visitStack, read);
    const Value top = emitter.getGlobal(stackPointer);
    const Value lowest = emitter.getGlobal(floor);
    const Value isLower = emitter.emit(Op::I32LtU, {lowest, top});
    visitStack.replace(read, emitter.select(Type::I32, lowest, top, isLower));
  }
}

}  // namespace

void prepareForSuspension(Program& program) {
  bool callsHost = program.indirectEffects.empty();
  for (u32 function = 0; function < program.functionCount(); ++function) {
    callsHost |= program.body(function) == nullptr && function != program.runtime->abort;
  }
  if (callsHost) pinFunction(program, program.runtime->visitStack);
}

HostReturns::HostReturns(Program& program, u32 hostTop, u32 heldTexts)
    : program_(program), hostTop_(hostTop) {
  const Runtime& runtime = *program.runtime;
  if (!program.directives[runtime.visitStack].isPinned) return;
  const u32 floor = addWordGlobal(program.module, "~stack_floor", runtime.heapBase);
  scanFromFloor(*program.body(runtime.visitStack), runtime.stackPointer, floor);
  resume_ = addResume(floor, heldTexts);
}

void HostReturns::restore(Emitter emitter, Value top, Value saved) const {
  emitter.setGlobal(hostTop_, saved);
  emitter.setGlobal(program_.runtime->stackPointer, top);
}

void HostReturns::emit(Function& fn, Value position, Value top, Value saved) const {
  if (resume_ == kNone) return restore(Emitter(fn, position), top, saved);
  if (favorsSize(program_.goal)) {
    Emitter(fn, position).call(resume_, {top, saved});
    return;
  }
  const SourceLoc loc = fn.loc(position);
  const Block block = fn.blockOf(position);
  const Block rest = fn.splitBlock(position);
  const Block inOrder = fn.addBlock(block);
  const Block otherwise = fn.addBlock(inOrder);
  fn.setCold(otherwise);
  Emitter test(fn, block, loc);
  test.branch(test.emit(Op::I32Eq, {test.getGlobal(hostTop_), top}), inOrder, otherwise);
  Emitter usual(fn, inOrder, loc);
  restore(usual, top, saved);
  usual.jump(rest);
  Emitter repair(fn, otherwise, loc);
  repair.call(resume_, {top, saved});
  repair.jump(rest);
}

// resume(top, saved) ends a call to the host, in whichever order calls end.
u32 HostReturns::addResume(u32 floor, u32 heldTexts) {
  const std::vector<Type> params(2, Type::I32);
  Function& fn = *program_.body(program_.addFunction("~resume", params, {}));
  const Value top = fn.params(Function::entry())[0];
  const Value saved = fn.params(Function::entry())[1];
  Emitter body(fn, Function::entry(), 0);
  const Value current = body.getGlobal(hostTop_);
  const Value isAbove = body.emit(Op::I32GtU, {current, saved});
  restore(body, top, body.select(Type::I32, current, saved, isAbove));

  // Slots that hold only the message of an abort belong to no call.
  Value end = current;
  Value below = top;
  if (heldTexts != 0) {
    end = body.emit(Op::I32And, {current, fn.i32(~1U)});
    const Value isHeld = body.emit(Op::I32And, {current, fn.i32(1)});
    below = body.emit(Op::I32Sub,
                      {top, body.emit(Op::I32Mul, {isHeld, fn.i32(heldTexts * kSlotBytes)})});
  }
  const Value lowest = body.getGlobal(floor);
  const Value hasFramesBelow = body.emit(Op::I32LtU, {end, below});
  const Value lowers =
      body.emit(Op::I32And, {hasFramesBelow, body.emit(Op::I32LtU, {end, lowest})});
  body.setGlobal(floor, body.select(Type::I32, end, lowest, lowers));
  body.leave();
  return fn.index();
}

}  // namespace whittle
