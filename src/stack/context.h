#pragma once

#include "support/goal.h"
#include "support/parallel.h"
#include "wasm/module.h"

namespace whittle {

// What a pass on one function's stack code may use. Other functions are being rewritten meanwhile,
// so it must not read their code.
struct StackContext {
  const Module& module;
  u32 function;
  Goal goal;
  Notes& notes;
};

// What a pass on the whole module may use.
struct ModuleContext {
  Goal goal;
  Workers& workers;
  // Whether the output carries names or source locations that should stay true to each function.
  bool keepsDebugInfo;
  // See Options::zeroFilledMemory.
  bool zeroFilledMemory;
};

}  // namespace whittle
