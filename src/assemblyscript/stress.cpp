// Makes the incremental collector as hostile as it can legally be, to test the other passes. These
// run after every rewrite has been decided, because a runtime changed beforehand would not be
// recognised. All overwrite each object as soon as the collector condemns it.
//
//   stress-roots      a full collection at every allocation, which finds a missing root
//   stress-barriers   one step at every allocation, which finds a missing barrier
//   stress-fast-path  half of the allocations take the path that stores no roots, in whichever
//   state
//                     the collector is; the others take a step, or now and then a full collection

#include "assemblyscript/allocation/facts.h"
#include "assemblyscript/allocation/routine.h"
#include "assemblyscript/roots.h"
#include "assemblyscript/tracing.h"
#include "ssa/emitter.h"
#include "ssa/users.h"

namespace whittle {
namespace {

constexpr u32 kPoisonByte = 0xAB;
// Of a linear congruential generator. A fixed pattern could fall in step with a loop.
constexpr u32 kRandomFactor = 1664525, kRandomIncrement = 1013904223;
constexpr u32 kStepsPerCollection = 16;

enum class Stress : u8 { Roots, Barriers, FastPath };

// Ends `start` with a walk over the list that the sweep is about to free, and a jump to `done`.
void poisonCondemned(Function& fn, Block start, Block done, const Program& program) {
  const Block test = fn.addBlock(start);
  const Block body = fn.addBlock(test);
  Emitter before(fn, start, 0);
  const Value first = before.getGlobal(program.runtime->parts.iter);
  const Value end = before.getGlobal(program.runtime->parts.toSpace);
  before.jump(test);
  const Value header = fn.addParam(test, Type::I32, {&first, 1});
  Emitter check(fn, test, 0);
  check.branch(check.emit(Op::I32Eq, {header, end}), done, body);

  Emitter fill(fn, body, 0);
  const Value isOnHeap = fill.emit(Op::I32GeU, {header, fn.i32(program.runtime->heapBase)});
  const Value size = fill.load(Op::I32Load, header, kObjectSizeAt);
  const Value object = fill.emit(Op::I32Add, {header, fn.i32(kBlockInfoBefore)});
  fill.emit(Op::MemoryFill, {object, fn.i32(kPoisonByte), fill.emit(Op::I32Mul, {size, isOnHeap})});
  const Value link = fill.load(Op::I32Load, header, kNextAt);
  const Value next = fill.emit(Op::I32And, {link, fn.i32(kWithoutFlags)});
  fill.jump(test, {&next, 1});
}

// Wraps `step`, and sends all its callers to the wrapper.
u32 addPoisoningStep(Program& program) {
  const Runtime& runtime = *program.runtime;
  const Type result = Type::I32;
  const u32 count = program.functionCount();
  const u32 wrapper = program.addFunction("~stress_step", {}, {&result, 1});
  for (u32 function = 0; function < count; ++function) {
    Function* fn = liveBody(program, function);
    if (fn == nullptr) continue;
    forEachInst(*fn, [&](Value value) {
      if (fn->isCallTo(value, runtime.step)) fn->setCallee(value, wrapper);
    });
  }

  Function& fn = *program.body(wrapper);
  const Block poison = fn.addBlock(Function::entry());
  const Block done = fn.addBlock(poison);
  Emitter entry(fn, Function::entry(), 0);
  const Value before = entry.getGlobal(runtime.state);
  const Value work = entry.call(runtime.step, {});
  const Value after = entry.getGlobal(runtime.state);
  entry.branch(entry.emit(Op::I32And, {entry.emit(Op::I32Ne, {before, after}),
                                       entry.emit(Op::I32Eq, {after, fn.i32(kCollectorSweeping)})}),
               poison, done);
  poisonCondemned(fn, poison, done, program);
  Emitter(fn, done, 0).leave({&work, 1});
  program.module.features |= Feature::BulkMemory;
  return wrapper;
}

// Steps until the collector is idle, at least once.
u32 addFinishCycle(Program& program, u32 step) {
  Function& fn = *program.body(program.addFunction("~stress_cycle", {}, {}));
  const Block loop = fn.addBlock(Function::entry());
  const Block done = fn.addBlock(loop);
  Emitter(fn, Function::entry(), 0).jump(loop);
  Emitter body(fn, loop, 0);
  body.call(step, {});
  body.branch(body.getGlobal(program.runtime->state), loop, done);
  Emitter(fn, done, 0).leave();
  return fn.index();
}

// Holds once in so many times.
Word emitChance(Routine& code, u32 seed, u32 times) {
  const Word random = (code.global(seed) * kRandomFactor) + kRandomIncrement;
  code.setGlobal(seed, random);
  return random < ~0U / times;
}

void stressCollector(Program& program, Stress stress) {
  const Runtime* runtime = runtimeOf(program, RuntimeKind::Incremental);
  if (runtime == nullptr || !runtime->parts.isComplete) return;
  // A finalizer reads the objects that it is given.
  const u32 step = runtime->observesObjects ? runtime->step : addPoisoningStep(program);
  const u32 cycle = addFinishCycle(program, step);
  const u32 seed = addWordGlobal(program.module, "~stress_seed");

  Routine allocation(program, runtime->newObject);
  if (stress == Stress::FastPath) {
    allocation.when(emitChance(allocation, seed, kStepsPerCollection),
                    [&] { allocation.call(cycle); });
  }
  allocation.call(stress == Stress::Roots ? cycle : step);
  allocation.finish();

  if (!runtime->allocation || runtime->allocation->tryNew == kNone) return;
  Routine attempt(program, runtime->allocation->tryNew);
  if (stress == Stress::FastPath) {
    attempt.when(emitChance(attempt, seed, 2), [&] { attempt.leave(0); });
  } else {
    attempt.leave(0);
  }
  attempt.finish();
}

}  // namespace

void stressRoots(Program& program, const CallGraph& /*graph*/) {
  stressCollector(program, Stress::Roots);
}

void stressBarriers(Program& program, const CallGraph& /*graph*/) {
  stressCollector(program, Stress::Barriers);
}

void stressFastPath(Program& program, const CallGraph& /*graph*/) {
  stressCollector(program, Stress::FastPath);
}

}  // namespace whittle
