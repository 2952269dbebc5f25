// Chooses the calls to inline. Sweeps go bottom-up, so each callee is already optimized and its
// footprint is real. See ssa/inline_call.cpp for when inlining is safe.
//
// Every level inlines what makes the module smaller. The speed levels also spend bytes, innermost
// loops first, within a budget for each caller.

#include "passes/passes.h"
#include "ssa/ssa.h"

namespace whittle {
namespace {

// Engines compile big functions slowly and allocate their registers badly.
constexpr u32 kMaxCallerBytes = 20000;
// Each link of a chain of single calls copies all the links below it. To keep that linear, a body
// moves only while it is small, or a fair part of it is the callee's own code.
constexpr u32 kFreelyMovedBytes = 1000;
constexpr u32 kMovedBytesPerOwnByte = 16;
// Its size, type index, count of locals and `end`.
constexpr u32 kFunctionOverheadBytes = 4;
constexpr u32 kCallBytes = 2;
// asc reads and writes every field through a call. The access is a byte longer, but other passes
// can then remove it.
constexpr u32 kAccessorSlackBytes = 1;
// Engines move a function to faster code only between calls, so a long loop is best left in a
// function that is called often.
constexpr u32 kMaxLoopingCalleeBytes = 100;

struct InlineLimits {
  // A callee that makes no calls itself gains the most: its caller can then keep values in
  // registers, and remember what memory holds.
  u32 hotBytes, hotBytesOfLeaf, hotBytesInLoop;
  // A caller may grow by this much, and by its own size.
  u32 growthBytes;
};

// asc leaves all inlining to its optimizer. Other compilers have done theirs, and chose the calls
// that remain.
InlineLimits inlineLimitsFor(const Program& program) {
  if (favorsSize(program.goal)) return {};
  const bool isFastest = program.goal == Goal::Fastest;
  if (!program.runtime)
    return isFastest ? InlineLimits{12, 20, 60, 200} : InlineLimits{8, 12, 30, 100};
  return isFastest ? InlineLimits{50, 100, 200, 1000} : InlineLimits{24, 40, 80, 300};
}

struct CallSite {
  Value call;
  u32 loopDepth;
  const Function* callee;
  bool isChosen = false;
};

class InlineChooser {
 public:
  InlineChooser(const Function& fn, const Context& context)
      : fn_(fn), context_(context), limits_(inlineLimitsFor(context.program)) {}

  bool choose(const CallSite& site) {
    const u32 callee = site.callee->index();
    const Summary& summary = context_.program.summaries[callee];
    const u32 callBytes = kCallBytes + 2 * static_cast<u32>(fn_.operands(site.call).size());
    // The callee's `return` goes too.
    const u32 bodyBytes = summary.footprint.bytes - 1;
    const u32 slack =
        context_.program.runtime && !summary.footprint.hasHotCall ? kAccessorSlackBytes : 0;
    if (bodyBytes <= callBytes + slack || context_.program.directives[callee].alwaysInline)
      return true;

    const u32 growth = bodyBytes - callBytes;
    const u32 ownBytes = fn_.module().functions[callee].inputBytes;
    const bool movesBody = !summary.isAddressTaken && !summary.isRecursive &&
                           bodyBytes <= kFreelyMovedBytes + kMovedBytesPerOwnByte * ownBytes &&
                           u64{growth} * summary.callCount <= bodyBytes + kFunctionOverheadBytes;
    const bool isFree =
        movesBody && (favorsSize(context_.goal) || suitsSpeed(site, summary.footprint));
    if (!isFree && !speedsUp(site, summary.footprint)) return false;

    if (callerBytes_ == 0) {
      callerBytes_ = estimateBytes(fn_);
      growthLeft_ = limits_.growthBytes + callerBytes_;
    }
    if (callerBytes_ + growth > kMaxCallerBytes || (!isFree && growth > growthLeft_)) return false;
    callerBytes_ += growth;
    if (!isFree) growthLeft_ -= growth;
    return true;
  }

 private:
  bool suitsSpeed(const CallSite& site, const Footprint& footprint) const {
    if (context_.program.directives[site.callee->index()].isCold) return false;
    if (fn_.isCold(fn_.blockOf(site.call))) return false;
    return !footprint.hasHotLoop || footprint.hotBytes <= kMaxLoopingCalleeBytes;
  }

  bool speedsUp(const CallSite& site, const Footprint& footprint) const {
    const u32 outsideLoops = footprint.hasHotCall ? limits_.hotBytes : limits_.hotBytesOfLeaf;
    const u32 limit = site.loopDepth > 0 ? limits_.hotBytesInLoop : outsideLoops;
    return footprint.hotBytes <= limit && footprint.bytes <= 2 * limit &&
           suitsSpeed(site, footprint);
  }

  const Function& fn_;
  const Context& context_;
  InlineLimits limits_;
  u32 callerBytes_ = 0, growthLeft_ = 0;
};

std::vector<CallSite> findCallSites(const Function& fn, Context& context) {
  std::vector<CallSite> sites;
  for (const Value value : fn.calls()) {
    if (!isDirectCall(fn.op(value))) continue;
    const Directives& directives = context.program.directives[fn.instr(value).a];
    const Function* callee = context.finishedBody(fn.instr(value).a);
    if (callee == nullptr || directives.isPinned || directives.neverInline) continue;
    if (!canInline(fn, value, *callee)) continue;
    const u32 depth = favorsSize(context.goal) ? 0 : context.loops().depth(fn.blockOf(value));
    sites.push_back({value, depth, callee});
  }
  return sites;
}

}  // namespace

void inlineCalls(Function& fn, Context& context) {
  std::vector<CallSite> sites = findCallSites(fn, context);
  std::vector<u32> byHeat(sites.size());
  for (u32 i = 0; i < sites.size(); ++i) byHeat[i] = i;
  std::sort(byHeat.begin(), byHeat.end(), [&](u32 a, u32 b) {
    return std::pair(sites[b].loopDepth, a) < std::pair(sites[a].loopDepth, b);
  });
  InlineChooser chooser(fn, context);
  for (const u32 index : byHeat) sites[index].isChosen = chooser.choose(sites[index]);

  // Backwards, so that splitting a block moves each instruction once.
  for (size_t i = sites.size(); i-- > 0;) {
    if (sites[i].isChosen) inlineCall(fn, sites[i].call, *sites[i].callee);
  }
}

}  // namespace whittle
