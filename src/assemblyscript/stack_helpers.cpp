#include "assemblyscript/stack_helpers.h"

#include <algorithm>

#include "ssa/users.h"

namespace whittle {
namespace {

Function& addHelper(Program& program, std::string name, u32 paramCount) {
  const std::vector<Type> params(paramCount, Type::I32);
  const u32 function = program.addFunction(std::move(name), params, {});
  program.directives[function].neverInline = true;
  return *program.body(function);
}

// Makes the same call to `abort` as asc's check, whose arguments are constants.
u32 addStackOverflow(Program& program) {
  const Runtime& runtime = *program.runtime;
  Function& fn = addHelper(program, "~stack_overflow", 0);
  Emitter emitter(fn, Function::entry(), 0);
  if (runtime.stackCheck != kNone) {
    const Function& check = *program.body(runtime.stackCheck);
    forEachInst(check, [&](Value call) {
      if (!check.isCallTo(call, runtime.abort)) return;
      std::vector<Value> arguments;
      for (const Value argument : check.operands(call)) {
        arguments.push_back(fn.i32(static_cast<u32>(check.asInteger(argument).value_or(0))));
      }
      emitter.emit(Instr::of(Op::Call, runtime.abort), arguments);
    });
  }
  emitter.unreachable();
  return fn.index();
}

u32 addPopFrame(Program& program) {
  const u32 stackPointer = program.runtime->stackPointer;
  Function& fn = addHelper(program, "~pop_frame", 1);
  Emitter emitter(fn, Function::entry(), 0);
  const Value bytes = fn.params(Function::entry())[0];
  emitter.setGlobal(stackPointer,
                    emitter.emit(Op::I32Add, {emitter.getGlobal(stackPointer), bytes}));
  emitter.leave();
  return fn.index();
}

// With more values, a pusher saves bytes by calling smaller ones.
constexpr u32 kMaxPushedDirectly = 2;

u32 addPusher(Program& program, u32 count, const StackHelpers& smaller) {
  Function& fn = addHelper(program, "~push_" + std::to_string(count), count);
  Emitter(fn, Function::entry(), 0).leave();
  const Value end = fn.terminator(Function::entry());
  const Values values = fn.params(Function::entry());
  if (count <= kMaxPushedDirectly) {
    emitValuePush(fn, end, values, *program.runtime);
  } else {
    smaller.emitPush(Emitter(fn, end), values.first(kMaxPushedDirectly));
    smaller.emitPush(Emitter(fn, end), values.subspan(kMaxPushedDirectly));
  }
  return fn.index();
}

u32 addPushZeros(Program& program) {
  const Type i32 = Type::I32;
  Function& fn = *program.body(program.addFunction("~push_zeros", {&i32, 1}, {&i32, 1}));
  const Value bytes = fn.params(Function::entry())[0];
  const Block loop = fn.addBlock(Function::entry());
  const Block exit = fn.addBlock(loop);
  Emitter(fn, Function::entry(), 0).jump(loop);
  const Value left = fn.addParam(loop, Type::I32, {&bytes, 1});
  const Value frame = emitFramePush(fn, fn.terminator(Function::entry()), bytes, *program.runtime);

  Emitter body(fn, loop, 0);
  const Value offset = body.emit(Op::I32Sub, {left, fn.i32(kSlotBytes)});
  body.store(Op::I32Store, body.emit(Op::I32Add, {frame, offset}), fn.i32(0));
  body.branch(offset, loop, exit, {&offset, 1});
  Emitter(fn, exit, 0).leave({&frame, 1});
  return fn.index();
}

}  // namespace

void addStackFunctions(Program& program) {
  Runtime& runtime = *program.runtime;
  runtime.stackOverflow = addStackOverflow(program);
  runtime.popFrame = addPopFrame(program);
  for (const u32 function : {runtime.stackOverflow, runtime.popFrame}) {
    program.body(function)->orderBlocks();
    pinFunction(program, function);
  }
}

StackHelpers::StackHelpers(Program& program) : pushers(), pushZeros(addPushZeros(program)) {
  for (u32 count = 1; count <= kMaxPushed; ++count) {
    pushers[count - 1] = addPusher(program, count, *this);
  }
}

void StackHelpers::emitPush(Emitter emitter, Values values) const {
  while (!values.empty()) {
    const size_t count = std::min<size_t>(values.size(), kMaxPushed);
    emitter.emit(Instr::of(Op::Call, pushers[count - 1]), values.first(count));
    values = values.subspan(count);
  }
}

// Unlike asc's check, this one leaves the stack pointer valid when it fails.
Value emitFramePush(Function& fn, Value position, Value bytes, const Runtime& runtime) {
  const Block before = fn.blockOf(position);
  const Block after = fn.splitBlock(position);
  const Block overflow = fn.addBlock(before);
  fn.setCold(overflow);
  Emitter check(fn, before, fn.loc(position));
  const Value frame = check.emit(Op::I32Sub, {check.getGlobal(runtime.stackPointer), bytes});
  check.branch(check.emit(Op::I32LtS, {frame, fn.i32(runtime.dataEnd)}), overflow, after);

  Emitter failure(fn, overflow, fn.loc(position));
  failure.call(runtime.stackOverflow, {});
  failure.unreachable();
  Emitter(fn, position).setGlobal(runtime.stackPointer, frame);
  return frame;
}

Value emitValuePush(Function& fn, Value position, Values values, const Runtime& runtime) {
  const u32 count = static_cast<u32>(values.size());
  const Value frame = emitFramePush(fn, position, fn.i32(count * kSlotBytes), runtime);
  Emitter emitter(fn, position);
  for (u32 slot = 0; slot < count; ++slot)
    emitter.store(Op::I32Store, frame, values[slot], slot * kSlotBytes);
  return frame;
}

}  // namespace whittle
