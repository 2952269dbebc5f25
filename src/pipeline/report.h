#pragma once

#include "pipeline/runner.h"

namespace whittle {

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
