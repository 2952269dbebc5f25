#pragma once

#include "explain/own_code.h"
#include "pipeline/runner.h"

namespace whittle {

// Ranks the costs that remain, and moves each remark to the user's own line. The program is about
// to leave SSA, so this also puts a plain position in place of each chain of inlined calls.
std::vector<CostReport> settleRemarks(Program& program, const CallGraph& graph,
                                      const OwnCode& ownCode);

// Gathers the report. It is made before any pass runs, to remember the functions that passes
// remove.
class ReportBuilder {
 public:
  explicit ReportBuilder(const Module& input);

  // `bodyBytes` is by index in the output.
  Report finish(const Module& output, std::span<const u32> bodyBytes, const Findings& findings,
                bool listsEveryFunction);

 private:
  std::vector<FunctionReport> functions_;  // By index in the input.
};

}  // namespace whittle
