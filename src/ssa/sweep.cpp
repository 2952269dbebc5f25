#include "ssa/sweep.h"

#include <algorithm>

namespace whittle {

Sweep::Sweep(const Program& program, const CallGraph& graph)
    : program_(program),
      heights_(program.functionCount(), kNone),
      states_(program.functionCount()) {
  for (const u32 function : graph.postorder) {
    if (program.body(function) == nullptr || !program.summaries[function].isLive) continue;
    u32 height = 0;
    for (const u32 callee : graph.callees[function]) {
      if (heights_[callee] != kNone) height = std::max(height, heights_[callee] + 1);
    }
    heights_[function] = height;
    order_.push_back(function);
  }
  // Large functions start first, so that their callers seldom have to wait.
  std::sort(order_.begin(), order_.end(), [&](u32 a, u32 b) {
    return std::pair(heights_[a], program.body(b)->valueCount()) <
           std::pair(heights_[b], program.body(a)->valueCount());
  });
}

// Jobs start in order, so whatever one waits for is already running.
void Sweep::run(FunctionRef<void(Function&)> job) {
  program_.workers.forEach(static_cast<u32>(order_.size()), [&](u32 index) {
    const u32 function = order_[index];
    try {
      job(*program_.body(function));
    } catch (...) {
      settle(function, kFailed);
      throw;
    }
    settle(function, kFinished);
  });
}

void Sweep::settle(u32 function, State state) {
  states_[function] = state;
  states_[function].notify_all();
}

bool Sweep::awaitIfEarlier(u32 function, u32 current) const {
  if (heights_[function] >= heights_[current]) return false;
  // libc++ reads the clock before it looks at the value, and in wasm that is a call to the host.
  if (states_[function] == kPending) states_[function].wait(kPending);
  return states_[function] == kFinished;
}

}  // namespace whittle
