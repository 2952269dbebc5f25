// Every pass that can be named. schedule.cpp says which of them each level runs.

#include "pipeline/pass_table.h"

#include "assemblyscript/allocation/allocation.h"
#include "assemblyscript/counting/counting.h"
#include "assemblyscript/tracing.h"
#include "passes/cold/passes.h"
#include "passes/inlining/passes.h"
#include "passes/loops/passes.h"
#include "passes/memory/passes.h"
#include "passes/passes.h"
#include "passes/ranges/passes.h"
#include "passes/switches/passes.h"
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

void pinRuntime(Module& module, const ModuleContext& /*context*/) { pinRuntimeNames(module); }

using enum PassState;

// A row without a contract needs nothing, and rewrites the code.
constexpr PassContract kReadsOnly{.invalidates = {}};
constexpr PassContract kKeepsBodies{.invalidates = AsRead};
// Joining the level's schedule lets it see exactly the level's rewrites.
constexpr PassContract kStress{.needs = ExposedRuntimeState, .joinsBefore = "release-runtime"};
constexpr PassStates kForObjects = ClassLayouts | RootLists | HiddenRuntimeState;

// clang-format off
constexpr Pass kPasses[] = {
    // Stages
    {"read", Stage(), "Decodes and validates the module", kReadsOnly},
    {"build-ssa", Stage(), "Turns stack code into SSA", kReadsOnly},
    {"summarize", Stage(), "Finds the call graph and the effects of each function", kReadsOnly},
    {"renumber", Stage(), "Numbers values anew once many are gone", kReadsOnly},
    {"lower", Stage(), "Turns SSA into stack code"},
    {"write", Stage(), "Encodes the module", kReadsOnly},

    // Analyses
    {"order-blocks", orderBlocks, "Sorts successors in program order and removes dead blocks",
        {.provides = OrderedBlocks, .invalidates = {}}},
    {"find-dominators", findDominators, "Finds immediate dominators and their tree",
        {.needs = OrderedBlocks, .invalidates = {}}},
    {"find-loops", findLoops, "Finds the loop nesting forest",
        {.needs = OrderedBlocks, .invalidates = {}}},
    {"find-cold-blocks", findColdBlocks, "Marks the blocks that rarely run", kReadsOnly},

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
    {"reassociate", reassociate, "Regroups sums to merge their constants and shorten their latency"},
    {"convert-branches", convertBranches, "Turns branches that choose between two integers into selects"},
    {"inline", inlineCalls, "Inlines calls, bottom-up", {.readsCallees = true}},
    {"inline-guards", inlineGuards, "Copies a function's test for an early return to its callers", {.readsCallees = true}},
    {"inline-shrinking", inlineShrinkingCalls, "Inlines the runtime's functions where that saves bytes", {.readsCallees = true}},
    {"inline-hottest", inlineHottestCalls, "Spends a share of the module's size on its hottest calls"},
    {"fold-start", foldStart, "Moves the start function's first constants into global initializers"},
    {"fold-globals", foldGlobals, "Makes unchanging globals constant and stops writing unread ones"},
    {"resolve-calls", resolveCalls, "Makes calls through constant tables and references direct"},
    {"trim-signatures", trimSignatures, "Removes constant and unused arguments and results"},

    // Memory, ranges and loops
    {"forward-loads", forwardLoads, "Reuses what memory and globals are known to hold"},
    {"remove-dead-stores", removeDeadStores, "Removes stores that are overwritten unseen"},
    {"propagate-ranges", propagateRanges, "Removes the checks and masks that ranges make needless"},
    {"thread-jumps", threadJumps, "Sends edges past the branches that they decide"},
    {"form-switches", formSwitches, "Turns chains of comparisons into tables, searches and bit tests"},
    {"hoist-invariants", hoistInvariants, "Moves what never changes out of loops"},
    {"peel-loops", peelLoops, "Copies the first turn of a loop, so that later turns reuse its loads"},
    {"unroll-loops", unrollLoops, "Copies the body of a short loop once for each of its iterations"},
    {"rotate-loops", rotateLoops, "Moves the test of a loop to its bottom"},
    {"keep-in-locals", keepInLocals, "Keeps globals and fields in locals through loops"},
    {"loop-tail-calls", loopTailCalls, "Turns tail recursion into loops"},
    {"split-long-calls", splitLongCalls, "Lets the main loop of an entry point reach optimized code"},
    {"split-slow-paths", splitSlowPaths, "Moves the slow paths of short functions into new functions"},
    {"merge-failures", mergeFailures, "Lets checks that fail alike share one block"},
    {"outline-failures", outlineFailures, "Moves failures that functions share into new functions"},
    {"explain-checks", explainChecks, "Reports the checks that are left in loops", kReadsOnly},

    // AssemblyScript: tracing runtimes
    {"pin-runtime", pinRuntime, "Keeps the runtime's functions and globals until it is recognised",
        {.needs = AsRead, .provides = PinnedNames, .invalidates = {}}},
    {"recognize-runtime", recognizeRuntime, "Recognises a tracing or stub runtime",
        {.needs = AsAscWrote | PinnedNames, .provides = TracingRuntime | HiddenRuntimeState, .invalidates = AsRead}},
    {"lift-frames", liftFrames, "Turns shadow-stack frames into lists of roots on calls",
        {.needs = AsAscWrote | TracingRuntime | HiddenRuntimeState, .provides = RootLists, .invalidates = AsRead}},
    {"trim-roots", trimRoots, "Removes the roots that are constant, repeated or held by every caller",
        {.needs = RootLists, .invalidates = AsRead}},
    {"remove-barriers", removeBarriers, "Removes the write barriers that cannot act",
        {.needs = TracingRuntime | HiddenRuntimeState}},
    {"expose-runtime", exposeRuntime, "Shows the general passes what the runtime's functions really do",
        {.needs = TracingRuntime, .provides = ExposedRuntimeState, .invalidates = kInputStates | HiddenRuntimeState}},
    {"inline-barriers", inlineBarriers, "Inlines the quick test of each write barrier",
        {.needs = ExposedRuntimeState}},
    {"lay-out-frames", layOutFrames, "Makes shadow-stack frames for the roots that remain",
        {.needs = RootLists | ExposedRuntimeState, .invalidates = kInputStates | RootLists}},
    {"stress-roots", stressRoots, "For tests: collects at every allocation and overwrites what is freed", kStress},
    {"stress-barriers", stressBarriers, "For tests: collects in the smallest steps", kStress},
    {"stress-fast-path", stressFastPath, "For tests: collects between allocations that store no roots", kStress},
    {"release-runtime", releaseRuntime, "Lays out any lifted frames and hands the runtime to the general passes",
        {.invalidates = kInputStates | kRuntimeStates}},

    // AssemblyScript: allocation
    {"find-class-layouts", findClassLayouts, "Finds the fields of each class that the collector follows",
        {.needs = AsAscWrote | RootLists, .provides = ClassLayouts, .invalidates = AsRead}},
    {"allocate-from-regions", allocateFromRegions, "Makes __new carve objects out of zeroed regions",
        {.needs = AsAscWrote | ClassLayouts, .provides = Regions}},
    {"inline-library", inlineLibraryCalls, "Inlines the marking and string comparison that pay", {.needs = RootLists}},
    {"inline-for-escape", inlineForEscape, "Inlines the calls that make an object escape",
        {.needs = kForObjects, .readsCallees = true}},
    {"sink-allocations", sinkAllocations, "Allocates an object only on the path where it escapes", {.needs = kForObjects}},
    {"replace-objects", replaceObjects, "Keeps objects that do not escape in values", {.needs = kForObjects}},
    {"summarize-objects", summarizeObjects, "Tells callers which objects escape a function",
        {.needs = kForObjects, .invalidates = {}, .readsCallees = true}},
    {"predict-callbacks", predictCallbacks, "Tests for the function that a constant callback holds, to call it directly", {.needs = TracingRuntime}},
    {"explain-allocations", explainAllocations, "Reports why allocations in loops remain",
        {.needs = kForObjects, .invalidates = {}}},
    {"split-allocations", splitAllocations, "Stores an allocation's roots only when its region is full",
        {.needs = Regions | RootLists}},
    {"shorten-copies", shortenCopies, "Copies a few bytes with loads and stores", {.needs = TracingRuntime}},
    {"inline-bump-allocation", inlineBumpAllocation, "Inlines the stub runtime's allocation in hot code",
        {.needs = ExposedRuntimeState}},

    // AssemblyScript: reference counting
    {"recognize-counting", recognizeCounting, "Recognises the reference-counting runtime",
        {.needs = AsAscWrote | PinnedNames, .provides = CountingRuntime | CountCalls, .invalidates = AsRead}},
    {"post-assemblyscript", removeCountPairs, "Removes retains together with their releases", {.needs = CountCalls}},
    {"post-assemblyscript-finalize", finalizeCounts, "Removes counts of static data, and objects released at once", {.needs = CountCalls}},
    {"inline-counts", inlineCounts, "Inlines the fast paths of retains and releases",
        {.needs = CountingRuntime, .invalidates = kInputStates | CountCalls}},

    // AssemblyScript: for tests and maintenance
    {"trust-runtime", trustRuntime, "For tests: recognises a runtime by its names alone",
        {.needs = AsAscWrote | PinnedNames, .provides = TracingRuntime | HiddenRuntimeState | CountingRuntime | CountCalls, .invalidates = AsRead, .joinsBefore = "recognize-runtime"}},
    {"list-fingerprints", listFingerprints, "For maintainers: gives the fingerprints of the runtime's functions as warnings",
        {.needs = AsAscWrote, .invalidates = {}}},

    // Stack code
    {"simplify-control", simplifyControl, "Removes dead code, unused blocks and needless branches"},
    {"simplify-locals", simplifyLocals, "Keeps values on the stack in place of locals"},
    {"remove-dead-sets", removeDeadSets, "Removes writes to locals that are never read"},
    {"remove-drops", removeDrops, "Removes what only computes a dropped value"},
    {"peephole", applyPeepholes, "Shortens short runs of instructions"},
    {"form-selects", formSelects, "Turns cheap ifs into selects"},
    {"merge-tails", mergeTails, "Shares the identical ends of paths"},
    {"carry-constants", carryConstants, "Lets a constant wait on the stack for the exits that carry it"},
    {"shorten-constants", shortenConstants, "Spells constants in fewer bytes"},
    {"type-endless-blocks", typeEndlessBlocks, "Gives a block that never ends the type that follows it"},
    {"order-locals", orderLocals, "Removes unused locals and gives the busiest short indices"},

    // The whole module, as stack code
    {"remove-unused", removeUnused, "Removes the functions, globals, types and more that nothing uses", kKeepsBodies},
    {"merge-duplicates", mergeDuplicates, "Merges identical functions", kKeepsBodies},
    {"merge-similar", mergeSimilar, "Merges functions that differ only in constants"},
    {"pack-data", packData, "Leaves runs of zeros out of data segments"},
    {"order-indices", orderIndices, "Gives the most used functions, globals and types short indices"},
    {"invite-inlining", inviteInlining, "Adds empty functions, which raise V8's budget for inlining"},
};
// clang-format on

}  // namespace

std::span<const Pass> passTable() { return kPasses; }

}  // namespace whittle
