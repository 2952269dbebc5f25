// A region of branches that only compare one i32 with constants, as the function that it computes
// from that value to the way out. asc compiles `switch` to such a chain.

#pragma once

#include <vector>

#include "ssa/context.h"

namespace whittle {

struct Decision {
  // A jump to `target` with these arguments or, without a target, a return of them.
  struct Outcome {
    bool operator==(const Outcome&) const = default;

    Block target;
    std::vector<Value> arguments;
  };
  // Unsigned, with both ends included.
  struct Case {
    u32 low, high;
    u32 outcome;
  };

  Block root;  // The block whose terminator starts the region.
  Value selector;
  u32 testCount = 0;
  std::vector<Outcome> outcomes;
  u32 fallback = 0;         // The outcome of the most values.
  std::vector<Case> cases;  // The other values, sorted and disjoint.
};

// The disjoint decisions of an ordered function that have at least `minTests` branches.
std::vector<Decision> findDecisions(const Function& fn, u32 minTests);

}  // namespace whittle
