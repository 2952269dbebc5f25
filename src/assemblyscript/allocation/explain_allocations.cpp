// Says why each allocation that is left on a hot path is still there.

#include "assemblyscript/allocation/allocation.h"
#include "assemblyscript/allocation/replacement_plan.h"
#include "assemblyscript/source_names.h"

namespace whittle {
namespace {

std::string describeCallee(std::string_view function) {
  const std::string name = shortName(function);
  if (isLibraryName(function)) {
    for (const char* ending : {"#__set", "#__uset", "#push", "#unshift", "#fill"}) {
      if (name.ends_with(ending)) return "is stored in an array";
    }
    if (name == "Map#set") return "is stored in a map";
    if (name == "Set#add") return "is stored in a set";
  }
  const bool isField = name.contains("#set:") || name.ends_with(kConstructorSuffix);
  return isField ? "is stored in another object" : "is passed to `" + name + "`";
}

std::string describeCulprit(const Function& fn, Value culprit, const Runtime& runtime) {
  const Op op = fn.op(culprit);
  if (op == Op::Return) return "is returned";
  if (op == Op::GlobalSet)
    return "is stored in `" + shortName(fn.module().globals[fn.instr(culprit).a].name) + "`";
  if (fn.isCallTo(culprit, runtime.link) || infoOf(op).accessBytes != 0) {
    return "is stored in another object";
  }
  if (isDirectCall(op)) return describeCallee(fn.module().functions[fn.instr(culprit).a].name);
  return isCall(op) ? "is passed to a function value" : "is used as an address";
}

// `heap.alloc` and the growing of a buffer. Within the runtime they are only steps of a `__new`.
bool isRawAllocation(const Function& fn, Value call, const Runtime& runtime) {
  return (fn.isCallTo(call, runtime.renew) || fn.isCallTo(call, runtime.alloc) ||
          fn.isCallTo(call, runtime.realloc)) &&
         !isRuntimeName(fn.module().functions[fn.index()].name);
}

}  // namespace

void explainAllocations(Function& fn, Context& context) {
  const Runtime* runtime = context.program.runtime.get();
  if (!context.program.explains || runtime == nullptr || !runtime->allocation) return;
  context.notes.markExamined(Subject::Allocation);
  const auto explain = [&](Value allocation, std::string reason) {
    const Block block = fn.blockOf(allocation);
    if (fn.isCold(block)) return;
    context.notes.explainKept(Subject::Allocation, fn.loc(allocation), context.loops().depth(block),
                              std::move(reason));
  };

  std::vector<Value> candidates;
  for (const Value value : fn.calls()) {
    const bool isNew = fn.isCallTo(value, runtime->newObject);
    if (isNew && !mayReplaceObjectsIn(fn, context.program)) {
      explain(value, "is seen by a finalizer, a visitor or tracing");
    } else if (isNew && isSmallAllocation(fn, value, *runtime)) {
      candidates.push_back(value);
    } else if (isNew || isRawAllocation(fn, value, *runtime)) {
      explain(value, "has a size that is large or not constant");
    }
  }
  if (candidates.empty()) return;

  const ObjectFlow flow(fn, context, candidates);
  const ReplacementPlan plan(fn, context, flow, static_cast<u32>(candidates.size()));
  for (u32 name = 0; name < candidates.size(); ++name) {
    if (const Value culprit = flow.names()[name].culprit) {
      explain(candidates[name], describeCulprit(fn, culprit, *runtime));
    } else {
      const char* obstacle = plan.obstacle(name);
      explain(candidates[name], obstacle != nullptr ? obstacle : "was not taken off the heap");
    }
  }
}

}  // namespace whittle
