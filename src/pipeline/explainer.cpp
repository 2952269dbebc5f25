#include "pipeline/explainer.h"

#include <algorithm>

#include "explain/costs.h"
#include "pipeline/observer.h"

namespace whittle {

Location locationOf(const Module& module, SourceLoc loc) {
  const SourcePosition& position = module.locations[loc];
  return {position.source, position.line, position.column};
}

void Explainer::watchCalls(const Program& program, const CallGraph& graph) {
  const auto isExamined = [](const Notes& notes) {
    return std::ranges::contains(notes.isExamined, true);
  };
  if (!nesting_ && std::ranges::any_of(program.notes, isExamined))
    nesting_ = findLoopNesting(program, graph, ownCode);
}

void Explainer::finish(Program& program, const CallGraph& graph, std::vector<CostReport>& costs) {
  const Module& module = program.module;
  if (!nesting_) nesting_ = findLoopNesting(program, graph, ownCode);
  for (Cost& cost : rankCosts(program, *nesting_, ownCode)) {
    costs.push_back({cost.subject, std::move(cost.wording.reason), std::string(cost.wording.advice),
                     displayName(module, cost.function), cost.loopDepth,
                     locationOf(module, cost.position), locationOf(module, cost.calledAt)});
  }
  for (u32 function = 0; function < program.functionCount(); ++function) {
    for (Remark& remark : program.notes[function].remarks)
      remark.loc = ownCode.ownPositionOf(remark.loc, function);
    if (Function* body = program.body(function)) ownCode.removeChains(*body);
  }
}

}  // namespace whittle
