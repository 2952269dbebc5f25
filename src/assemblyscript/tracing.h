// The passes for the runtimes of asc 0.18 and later, in the order in which they run.

#pragma once

#include "ssa/context.h"

namespace whittle {

void recognizeRuntime(Program& program, const CallGraph& graph);
// For tests: recognises a runtime of either family by its names alone.
void trustRuntime(Program& program, const CallGraph& graph);
void liftFrames(Program& program, const CallGraph& graph);
void trimRoots(Program& program, const CallGraph& graph);

void removeBarriers(Function& fn, Context& context);

// Withdraws the effects that recognition declared. They hold only while the program's own code
// leaves the runtime's state alone, which the passes below do not.
void exposeRuntime(Program& program, const CallGraph& graph);
void inlineBarriers(Program& program, const CallGraph& graph);
void layOutFrames(Program& program, const CallGraph& graph);

// For tests: see stress.cpp.
void stressRoots(Program& program, const CallGraph& graph);
void stressBarriers(Program& program, const CallGraph& graph);
void stressFastPath(Program& program, const CallGraph& graph);

// Must run before lowering whenever Program::runtime is set, whichever passes ran. It lays out
// frames that are still lifted and hands the runtime's functions to the general passes.
void releaseRuntime(Program& program, const CallGraph& graph);

}  // namespace whittle
