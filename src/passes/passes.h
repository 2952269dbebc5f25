// The SSA passes for any module. Each file opens with what its pass does and when that is safe.

#pragma once

#include "ssa/context.h"

namespace whittle {

// A function pass finds the blocks ordered, and may leave them unordered.

void removeRedundantParams(Function& fn, Context& context);
void removeNoOps(Function& fn, Context& context);
void removeDeadCode(Function& fn, Context& context);
void mergeBlocks(Function& fn, Context& context);
void foldBranches(Function& fn, Context& context);
void propagateConstants(Function& fn, Context& context);
void simplifyArithmetic(Function& fn, Context& context);
void numberValues(Function& fn, Context& context);
void reassociate(Function& fn, Context& context);
void convertBranches(Function& fn, Context& context);

// For a pass that cleans up after itself.
inline void runInOrder(std::initializer_list<void (*)(Function&, Context&)> passes, Function& fn,
                       Context& context) {
  for (const auto pass : passes) {
    fn.orderBlocks();
    pass(fn, context);
  }
}

// A whole-module pass finds fresh summaries.

void foldStart(Program& program, const CallGraph& graph);
void foldGlobals(Program& program, const CallGraph& graph);
void resolveCalls(Program& program, const CallGraph& graph);
void trimSignatures(Program& program, const CallGraph& graph);

}  // namespace whittle
