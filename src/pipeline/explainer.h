#pragma once

#include <optional>

#include "explain/loop_nesting.h"
#include "pipeline/optimize.h"

namespace whittle {

// Accompanies one stay in SSA form, if a report is wanted.
class Explainer {
 public:
  Explainer(Module& module, const Options& options) : ownCode(module, options.librarySources) {}

  // For whenever the summaries are new. Remarks must meet the calls as they were when the remarks
  // were made, so this records them once, after the first pass that has examined the code.
  void watchCalls(const Program& program, const CallGraph& graph);
  // Adds the costs that remain, and moves each remark to the user's own line. The program is about
  // to leave SSA, so this also puts a plain position in place of each chain of inlined calls.
  void finish(Program& program, const CallGraph& graph, std::vector<CostReport>& costs);

  OwnCode ownCode;

 private:
  std::optional<LoopNesting> nesting_;
};

Location locationOf(const Module& module, SourceLoc loc);

}  // namespace whittle
