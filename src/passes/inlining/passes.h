// The passes that choose calls to inline. See ssa/inline_call.cpp for when inlining is safe.

#pragma once

#include "ssa/context.h"

namespace whittle {

// In a bottom-up sweep.
void inlineCalls(Function& fn, Context& context);
void inlineShrinkingCalls(Function& fn, Context& context);
void inlineGuards(Function& fn, Context& context);

// Once callees have been optimized.
void inlineHottestCalls(Program& program, const CallGraph& graph);

}  // namespace whittle
