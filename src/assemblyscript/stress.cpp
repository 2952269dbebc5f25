// Makes the incremental collector as hostile as it can legally be, to test the other passes. These
// run after every rewrite has been decided, because a runtime changed beforehand would not be
// recognised. Both overwrite each object as soon as the collector condemns it.
//
//   stress-roots     a full collection at every allocation, which finds a missing root
//   stress-barriers  one step at every allocation, which finds a missing barrier

#include "assemblyscript/allocation/facts.h"
#include "assemblyscript/allocation/routine.h"
#include "assemblyscript/roots.h"
#include "assemblyscript/tracing.h"
#include "ssa/emitter.h"
#include "ssa/users.h"

namespace whittle {
namespace {

constexpr u32 kStateSweep = 2;
constexpr u32 kColorMask = 3;
constexpr u32 kPoisonByte = 0xAB;

u32 collectorGlobal(const Program& program, std::string_view name) {
  return findGlobal(program.module, std::string("~lib/rt/itcms/").append(name));
}

// Ends `start` with a walk over the list that the sweep is about to free, and a jump to `done`.
void poisonCondemned(Function& fn, Block start, Block done, const Program& program) {
  const Block test = fn.addBlock(start);
  const Block body = fn.addBlock(test);
  Emitter before(fn, start, 0);
  const Value first = before.getGlobal(collectorGlobal(program, "iter"));
  const Value end = before.getGlobal(collectorGlobal(program, "toSpace"));
  before.jump(test);
  const Value header = fn.addParam(test, Type::I32, {&first, 1});
  Emitter check(fn, test, 0);
  check.branch(check.emit(Op::I32Eq, {header, end}), done, body);

  Emitter fill(fn, body, 0);
  const Value isOnHeap = fill.emit(Op::I32GeU, {header, fn.i32(program.runtime->heapBase)});
  const Value size = fill.load(Op::I32Load, header, kBlockInfoBefore - kObjectSizeBefore);
  const Value object = fill.emit(Op::I32Add, {header, fn.i32(kBlockInfoBefore)});
  fill.emit(Op::MemoryFill, {object, fn.i32(kPoisonByte), fill.emit(Op::I32Mul, {size, isOnHeap})});
  const Value link = fill.load(Op::I32Load, header, kBlockInfoBefore - kNextAndColorBefore);
  const Value next = fill.emit(Op::I32And, {link, fn.i32(~kColorMask)});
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
                                       entry.emit(Op::I32Eq, {after, fn.i32(kStateSweep)})}),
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

void stressCollector(Program& program, bool collectsFully) {
  const Runtime* runtime = runtimeOf(program, RuntimeKind::Incremental);
  if (runtime == nullptr) return;
  // A finalizer reads the objects that it is given.
  u32 work = runtime->observesObjects ? runtime->step : addPoisoningStep(program);
  if (collectsFully) work = addFinishCycle(program, work);
  Function& fn = *program.body(runtime->newObject);
  Emitter(fn, fn.first(Function::entry())).call(work, {});
  if (runtime->allocation && runtime->allocation->tryNew != kNone) {
    // Every allocation must reach __new.
    Routine shortcut(program, runtime->allocation->tryNew);
    shortcut.leave(0);
    shortcut.finish();
  }
}

}  // namespace

void stressRoots(Program& program, const CallGraph& /*graph*/) { stressCollector(program, true); }

void stressBarriers(Program& program, const CallGraph& /*graph*/) {
  stressCollector(program, false);
}

}  // namespace whittle
