// The passes that make rarely run code small.

#pragma once

#include "ssa/context.h"

namespace whittle {

void mergeFailures(Function& fn, Context& context);
void explainChecks(Function& fn, Context& context);

void splitSlowPaths(Program& program, const CallGraph& graph);
void outlineFailures(Program& program, const CallGraph& graph);

}  // namespace whittle
