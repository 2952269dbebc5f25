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

#include <algorithm>
#include <atomic>

#include "assemblyscript/recognition.h"
#include "ssa/emitter.h"
#include "ssa/users.h"

namespace whittle {
namespace {

constexpr Effects kRuntimeState = Effect::ReadsRuntime | Effect::WritesRuntime;

bool isFrameAccess(const Function& fn, Value value, const Runtime& runtime) {
  Value address = fn.operand(value, 0);
  const bool isOffset = fn.op(address) == Op::I32Add || fn.op(address) == Op::I32Sub;
  if (isOffset) address = fn.operand(address, 0);
  return fn.op(address) == Op::GlobalGet && fn.instr(address).a == runtime.stackPointer;
}

// The functions with which asc's library fills and copies memory when bulk memory is disabled.
bool isMemoryRoutine(const FunctionDefinition& function) {
  return function.name.starts_with("~lib/memory/") ||
         function.name.starts_with("~lib/util/memory/");
}

// Whether a function that the collector calls does anything that the program could notice.
bool hasVisibleEffects(const Function& fn, const Runtime& runtime) {
  const Module& module = fn.module();
  const FunctionDefinition& definition = module.functions[fn.index()];
  const std::string_view name = definition.name;
  if (name.ends_with("/__finalize")) return true;
  // These two are where an @inline __finalize would be. The runtime stores through setters there.
  const bool finalizes = name == "~lib/rt/itcms/free" || name == "~lib/rt/tcms/__collect";
  const bool isRuntime = isRuntimeName(definition) && !finalizes;
  const bool mayStore = isRuntime || isMemoryRoutine(definition);
  // The sweep itself frees each object once.
  u32 allowedFrees = finalizes ? 1 : 0;
  const auto changesHeap = [&](u32 callee) {
    if (callee == runtime.free) return allowedFrees-- == 0;
    return (!mayStore && isMemoryRoutine(module.functions[callee])) ||
           std::ranges::contains(
               std::array{runtime.newObject, runtime.renew, runtime.link, runtime.collect,
                          runtime.pin, runtime.unpin, runtime.alloc, runtime.realloc},
               callee);
  };
  bool isVisible = false;
  forEachInst(fn, [&](Value value) {
    const Instr& instr = fn.instr(value);
    if (instr.op == Op::Call) {
      isVisible |= !isRuntime && changesHeap(instr.a);
    } else if (instr.op == Op::GlobalSet) {
      isVisible |= instr.a != runtime.stackPointer && !isRuntimeName(module.globals[instr.a]);
    } else if (isCall(instr.op) || fn.effects(value).has(Effect::WritesTable)) {
      isVisible = true;
    } else if (fn.effects(value).has(Effect::WritesMemory)) {
      isVisible |= !mayStore && !isFrameAccess(fn, value, runtime);
    }
  });
  return isVisible;
}

bool collectorIsObserved(const Program& program, const CallGraph& graph) {
  const Runtime& runtime = *program.runtime;
  std::vector<u8> isSeen(program.functionCount());
  std::vector<u32> pending = {runtime.newObject, runtime.collect, runtime.link};
  while (!pending.empty()) {
    const u32 function = pending.back();
    pending.pop_back();
    if (function == kNone || function == runtime.abort || isSeen[function] != 0) continue;
    isSeen[function] = 1;
    const Function* fn = program.body(function);
    if (fn == nullptr || hasVisibleEffects(*fn, runtime)) return true;
    pending.insert(pending.end(), graph.callees[function].begin(), graph.callees[function].end());
  }
  return false;
}

bool programWatchesMemorySize(const Program& program) {
  std::atomic<bool> watches = false;
  program.workers.forEach(program.functionCount(), [&](u32 function) {
    const Function* fn = program.body(function);
    const FunctionDefinition& definition = program.module.functions[function];
    if (fn == nullptr || isRuntimeName(definition)) return;
    // The start function reads it once, to set the collector's first threshold.
    u32 allowed = definition.name == "~start" && program.runtime->state != kNone ? 1 : 0;
    forEachInst(*fn, [&](Value value) {
      if (fn->op(value) == Op::MemorySize && allowed-- == 0) watches = true;
    });
  });
  return watches;
}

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
  for (u32 function = 0; function < program.functionCount(); ++function) {
    const std::string_view name = program.module.functions[function].name;
    const bool isHashTable = name.starts_with("~lib/map/Map<") || name.starts_with("~lib/set/Set<");
    if (isHashTable && name.ends_with("#rehash")) program.directives[function].isCold = true;
  }
  if (program.runtime->renew != kNone) program.directives[program.runtime->renew].isCold = true;
}

}  // namespace

void declareRuntimeEffects(Program& program, const CallGraph& graph) {
  Runtime& runtime = *program.runtime;
  runtime.observesObjects = collectorIsObserved(program, graph);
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
  if (programWatchesMemorySize(program)) allocation |= Effect::WritesMemory;
  program.directives[runtime.newObject].effects = allocation;
  program.directives[runtime.newObject].isAllocator = true;
  if (runtime.link != kNone) program.directives[runtime.link].effects = barrier;
}

}  // namespace whittle
