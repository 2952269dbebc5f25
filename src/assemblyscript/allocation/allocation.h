// The passes that make AssemblyScript's allocations cheap. docs/allocation.md says what they may
// change.

#pragma once

#include "ssa/context.h"

namespace whittle {

// Before any inlining, while the runtime's functions are as asc wrote them.
void findClassLayouts(Program& program, const CallGraph& graph);
void allocateFromRegions(Program& program, const CallGraph& graph);
void inlineLibraryCalls(Program& program, const CallGraph& graph);

// In a bottom-up sweep, in this order, with a clean-up after inlining and after replacing.
void inlineForEscape(Function& fn, Context& context);
void sinkAllocations(Function& fn, Context& context);
void replaceObjects(Function& fn, Context& context);
void summarizeObjects(Function& fn, Context& context);

// Once constant arguments have reached their functions.
void predictCallbacks(Program& program, const CallGraph& graph);

// After the last sweep, before frames are laid out.
void explainAllocations(Function& fn, Context& context);
void splitAllocations(Function& fn, Context& context);
void inlineBumpAllocation(Program& program, const CallGraph& graph);
void shortenCopies(Program& program, const CallGraph& graph);

}  // namespace whittle
