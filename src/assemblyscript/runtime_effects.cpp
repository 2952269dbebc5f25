// Declares what the runtime's functions do, as the program sees it.
//
// __new and __link write only the runtime's globals, object headers and blocks that the program
// cannot reach. The Runtime effects stand for that state, and the general passes carry loads across
// both calls. That holds as long as
//   - the state is touched only behind calls, which is why every entry to the runtime is pinned;
//   - the collector runs none of the program's code that has effects (a __finalize, say);
//   - the program does not look at the size of memory, which __new may change.
//
// A call to `abort` that is followed by `unreachable` is no GC point: none of its callers goes on.
// guardHostEntries keeps its message alive.

#include "assemblyscript/runtime.h"
#include "ssa/emitter.h"

namespace whittle {
namespace {

constexpr Effects kRuntimeState = Effect::ReadsRuntime | Effect::WritesRuntime;

// A stand-in for `abort` that is a GC point like any other call to the host.
u32 addReturningAbort(Program& program) {
  const std::vector<Type> params(4, Type::I32);
  const u32 function = program.addFunction("~abort_and_return", params, {});
  Function& fn = *program.body(function);
  Emitter emitter(fn, Function::entry(), 0);
  emitter.emit(Instr::of(Op::Call, program.runtime->abort), fn.params(Function::entry()));
  emitter.leave();
  pinFunction(program, function);
  program.directives[function].extraEffects = Effect::Collects;
  return function;
}

void exemptAbort(Program& program) {
  Runtime& runtime = *program.runtime;
  if (runtime.abort == kNone || program.summaries[runtime.abort].isAddressTaken) return;
  for (u32 function = 0, count = program.functionCount(); function < count; ++function) {
    Function* fn = program.body(function);
    if (fn == nullptr) continue;
    for (const Value value : fn->calls()) {
      if (!fn->isCallTo(value, runtime.abort) || fn->op(fn->next(value)) == Op::Unreachable)
        continue;
      if (runtime.returningAbort == kNone) runtime.returningAbort = addReturningAbort(program);
      fn->setCallee(value, runtime.returningAbort);
    }
  }
  program.directives[runtime.abort].effects = kAnyCall - Effect::Collects;
}

// The standard containers double their capacity, so they call these ever more rarely.
void markGrowthPathsCold(Program& program) {
  for (const u32 function : program.runtime->library.growthPaths)
    program.directives[function].isCold = true;
  if (program.runtime->renew != kNone) program.directives[program.runtime->renew].isCold = true;
}

}  // namespace

void declareRuntimeEffects(Program& program) {
  const Runtime& runtime = *program.runtime;
  for (const u32 function :
       {runtime.newObject, runtime.renew, runtime.link, runtime.collect, runtime.pin, runtime.unpin,
        runtime.alloc, runtime.realloc, runtime.free, runtime.reset}) {
    if (function == kNone) continue;
    pinFunction(program, function);
    program.directives[function].extraEffects = kRuntimeState;
  }
  pinFunction(program, runtime.abort);
  pinFunction(program, runtime.step);

  markGrowthPathsCold(program);

  const bool hasShadowStack = runtime.kind == RuntimeKind::Incremental;
  if (hasShadowStack) {
    // Pinning collects nothing, but like a GC point it ends what removeBarriers knows of a parent.
    for (const u32 function :
         {runtime.newObject, runtime.collect, runtime.visitStack, runtime.pin, runtime.unpin}) {
      if (function != kNone) program.directives[function].extraEffects |= Effect::Collects;
    }
    exemptAbort(program);
  }

  if (runtime.observesObjects) return;
  const Effects barrier = kRuntimeState | Effect::ReadsGlobal | Effect::Traps;
  Effects allocation = barrier | Effect::ReadsMemory | Effect::Allocates;
  if (hasShadowStack) allocation |= Effect::Collects;
  if (runtime.watchesMemorySize) allocation |= Effect::WritesMemory;
  program.directives[runtime.newObject].effects = allocation;
  program.directives[runtime.newObject].isAllocator = true;
  if (runtime.link != kNone) program.directives[runtime.link].effects = barrier;
}

}  // namespace whittle
