// Depths spread from callers to callees. An indirect call is taken to reach every function of its
// type in a table, so a callback counts as in a loop if it may be. Linear, as a depth can rise only
// kMaxCallerLoops times.

#include "explain/loop_nesting.h"

#include <algorithm>

#include "ssa/loops.h"

namespace whittle {
namespace {

// Beyond this, an estimate from nesting alone says little, and a function's own loops decide.
constexpr u32 kMaxCallerLoops = 3;

u32 nodeOfType(const Program& program, u32 type) {
  return program.functionCount() + program.module.types[type].canonical;
}

std::vector<HotCall> findHotCalls(const Program& program, const Function& fn) {
  const Loops loops(fn);
  std::vector<HotCall> calls;
  for (const Value call : fn.calls()) {
    const Block block = fn.blockOf(call);
    if (fn.isCold(block)) continue;
    const u32 index = fn.instr(call).a;
    const u32 target = isDirectCall(fn.op(call)) ? index : nodeOfType(program, index);
    calls.push_back({target, fn.loc(call), loops.depth(block)});
  }
  return calls;
}

void addTableEntries(const Program& program, LoopNesting& nesting) {
  for (const ElementSegment& segment : program.module.elements) {
    for (const ConstantExpression& item : segment.items) {
      if (item.back().op != Op::RefFunc) continue;
      const u32 function = item.back().a;
      const u32 node = nodeOfType(program, program.module.functions[function].type);
      nesting.calls[node].push_back({function, 0, 0});
    }
  }
}

void spreadDepths(const CallGraph& graph, const OwnCode& ownCode, u32 functionCount,
                  LoopNesting& nesting) {
  // Taken from the back, so callers come first.
  std::vector<u32> pending = graph.postorder;
  while (!pending.empty()) {
    const u32 caller = pending.back();
    pending.pop_back();
    const CallerLoops outer = nesting.callers[caller];
    for (const HotCall& call : nesting.calls[caller]) {
      const bool recurses = std::max(caller, call.target) < functionCount &&
                            graph.componentOf[caller] == graph.componentOf[call.target];
      const u32 around =
          recurses ? std::max(outer.depth, 1 + call.loopDepth) : outer.depth + call.loopDepth;
      const u32 depth = std::min(around, kMaxCallerLoops);
      if (depth <= nesting.callers[call.target].depth) continue;
      const auto own =
          call.loopDepth > 0 ? ownCode.provenanceOf(call.loc, caller).own : std::nullopt;
      nesting.callers[call.target] = {depth, own ? own->position : outer.call};
      pending.push_back(call.target);
    }
  }
}

}  // namespace

LoopNesting findLoopNesting(const Program& program, const CallGraph& graph,
                            const OwnCode& ownCode) {
  const size_t nodeCount = program.functionCount() + program.module.types.size();
  LoopNesting nesting;
  nesting.calls.resize(nodeCount);
  nesting.callers.resize(nodeCount);
  nesting.componentOf = graph.componentOf;
  for (const u32 function : graph.postorder) {
    const Function* body = liveBody(program, function);
    if (body == nullptr) continue;
    nesting.liveFunctions.push_back(function);
    nesting.calls[function] = findHotCalls(program, *body);
  }
  addTableEntries(program, nesting);
  spreadDepths(graph, ownCode, program.functionCount(), nesting);
  return nesting;
}

}  // namespace whittle
