// Says why each allocation that is left in a loop is still there.

#include "assemblyscript/allocation/allocation.h"
#include "assemblyscript/allocation/replacement_plan.h"

namespace whittle {
namespace {

// "~lib/array/Array<src/shapes/Circle>#push" becomes "`Array#push`".
std::string quotedShortName(std::string_view name) {
  std::string text;
  u32 depth = 0;
  for (const char letter : name) {
    if (letter == '<') ++depth;
    if (depth == 0) text.push_back(letter);
    if (letter == '>' && depth > 0) --depth;
    if (letter == '/' && depth == 0) text.clear();
  }
  return "`" + text + "`";
}

std::string describeCulprit(const Function& fn, Value culprit, const Runtime& runtime) {
  const Op op = fn.op(culprit);
  if (op == Op::Return) return "is returned";
  if (op == Op::GlobalSet) {
    return "is stored in " + quotedShortName(fn.module().globals[fn.instr(culprit).a].name);
  }
  if (fn.isCallTo(culprit, runtime.link) || infoOf(op).accessBytes != 0) {
    return "is stored in another object";
  }
  if (isDirectCall(op)) {
    return "escapes into " + quotedShortName(fn.module().functions[fn.instr(culprit).a].name);
  }
  return isCall(op) ? "escapes into an indirect call" : "has its address computed with";
}

}  // namespace

void explainAllocations(Function& fn, Context& context) {
  const Runtime* runtime = context.program.runtime.get();
  if (runtime == nullptr || !runtime->allocation) return;
  const auto explain = [&](Value allocation, std::string reason) {
    context.notes.explainKept(Subject::Allocation, fn.loc(allocation), true, std::move(reason));
  };
  const auto isInLoop = [&](Value value) { return context.loops().depth(fn.blockOf(value)) > 0; };

  std::vector<Value> candidates;
  bool hasCandidateInLoop = false;
  for (const Value value : fn.calls()) {
    if (!fn.isCallTo(value, runtime->newObject)) continue;
    if (!mayReplaceObjectsIn(fn, context.program)) {
      if (isInLoop(value)) explain(value, "is seen by a finalizer, a visitor or tracing");
    } else if (isSmallAllocation(fn, value, *runtime)) {
      candidates.push_back(value);
      hasCandidateInLoop = hasCandidateInLoop || isInLoop(value);
    } else if (isInLoop(value)) {
      explain(value, "has a size that is large or not constant");
    }
  }
  if (!hasCandidateInLoop) return;

  const ObjectFlow flow(fn, context, candidates);
  const ReplacementPlan plan(fn, context, flow, static_cast<u32>(candidates.size()));
  for (u32 name = 0; name < candidates.size(); ++name) {
    if (!isInLoop(candidates[name])) continue;
    if (const Value culprit = flow.names()[name].culprit) {
      explain(candidates[name], describeCulprit(fn, culprit, *runtime));
    } else if (plan.obstacle(name) != nullptr) {
      explain(candidates[name], plan.obstacle(name));
    }
  }
}

}  // namespace whittle
