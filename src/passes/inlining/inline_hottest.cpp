// At the size levels, spends a small share of the module's bytes on the calls that run most often
// for each byte that inlining them adds. A few accessors in inner loops decide much of a program's
// speed, and asc inlines some of them at every level.
//
// Takes the time to sort the calls.

#include <algorithm>
#include <utility>

#include "analysis/frequencies.h"
#include "passes/inlining/costs.h"
#include "passes/inlining/passes.h"
#include "ssa/ssa.h"

namespace whittle {
namespace {

constexpr u32 kMaxHottestCalleeBytes = 160;
constexpr float kCallsPerRecursion = 8;
// The caller of a function in a table is unknown, and is taken to be a loop.
constexpr float kCallsThroughTable = 8;
// Runs for each call of the host and each byte added. -O3s spends all that it may.
constexpr float kMinRunsPerByte = 0.1F;

// Accessors up to this size are not counted: their copies mostly repay their bytes by sharing
// addresses and loads, and asc's -O3s inlines them at every call.
constexpr u32 kMaxFreeCalleeBytes = 12;

// At -O3s, a little less than Whittle saves over asc: on shadow-stack frames or reference counts,
// and in each constructor. The smaller levels keep more of that.
u64 bytesToSpend(const Program& program, u64 codeBytes) {
  constexpr u64 kBaseBytes = 24, kBytesPerAllocation = 12;
  constexpr u64 kPercentOfManagedCode = 10, kPercentAtSmallerLevels = 2;
  u64 bytes = kBaseBytes;
  for (u32 function = 0; function < program.functionCount(); ++function) {
    if (program.directives[function].isAllocator)
      bytes += kBytesPerAllocation * program.summaries[function].callCount;
  }
  if (program.tracksReferences) bytes += codeBytes * kPercentOfManagedCode / 100;
  return program.goal == Goal::Compact ? bytes
                                       : std::min(bytes, codeBytes * kPercentAtSmallerLevels / 100);
}

struct HotCall {
  u32 caller, callee;
  Value call;
  u32 growth;
  float runsPerByte;
};

std::vector<float> findRunsOfEntries(const Program& program) {
  std::vector<float> runs(program.functionCount());
  for (u32 function = 0; function < runs.size(); ++function) {
    if (program.summaries[function].isAddressTaken) runs[function] = kCallsThroughTable;
  }
  for (const Export& exported : program.module.exports) {
    if (exported.kind == ExternalKind::Function) runs[exported.index] = 1;
  }
  if (program.module.start != kNone) runs[program.module.start] = 0;
  return runs;
}

std::vector<HotCall> findHotCalls(const Program& program, const CallGraph& graph,
                                  std::span<const Footprint> footprints) {
  std::vector<float> runs = findRunsOfEntries(program);
  std::vector<HotCall> calls;
  std::vector<u32> lastCaller(runs.size(), kNone);
  for (size_t i = graph.postorder.size(); i-- > 0;) {
    const u32 caller = graph.postorder[i];
    const Function* fn = liveBody(program, caller);
    if (fn == nullptr || runs[caller] == 0 || fn->calls().empty()) continue;
    if (program.summaries[caller].isRecursive) runs[caller] *= kCallsPerRecursion;
    const IdMap<Block, float> frequencies = estimateFrequencies(*fn, Loops(*fn));
    for (const Value call : fn->calls()) {
      if (fn->op(call) != Op::Call) continue;
      const u32 callee = fn->instr(call).a;
      const float count = std::min(runs[caller] * frequencies[fn->blockOf(call)], kMaxFrequency);
      runs[callee] += count;
      const Footprint& footprint = footprints[callee];
      if (program.body(callee) == nullptr || !mayInline(program, callee) ||
          program.summaries[callee].isRecursive || footprint.hasHotLoop ||
          footprint.bytes > kMaxHottestCalleeBytes) {
        continue;
      }
      const u32 callBytes = bytesOfCall(*fn, call);
      // Later copies in one caller share their failures with the first.
      const bool isFirst = std::exchange(lastCaller[callee], caller) != caller;
      const u32 bytes = isFirst ? bytesInlined(footprint) : footprint.hotBytes;
      const u32 growth = std::max(bytes, callBytes + 1) - callBytes;
      calls.push_back({caller, callee, call, growth, count / static_cast<float>(growth)});
    }
  }
  std::ranges::stable_sort(calls, std::greater(), &HotCall::runsPerByte);
  return calls;
}

}  // namespace

void inlineHottestCalls(Program& program, const CallGraph& graph) {
  if (!program.awaitsInlining) return;
  u64 codeBytes = 0;
  std::vector<u32> callsLeft;
  std::vector<Footprint> footprints(program.functionCount());
  forEachLiveBody(program,
                  [&](const Function& fn) { footprints[fn.index()] = measureFootprint(fn); });
  for (const Footprint& footprint : footprints) codeBytes += footprint.bytes;
  for (const Summary& summary : program.summaries) {
    callsLeft.push_back(summary.isAddressTaken ? kNone : summary.callCount);
  }
  u64 budget = bytesToSpend(program, codeBytes);

  // A function that has been copied does not grow, and one that has grown is not copied, so the
  // footprints stay true.
  enum Role : u8 { kNoRole, kCopied, kGrown };
  std::vector<Role> roles(program.functionCount(), kNoRole);
  for (const HotCall& hot : findHotCalls(program, graph, footprints)) {
    if (hot.runsPerByte <= (program.goal == Goal::Compact ? 0 : kMinRunsPerByte)) break;
    Function& fn = *program.body(hot.caller);
    Function& callee = *program.body(hot.callee);
    const u32 refund =
        callsLeft[hot.callee] == 1 ? footprints[hot.callee].bytes + kFunctionOverheadBytes : 0;
    const bool isFree = footprints[hot.callee].bytes <= kMaxFreeCalleeBytes;
    const u32 cost = isFree ? 0 : hot.growth;
    if (cost > budget + refund || roles[hot.caller] == kCopied || roles[hot.callee] == kGrown ||
        !canInline(fn, hot.call, callee)) {
      continue;
    }
    if (!isFree) budget = budget + refund - cost;
    --callsLeft[hot.callee];
    roles[hot.caller] = kGrown;
    roles[hot.callee] = kCopied;
    callee.propagateCopies();
    inlineCall(fn, hot.call, callee);
  }
}

}  // namespace whittle
