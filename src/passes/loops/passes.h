// The passes that make loops faster.

#pragma once

#include "ssa/context.h"

namespace whittle {

void hoistInvariants(Function& fn, Context& context);
void peelLoops(Function& fn, Context& context);
void unrollLoops(Function& fn, Context& context);
void rotateLoops(Function& fn, Context& context);
void keepInLocals(Function& fn, Context& context);
void loopTailCalls(Function& fn, Context& context);

void splitLongCalls(Program& program, const CallGraph& graph);

}  // namespace whittle
