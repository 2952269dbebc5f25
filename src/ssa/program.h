// A module whose function bodies are in SSA form, and what is known about each function.

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ssa/function.h"
#include "ssa/global_set.h"
#include "support/goal.h"
#include "support/parallel.h"

namespace whittle {

struct Runtime;  // See assemblyscript/runtime.h.

// What inlining a function would bring along.
struct Footprint {
  u32 bytes = 0, hotBytes = 0;
  u32 exitCount = 0;  // The ways to return, each of which becomes a branch.
  u32 hotCalls = 0;
  bool hasHotLoop = false;
};

// How often code is believed to run: only at start-up or on cold paths, once for each call of the
// host, or in a loop. Each further loop around it adds one.
inline constexpr u8 kRare = 0, kWarm = 1, kHot = 2;

// Renewed by the Summarizer, along with FunctionDefinition::effects. Fixed while function passes
// run.
struct Summary {
  // The effects on the paths that return or throw: what a caller that goes on can have met. Calls
  // to `abort` and the like are not among them.
  Effects onReturn = kAnyCall;
  GlobalSet writtenGlobals = GlobalSet::all();  // On those paths.
  u8 heat = kWarm;
  bool neverReturns = false;  // It may still throw.
  bool isRecursive = false;   // Through direct calls.
  // Exported, the start function, or referred to by a table, global or ref.func.
  bool isAddressTaken = false;
  bool isOnlyStart = false;  // The start function, if nothing else refers to it.
  // Reached from what the host can call, or pinned. Function passes skip the others.
  bool isLive = true;
  u32 callCount = 0;  // Direct calls from live functions.
  // Set when a sweep that inlines has finished a function that has callers; see
  // Context::finishedBody.
  Footprint footprint;
};

struct CallEffects {
  Effects effects, onReturn;
  GlobalSet writtenGlobals;
};

// What passes have decided about a function. The Summarizer leaves these alone.
struct Directives {
  // Calls to it stay calls, and it keeps its signature and stays live even without any, because a
  // later pass looks for such calls or adds some.
  bool isPinned = false;
  bool neverInline = false;
  bool alwaysInline = false;
  bool isCold = false;  // A block that calls it runs rarely.
  // Returns a new block of memory 0, with as many bytes as its first argument says.
  bool isAllocator = false;
  // Stands in for the effects of its body, on returning paths and on all.
  std::optional<Effects> effects;
  Effects extraEffects;

  bool operator==(const Directives&) const = default;
};

struct Program {
  Program(Module& module, Goal goal, Workers& workers, std::vector<Notes>& notes)
      : module(module), goal(goal), workers(workers), notes(notes) {}

  u32 functionCount() const { return static_cast<u32>(bodies.size()); }
  // Null for an import. Whole-module passes find each body ordered, and may leave it unordered.
  Function* body(u32 function) const { return bodies[function].get(); }
  // Adds a function whose body is an open entry block with its parameters.
  u32 addFunction(std::string name, std::span<const Type> params, std::span<const Type> results);

  Module& module;
  Goal goal;
  Workers& workers;
  std::vector<Notes>& notes;
  std::vector<std::unique_ptr<Function>> bodies;
  std::vector<Summary> summaries;
  std::vector<Directives> directives;
  // By table: whether it keeps the contents that its active segments give it, because neither the
  // host nor any instruction can change it.
  std::vector<u8> constantTables;
  // By canonical type index: what an indirect call may do. Empty unless every table is constant.
  std::vector<CallEffects> indirectEffects;

  // Whether the module's compiler leaves inlining to its optimizer, as asc does. Others have done
  // theirs, and chose the calls that remain.
  bool awaitsInlining = false;

  // Set once an AssemblyScript runtime is recognised, with its name for the report.
  std::shared_ptr<Runtime> runtime;
  std::string runtimeName;
  bool tracksReferences = false;  // By a shadow stack or by counts.
  bool keepAllocator = false;
  // Whether anyone will read the remarks on what stayed.
  bool explains = false;
  std::vector<std::string> warnings;
};

// The body of a function that may still run, else null.
inline Function* liveBody(const Program& program, u32 function) {
  return program.summaries[function].isLive ? program.body(function) : nullptr;
}

// Visits the live functions' bodies in parallel.
template <typename Visit>
void forEachLiveBody(Program& program, Visit visit) {
  program.workers.forEach(program.functionCount(), [&](u32 function) {
    if (Function* body = liveBody(program, function)) visit(*body);
  });
}

}  // namespace whittle
