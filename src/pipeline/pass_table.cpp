// Every pass that can be named. schedule.cpp says which of them each level runs.

#include "pipeline/pass_table.h"

#include "passes/passes.h"
#include "ssa/ssa.h"
#include "stack/passes.h"

namespace whittle {
namespace {

// The analyses are also renewed on demand, whenever a pass needs one that is out of date.
void orderBlocks(Function& fn, Context& /*context*/) { fn.orderBlocks(); }
void findDominators(Function& /*fn*/, Context& context) { context.dominators(); }
void findLoops(Function& /*fn*/, Context& context) { context.loops(); }
void propagateCopies(Function& fn, Context& /*context*/) { fn.propagateCopies(); }
void findColdBlocks(Function& fn, Context& context) { markColdBlocks(fn, context.program); }

// clang-format off
constexpr Pass kPasses[] = {
    // Stages
    {"read", Stage(), "Decodes and validates the module"},
    {"build-ssa", Stage(), "Turns stack code into SSA"},
    {"summarize", Stage(), "Finds the call graph and the effects of each function"},
    {"lower", Stage(), "Turns SSA into stack code"},
    {"write", Stage(), "Encodes the module"},

    // Analyses
    {"order-blocks", orderBlocks, "Sorts successors in program order and removes dead blocks"},
    {"find-dominators", findDominators, "Finds immediate dominators and their tree", "order-blocks"},
    {"find-loops", findLoops, "Finds the loop nesting forest", "order-blocks"},
    {"find-cold-blocks", findColdBlocks, "Marks the blocks that rarely run"},

    // General SSA passes
    {"remove-redundant-params", removeRedundantParams, "Removes block parameters that have only one value"},
    {"propagate-copies", propagateCopies, "Makes the users of replaced values use their replacements"},
    {"remove-no-ops", removeNoOps, "Removes operations that return an operand"},
    {"remove-dead-code", removeDeadCode, "Removes unused instructions that have no effect"},
    {"merge-blocks", mergeBlocks, "Joins straight runs of blocks and bypasses empty ones"},
    {"fold-branches", foldBranches, "Simplifies branches, and cuts what follows a call that never returns"},
    {"propagate-constants", propagateConstants, "Finds constants through branches and loops"},
    {"simplify-arithmetic", simplifyArithmetic, "Folds constants and applies identities, to branches too"},
    {"number-values", numberValues, "Reuses values that were already computed"},
    {"inline", inlineCalls, "Inlines calls, bottom-up", {}, {}, true},
    {"fold-globals", foldGlobals, "Makes unchanging globals constant and stops writing unread ones"},
    {"resolve-calls", resolveCalls, "Makes calls through constant tables and references direct"},
    {"trim-signatures", trimSignatures, "Removes constant and unused arguments and results"},

    // Memory, ranges and loops

    // AssemblyScript: tracing runtimes

    // AssemblyScript: allocation

    // AssemblyScript: reference counting

    // Before lowering

    // Stack code

    // The whole module, as stack code
    {"remove-unused", removeUnused, "Removes the functions, globals, types and more that nothing uses"},
    {"merge-duplicates", mergeDuplicates, "Merges identical functions"},
};
// clang-format on

}  // namespace

std::span<const Pass> passTable() { return kPasses; }

}  // namespace whittle
