// The passes for the reference-counting runtime of AssemblyScript 0.8 to 0.17. The argument for
// their soundness opens remove_pairs.cpp.

#pragma once

#include "assemblyscript/runtime.h"

namespace whittle {

// Where the program may keep an object at count 0; see uncounted_places.cpp.
struct UncountedPlaces {
  bool memory = false;
  std::vector<u8> globals;  // By index. Those that passes add are not listed.
};

// The roles, and the questions that the passes ask about them.
struct CountedRuntime : CountingRoles {
  // A call that has a handler ends its block, and is left to count as any other call.
  static bool isPlainCall(const Function& fn, Value value, u32 callee) {
    return fn.isCallTo(value, callee) && !fn.isTerminator(value);
  }
  bool isRetain(const Function& fn, Value value) const { return isPlainCall(fn, value, retain); }
  bool isRelease(const Function& fn, Value value) const { return isPlainCall(fn, value, release); }
  bool isAllocation(const Function& fn, Value value) const {
    return isPlainCall(fn, value, allocate);
  }
  bool isCount(const Function& fn, Value value) const {
    return isRetain(fn, value) || isRelease(fn, value);
  }
  // Null, or the address of static data. Neither is counted.
  bool isStatic(const Function& fn, Value value) const;
  // A call to the `abort` import, after which nothing runs.
  bool isAbort(const Function& fn, Value value) const;
  // A block that only aborts or traps.
  bool isDeadEnd(const Function& fn, Block block) const;

  UncountedPlaces uncounted;
};

// Null if the module has another runtime, or none.
inline const CountedRuntime* countedRuntimeOf(const Program& program) {
  return program.runtime ? program.runtime->counted.get() : nullptr;
}

void recognizeCounting(Program& program, const CallGraph& graph);
void removeCountPairs(Program& program, const CallGraph& graph);
void finalizeCounts(Program& program, const CallGraph& graph);
void inlineCounts(Function& fn, Context& context);

// --- Steps that those passes share.

inline constexpr const char* kFirstCountReason = "it is the first count of a new object";

UncountedPlaces findUncountedPlaces(const Program& program, const CountedRuntime& runtime);

// Removes a retain or a release, and counts it for the report.
void removeCountCall(Function& fn, Value call, const CountedRuntime& runtime, Notes& notes);
void removeStaticCounts(Function& fn, const CountedRuntime& runtime, Notes& notes);
void moveReturnedRetains(Program& program, const CallGraph& graph, const CountedRuntime& runtime);

// Visits the functions that the host can reach, callees first.
template <typename Visit>
void forEachBodyBottomUp(const Program& program, const CallGraph& graph, Visit visit) {
  for (u32 component = 0; component < graph.components.keyCount(); ++component) {
    for (const u32 function : graph.components[component]) {
      if (program.body(function) && program.summaries[function].isLive) {
        visit(*program.body(function));
      }
    }
  }
}

}  // namespace whittle
