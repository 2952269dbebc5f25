// Guesses how often each function runs, from the loops around the calls that lead to it. One walk
// down the call graph.

#include "ssa/heat.h"

#include <algorithm>

namespace whittle {
namespace {

constexpr u32 kMaxHeat = kHot + 6;

// What a function has before its direct callers are counted.
std::vector<u8> findHeatOfEntries(const Program& program) {
  std::vector<u8> heat(program.functionCount(), kRare);
  for (u32 function = 0; function < heat.size(); ++function) {
    // An indirect call may be anywhere.
    if (program.summaries[function].isAddressTaken) heat[function] = kHot;
  }
  if (program.module.start != kNone) heat[program.module.start] = kRare;
  for (const Export& exported : program.module.exports) {
    if (exported.kind == ExternalKind::Function) heat[exported.index] = kWarm;
  }
  return heat;
}

}  // namespace

void estimateHeat(Program& program, const CallGraph& graph, std::span<const BodyScan> scans) {
  std::vector<u8> heat = findHeatOfEntries(program);
  for (u32 component = graph.components.keyCount(); component-- > 0;) {
    const std::span<const u32> members = graph.components[component];
    u32 shared = kRare;
    for (const u32 function : members) shared = std::max<u32>(shared, heat[function]);
    // A recursion repeats as a loop does.
    if (program.summaries[members[0]].isRecursive) ++shared;
    for (const u32 function : members) {
      program.summaries[function].heat = std::min(shared, kMaxHeat);
      if (!program.summaries[function].isLive) continue;
      for (const BodyScan::Call call : scans[function].calls) {
        if (call.isIndirect || call.isCold) continue;
        heat[call.target] = std::clamp<u32>(shared + call.loopDepth, heat[call.target], kMaxHeat);
      }
    }
  }
}

}  // namespace whittle
