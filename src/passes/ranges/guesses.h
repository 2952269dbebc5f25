#pragma once

#include "passes/ranges/comparison.h"
#include "ssa/loops.h"

namespace whittle {

// Something that may hold of a parameter of a loop's header. Its other side is defined before the
// loop, so it holds if it does for the argument on every edge to the header.
struct Guess {
  Value param;
  Comparison claim;
  bool isRefuted = false;
};

// For the counters of a loop: that each stays on one side of where it starts, and on the near side
// of the limits that it is compared with.
std::vector<Guess> guessInvariants(const Function& fn, const Loops& loops, Loop loop);

}  // namespace whittle
