// Chooses the calls to inline. Sweeps go bottom-up, so each callee is already optimized and its
// footprint is real.
//
// Every level inlines what makes the module smaller. The others also spend bytes by benefit: the
// more often a call runs and the more of the callee folds away, the larger the callee may be. The
// best calls go first, within a budget for each caller.

#include <algorithm>

#include "analysis/frequencies.h"
#include "passes/inlining/costs.h"
#include "passes/inlining/passes.h"
#include "passes/memory/passes.h"
#include "passes/passes.h"
#include "passes/ranges/passes.h"
#include "ssa/ssa.h"

namespace whittle {
namespace {

// Engines compile big functions slowly and allocate their registers badly.
constexpr u32 kMaxCallerBytes = 20000;
// V8 inlines at most 60 calls into one function, nested ones included, so a caller that gathers
// many hot calls loses more than it gains.
constexpr u32 kMaxHotCalls = 24;
// Each link of a chain of single calls copies all the links below it. To keep that linear, a body
// moves only while it is small, or a fair part of it is the callee's own code.
constexpr u32 kFreelyMovedBytes = 1000;
constexpr u32 kMovedBytesPerOwnByte = 16;
// asc reads and writes every field through a call. The access is a byte longer, but other passes
// can then remove it.
constexpr u32 kAccessorSlackBytes = 1;
// Each costs a byte more as a branch than as a return.
constexpr u32 kMaxShrinkingExits = 12;
// Engines move a function to faster code only between calls, so a long loop is best left in a
// function that is called often.
constexpr u32 kMaxLoopingCalleeBytes = 100;
// A constant argument is taken to fold this share of the callee away, up to half in all.
constexpr float kShareFoldedPerConstant = 0.125F;
// A call that runs less often than this for each call of a hot function counts as warm.
constexpr float kMinHotFrequency = 0.2F;

// The most hot bytes of a callee. One that makes no calls itself gains the most: its caller can
// then keep values in registers, and remember what memory holds.
struct CalleeLimit {
  u32 calling, leaf;
};

struct InlineLimits {
  // For a call that runs once for each call of the host, in a function that runs often, and in a
  // loop of its caller.
  CalleeLimit warm, hot, inLoop;
  // A caller may grow by this much, and by its own size.
  u32 growthBytes;
};

InlineLimits inlineLimitsFor(const Program& program) {
  const bool isRaw = program.awaitsInlining;
  switch (program.goal) {
    case Goal::Fastest:
      return isRaw ? InlineLimits{{30, 60}, {50, 120}, {200, 300}, 1000}
                   : InlineLimits{{12, 20}, {12, 20}, {60, 100}, 200};
    case Goal::Fast:
      return isRaw ? InlineLimits{{16, 30}, {24, 60}, {80, 160}, 300}
                   : InlineLimits{{8, 12}, {8, 12}, {30, 30}, 100};
    default: return {};
  }
}

struct CallSite {
  Value call;
  const Function* callee;
  bool isInLoop = false;
  float frequency = 0;  // For each call of the caller.
  bool isChosen = false;
};

class InlineChooser {
 public:
  InlineChooser(const Function& fn, const Program& program, const InlineLimits& limits)
      : fn_(fn), program_(program), limits_(limits) {}

  bool choose(const CallSite& site) {
    const u32 callee = site.callee->index();
    const Summary& summary = program_.summaries[callee];
    const u32 callBytes = bytesOfCall(fn_, site.call);
    const u32 bodyBytes = bytesInlined(summary.footprint);
    const u32 slack =
        program_.awaitsInlining && summary.footprint.hotCalls == 0 ? kAccessorSlackBytes : 0;
    if (bodyBytes <= callBytes + slack || program_.directives[callee].alwaysInline) return true;

    const u32 growth = bodyBytes - callBytes;
    const u32 ownBytes = fn_.module().functions[callee].inputBytes;
    const bool movesBody = !summary.isAddressTaken && !summary.isRecursive &&
                           bodyBytes <= kFreelyMovedBytes + kMovedBytesPerOwnByte * ownBytes &&
                           u64{growth} * summary.callCount <= bodyBytes + kFunctionOverheadBytes;
    const bool suitsGoal = favorsSize(program_.goal)
                               ? summary.footprint.exitCount <= kMaxShrinkingExits
                               : suitsSpeed(site);
    const bool isFree = movesBody && suitsGoal;
    if (!isFree && !speedsUp(site)) return false;

    return spend(summary, growth, isFree);
  }

 private:
  bool spend(const Summary& callee, u32 growth, bool isFree) {
    if (caller_.bytes == 0) {
      caller_ = measureFootprint(fn_);
      growthLeft_ = limits_.growthBytes + caller_.bytes;
    }
    const u32 addedCalls = std::max(callee.footprint.hotCalls, 1U) - 1;
    const bool crowdsEngine = program_.awaitsInlining && callee.heat >= kHot && addedCalls > 0 &&
                              caller_.hotCalls + addedCalls > kMaxHotCalls;
    if (crowdsEngine || caller_.bytes + growth > kMaxCallerBytes ||
        (!isFree && growth > growthLeft_))
      return false;
    caller_.bytes += growth;
    caller_.hotCalls += addedCalls;
    if (!isFree) growthLeft_ -= growth;
    return true;
  }

  const Footprint& footprintOf(const CallSite& site) const {
    return program_.summaries[site.callee->index()].footprint;
  }

  bool suitsSpeed(const CallSite& site) const {
    if (program_.directives[site.callee->index()].isCold) return false;
    if (fn_.isCold(fn_.blockOf(site.call))) return false;
    const Footprint& footprint = footprintOf(site);
    return !footprint.hasHotLoop || footprint.hotBytes <= kMaxLoopingCalleeBytes;
  }

  CalleeLimit limitAt(const CallSite& site) const {
    const u32 heat = program_.summaries[fn_.index()].heat;
    if (site.isInLoop && site.frequency >= kMinHotFrequency)
      return heat == kRare ? limits_.hot : limits_.inLoop;
    if (heat == kRare) return {};
    return site.isInLoop || heat >= kHot ? limits_.hot : limits_.warm;
  }

  bool speedsUp(const CallSite& site) const {
    // One level of a recursion saves one call of many. inline-guards serves its base case.
    if (program_.summaries[site.callee->index()].isRecursive) return false;
    const Footprint& footprint = footprintOf(site);
    const CalleeLimit limits = limitAt(site);
    const auto constants = std::ranges::count_if(
        fn_.operands(site.call), [&](Value argument) { return fn_.isConstant(argument); });
    const float kept = std::max(0.5F, 1 - kShareFoldedPerConstant * static_cast<float>(constants));
    const float limit =
        static_cast<float>(footprint.hotCalls > 0 ? limits.calling : limits.leaf) / kept;
    return static_cast<float>(footprint.hotBytes) <= limit &&
           static_cast<float>(footprint.bytes) <= 2 * limit && suitsSpeed(site);
  }

  const Function& fn_;
  const Program& program_;
  InlineLimits limits_;
  Footprint caller_;  // With the calls chosen so far; measured when it is first needed.
  u32 growthLeft_ = 0;
};

std::vector<CallSite> findCallSites(const Function& fn, Context& context) {
  std::vector<CallSite> sites;
  for (const Value value : fn.calls()) {
    if (!isDirectCall(fn.op(value))) continue;
    const Function* callee = context.finishedBody(fn.instr(value).a);
    if (callee == nullptr || !mayInline(context.program, callee->index())) continue;
    if (canInline(fn, value, *callee)) sites.push_back({value, callee});
  }
  if (sites.empty() || favorsSize(context.goal)) return sites;
  const Loops& loops = context.loops();
  const IdMap<Block, float> frequencies = estimateFrequencies(fn, loops);
  for (CallSite& site : sites) {
    site.isInLoop = loops.depth(fn.blockOf(site.call)) > 0;
    site.frequency = frequencies[fn.blockOf(site.call)];
  }
  return sites;
}

void inlineWithin(const InlineLimits& limits, Function& fn, Context& context) {
  std::vector<CallSite> sites = findCallSites(fn, context);
  std::vector<std::pair<float, u32>> byBenefit;
  for (u32 i = 0; i < sites.size(); ++i) {
    const Footprint& footprint = context.program.summaries[sites[i].callee->index()].footprint;
    byBenefit.emplace_back(-sites[i].frequency / static_cast<float>(footprint.bytes), i);
  }
  std::ranges::sort(byBenefit);
  InlineChooser chooser(fn, context.program, limits);
  for (const auto [benefit, index] : byBenefit)
    sites[index].isChosen = chooser.choose(sites[index]);

  // Backwards, so that splitting a block moves each instruction once.
  for (size_t i = sites.size(); i-- > 0;) {
    if (sites[i].isChosen) inlineCall(fn, sites[i].call, *sites[i].callee);
  }
}

}  // namespace

void inlineCalls(Function& fn, Context& context) {
  inlineWithin(inlineLimitsFor(context.program), fn, context);
}

// For the functions of the runtime, once they are no longer pinned.
void inlineShrinkingCalls(Function& fn, Context& context) {
  if (context.program.runtimeName.empty()) return;
  const u32 version = fn.version();
  inlineWithin({}, fn, context);
  if (fn.version() == version) return;
  // The sweeps are over, and few functions need these again.
  runInOrder(
      {simplifyArithmetic, mergeBlocks, forwardLoads, reassociate, numberValues, propagateRanges},
      fn, context);
}

}  // namespace whittle
