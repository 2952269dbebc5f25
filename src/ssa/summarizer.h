#pragma once

#include <atomic>

#include "ssa/body_scan.h"
#include "ssa/call_graph.h"

namespace whittle {

// Keeps every Summary and FunctionDefinition::effects true, scanning only the functions that
// change.
class Summarizer {
 public:
  explicit Summarizer(Program& program)
      : program_(program), scans_(program.functionCount()), scannedVersions_(scans_.size()) {}

  // The pipeline does this before each sweep of function passes and before each whole-module pass.
  const CallGraph& renew();
  // Does one function's share of the next renew(), while it is still in the processor's cache. Safe
  // on any thread.
  void rescan(Function& fn);

 private:
  Program& program_;
  std::vector<BodyScan> scans_;
  std::vector<u32> scannedVersions_;
  std::vector<Directives> directives_;
  std::atomic<bool> isStale_ = true;
  CallGraph graph_;
};

}  // namespace whittle
