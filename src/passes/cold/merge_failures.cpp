// Lets the checks of a function that fail in the same way share one block:
//
//   branch c, f1, a;  f1: abort(1, 2); unreachable        branch c, f1, a
//   branch d, f2, b;  f2: abort(1, 2); unreachable   =>   branch d, f1, b
//
// The blocks must make the same call with the same constants, from the same place in the source map
// if there is one. Each inlined copy of an accessor then pays for a branch only. Takes the time to
// sort the failures.

#include <algorithm>

#include "passes/branches.h"
#include "passes/cold/checks.h"
#include "passes/cold/passes.h"

namespace whittle {

void mergeFailures(Function& fn, Context& /*context*/) {
  std::vector<std::pair<std::vector<u64>, Block>> failures;
  for (const Block block : fn.blocks()) {
    const Value call = constantFailureOf(fn, block);
    if (call && fn.params(block).empty()) failures.emplace_back(describeFailure(fn, call), block);
  }
  std::ranges::sort(failures);
  for (size_t kept = 0, i = 1; i < failures.size(); ++i) {
    if (failures[i].first != failures[kept].first) {
      kept = i;
      continue;
    }
    const Block duplicate = failures[i].second;
    for (size_t left = fn.predecessors(duplicate).size(); left-- > 0;) {
      const Edge edge = fn.predecessors(duplicate)[left];
      if (isPlainBranch(fn.op(fn.terminator(edge.block)))) {
        fn.redirectEdge(edge.block, edge.index, failures[kept].second);
      }
    }
  }
}

}  // namespace whittle
