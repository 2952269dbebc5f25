#pragma once

#include "ssa/program.h"
#include "support/grouped.h"

namespace whittle {

// The direct calls between functions, and their strongly connected components.
struct CallGraph {
  // Each function's callees, once per call.
  std::vector<std::vector<u32>> callees;
  // The functions of each component. Callees' components come before their callers'.
  Grouped<u32> components;
  std::vector<u32> componentOf;
  // Each function after its callees, but for the calls that close a cycle.
  std::vector<u32> postorder;
};

// Function::effects, which also looks through constant tables.
Effects effectsOf(const Program& program, const Function& fn, Value value);
// The effects of an instruction as seen by the code after it; see Summary::onReturn.
Effects effectsOnReturn(const Program& program, const Function& fn, Value value);
// The globals that an instruction may have written when the code after it runs.
GlobalSet globalsWrittenOnReturn(const Program& program, const Function& fn, Value value);

}  // namespace whittle
