// The order in which threads take a program's live functions, callees first.
//
// What a function may see of others depends only on the call graph, never on timing, so the output
// is the same for any number of threads.

#pragma once

#include <atomic>

#include "ssa/call_graph.h"

namespace whittle {

class Sweep {
 public:
  Sweep(const Program& program, const CallGraph& graph);

  void run(FunctionRef<void(Function&)> job);

  // Whether `function` is lower in the call graph than `current`. If so, waits until it is
  // finished.
  bool awaitIfEarlier(u32 function, u32 current) const;

 private:
  enum State : u32 { kPending, kFinished, kFailed };

  void settle(u32 function, State state);

  const Program& program_;
  // The longest chain of calls below each function, without those that close a cycle. kNone for a
  // function that is not swept.
  std::vector<u32> heights_;
  std::vector<u32> order_;
  std::vector<std::atomic<State>> states_;
};

}  // namespace whittle
