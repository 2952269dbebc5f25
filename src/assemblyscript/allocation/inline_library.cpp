// Inlining decisions for functions of asc's library, where size alone misleads the inliner.
// Inlining changes no behaviour, so nothing is assumed of them.
//
// - Marking an object takes one call, not three.
// - `__visit` is inlined only where it visits elements. A copy for each field costs more than it
//   gains.
// - Most string comparisons end at the first character, so the call is most of their cost.

#include <algorithm>

#include "assemblyscript/allocation/allocation.h"
#include "assemblyscript/allocation/routine.h"
#include "assemblyscript/runtime.h"
#include "ssa/ssa.h"

namespace whittle {
namespace {

// The calls to `callee` in `fn` that are in a loop, or those that are not.
std::vector<Value> findLibraryCalls(const Function& fn, u32 callee, bool inLoop) {
  const Loops loops(fn);
  std::vector<Value> calls;
  for (const Value value : fn.calls()) {
    const bool isInLoop = loops.depth(fn.blockOf(value)) > 0;
    if (fn.isCallTo(value, callee) && isInLoop == inLoop) calls.push_back(value);
  }
  return calls;
}

template <typename Visit>
void forEachCallerOf(Program& program, const CallGraph& graph, u32 callee, Visit visit) {
  for (u32 caller = 0; caller < graph.callees.size(); ++caller) {
    const std::vector<u32>& callees = graph.callees[caller];
    if (std::find(callees.begin(), callees.end(), callee) != callees.end()) {
      visit(*program.body(caller));
    }
  }
}

void shareFieldVisits(Program& program, const CallGraph& graph) {
  const u32 visit = program.runtime->visit;
  if (program.runtime->kind != RuntimeKind::Incremental || visit == kNone ||
      program.module.signatureOf(visit).params.size() != 2)
    return;
  const u32 visitField = addRoutine(program, "~whittle/visitField", 2, 0);
  program.directives[visitField].neverInline = true;
  Routine code(program, visitField);
  code.call(visit, {code.param(0), code.param(1)});
  code.leave();
  code.finish();
  forEachCallerOf(program, graph, visit, [&](Function& fn) {
    for (const Value call : findLibraryCalls(fn, visit, false)) fn.setCallee(call, visitField);
  });
}

void inlineStringComparisons(Program& program, const CallGraph& graph) {
  const u32 compare = program.runtime->library.compareStrings;
  if (compare == kNone || program.body(compare) == nullptr) return;
  const u32 equals = program.runtime->library.stringEquals;
  Function& callee = *program.body(compare);
  callee.propagateCopies();
  forEachCallerOf(program, graph, compare, [&](Function& fn) {
    for (const Value call : findLibraryCalls(fn, compare, fn.index() != equals)) {
      if (canInline(fn, call, callee)) inlineCall(fn, call, callee);
    }
  });
}

}  // namespace

void inlineLibraryCalls(Program& program, const CallGraph& graph) {
  if (!program.runtime || program.runtime->kind == RuntimeKind::Counted) return;
  for (const u32 function : {program.runtime->parts.linkTo, program.runtime->parts.unlink}) {
    if (function != kNone) program.directives[function].alwaysInline = true;
  }
  shareFieldVisits(program, graph);
  if (program.goal == Goal::Fastest) inlineStringComparisons(program, graph);
}

}  // namespace whittle
