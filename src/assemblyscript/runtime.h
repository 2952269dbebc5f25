// A recognised AssemblyScript runtime while the passes work on it. docs/assemblyscript.md has the
// rules.

#pragma once

#include <memory>
#include <vector>

#include "assemblyscript/model/model.h"
#include "ssa/context.h"

namespace whittle {

struct AllocationFacts;
struct CountedRuntime;

// The model, and what the passes have added to it.
struct Runtime : RuntimeModel {
  u32 returningAbort = kNone;  // Stands in for `abort` where the code after it may run.
  u32 stackOverflow = kNone, popFrame = kNone;  // See addStackFunctions.

  // Whether calls list their roots. A function that was too big to lift keeps its own frame.
  bool hasLiftedFrames = false;
  std::vector<u32> unliftedFunctions;

  std::vector<u32> pinned;
  std::shared_ptr<AllocationFacts> allocation;
  std::shared_ptr<CountedRuntime> counted;  // Only when Counted.
};

// The runtime, if it is of this kind.
inline Runtime* runtimeOf(const Program& program, RuntimeKind kind) {
  return program.runtime && program.runtime->kind == kind ? program.runtime.get() : nullptr;
}

// A mutable i32.
u32 addWordGlobal(Module& module, std::string name, u32 initialValue = 0);

// Pins a function, if it exists, until releaseRuntime.
void pinFunction(Program& program, u32 function);

// Tells the general passes what a tracing or stub runtime's functions do, and pins them.
void declareRuntimeEffects(Program& program);

// Whether the instruction is a call that may reach the collector, and so needs its roots.
inline bool isGcPoint(const Program& program, const Function& fn, Value value) {
  return effectsOf(program, fn, value).has(Effect::Collects);
}

}  // namespace whittle
