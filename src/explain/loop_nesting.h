// How many loops surround each function and each call, counting the loops of its callers.

#pragma once

#include <vector>

#include "explain/own_code.h"
#include "ssa/call_graph.h"

namespace whittle {

// A call that is not on a cold path.
struct HotCall {
  // For an indirect call, the function count plus the canonical index of its type.
  u32 target;
  SourceLoc loc;
  u32 loopDepth;
};

struct CallerLoops {
  // On the deepest chain of calls. Recursion counts as one loop.
  u32 depth = 0;
  // The user's nearest call on that chain that stands in a loop, or 0.
  SourceLoc call = 0;
};

// A snapshot, which later inlining and outlining leave as it is.
struct LoopNesting {
  std::vector<u32> liveFunctions;  // Callees first.
  std::vector<u32> componentOf;    // By function; see CallGraph.
  // Both by function, and then by function type, which stands for what tables hold of that type.
  std::vector<std::vector<HotCall>> calls;
  std::vector<CallerLoops> callers;
};

LoopNesting findLoopNesting(const Program& program, const CallGraph& graph, const OwnCode& ownCode);

}  // namespace whittle
