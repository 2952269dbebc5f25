// Traits flow from callees to callers, and faults of parameters from callers to callees. Each is a
// fact that is false until something implies it, so one linear propagation settles recursion too.
//
// A call that only releases its own holds lowers no count below where it was, with one exception:
// freeing an object that it made releases that object's fields. Those give back what the call added
// when it stored them, unless it moved an older count there.

#include "assemblyscript/counting/call_facts.h"

#include <algorithm>
#include <bit>

namespace whittle {
namespace {

// Recursive functions start with no origin and gain some in each round.
constexpr u32 kMaxOriginRounds = 5;

// asc compiles `return a ? a : b` without a retain, so a retained result has to be proved.
Origin resultOriginOf(const Function& fn, const CountedRuntime& runtime,
                      std::span<const Origin> results) {
  const Origins origins(fn, runtime, results);
  Origin result = origins.result();
  if (result.has(Origin::Retained) && !Holds(fn, runtime, origins).returnsOwnCount()) {
    result.add({Origin::Loaded});
  }
  return result;
}

// Returns whether any result gained an origin.
bool growResultOrigins(const Program& program, const CountedRuntime& runtime,
                       std::span<const u32> functions, std::vector<Origin>& results) {
  bool hasGrown = false;
  for (const u32 function : functions) {
    const Origin before = results[function];
    if (function == runtime.retain) {
      results[function] = {Origin::Retained};
    } else if (function == runtime.allocate) {
      results[function] = {Origin::Fresh};
    } else if (program.body(function) && program.summaries[function].isLive &&
               !program.directives[function].isPinned &&
               program.module.signatureOf(function).results.size() == 1) {
      results[function].add(resultOriginOf(*program.body(function), runtime, results));
    } else {
      results[function] = {Origin::Unknown};
    }
    hasGrown |= results[function] != before;
  }
  return hasGrown;
}

std::vector<Origin> findResultOrigins(const Program& program, const CallGraph& graph,
                                      const CountedRuntime& runtime) {
  std::vector<Origin> results(program.functionCount());
  for (u32 component = 0; component < graph.components.keyCount(); ++component) {
    const std::span<const u32> functions = graph.components[component];
    const bool isRecursive = program.summaries[functions[0]].isRecursive;
    u32 rounds = 0;
    while (growResultOrigins(program, runtime, functions, results) && isRecursive) {
      if (++rounds < kMaxOriginRounds) continue;
      for (const u32 function : functions) results[function].add({Origin::Unknown});
      break;
    }
  }
  return results;
}

// What an instruction itself writes to memory. Integers cannot be told from references.
Origin storedOrigin(const Function& fn, Value inst, const Origins& origins) {
  if (fn.op(inst) == Op::MemoryCopy) return {Origin::Loaded};
  if (!isValueStore(fn, inst) || fn.type(fn.operand(inst, 1)).isFloat()) return {};
  return origins[fn.operand(inst, 1)];
}

}  // namespace

CallFacts::CallFacts(const Program& program, const CallGraph& graph, const CountedRuntime& runtime)
    : program_(program), runtime_(runtime), results_(findResultOrigins(program, graph, runtime)) {
  u32 factCount = 0;
  const size_t targetCount = program.functionCount() + program.module.types.size();
  for (u32 target = 0; target < targetCount; ++target) {
    starts_.push_back(factCount);
    factCount += kTraitCount + paramCountOf(target) * kParamFaultCount;
  }
  facts_ = Implications(factCount);
  describeOutside();
  describeTables();
  describeRuntime();
  forEachBodyBottomUp(program, graph, [&](const Function& fn) { describeBody(fn); });
  facts_.solve();
}

u32 CallFacts::targetOfType(u32 type) const {
  return program_.functionCount() + program_.module.types[type].canonical;
}

u32 CallFacts::targetOf(const Function& fn, Value call) const {
  return isDirectCall(fn.op(call)) ? fn.instr(call).a : targetOfType(fn.instr(call).a);
}

u32 CallFacts::paramCountOf(u32 target) const {
  const Module& module = program_.module;
  const u32 functionCount = program_.functionCount();
  const u32 type = target < functionCount ? module.functions[target].type : target - functionCount;
  return module.types[type].params.size();
}

void CallFacts::distrustCallers(u32 target) {
  for (u32 param = 0; param < paramCountOf(target); ++param) {
    facts_.state(faultOf(target, param, ParamFault::Uncounted));
    facts_.state(faultOf(target, param, ParamFault::Unowned));
  }
}

void CallFacts::distrustCallee(u32 target) {
  facts_.state(traitOf(target, Trait::Lowers));
  facts_.state(traitOf(target, Trait::Stores));
  facts_.state(traitOf(target, Trait::Moves));
}

void CallFacts::inheritTraits(u32 caller, u32 callee) {
  for (const Trait trait : {Trait::Lowers, Trait::Frees, Trait::Moves, Trait::Stores}) {
    facts_.imply(traitOf(callee, trait), traitOf(caller, trait));
  }
}

void CallFacts::followParams(u32 function, u32 params, ParamFault fault, u32 conclusion) {
  for (; params != 0; params &= params - 1) {
    facts_.imply(faultOf(function, std::countr_zero(params), fault), conclusion);
  }
}

// The host may pass anything to an export, and may call back in from an import.
void CallFacts::describeOutside() {
  for (const Export& exported : program_.module.exports) {
    if (exported.kind == ExternalKind::Function) distrustCallers(exported.index);
  }
  for (u32 function = 0; function < program_.functionCount(); ++function) {
    if (!program_.body(function)) distrustCallee(function);
  }
}

void CallFacts::describeTables() {
  const Module& module = program_.module;
  const bool isShared =
      module.features.hasAny(Features(Feature::ReferenceTypes) | Feature::FunctionReferences |
                             Feature::Gc) ||
      std::ranges::any_of(module.tables,
                          [](const Table& table) { return table.import.has_value(); }) ||
      std::ranges::count(module.exports, ExternalKind::Table, &Export::kind) > 0;
  if (isShared) {
    for (u32 type = 0; type < module.types.size(); ++type) distrustCallee(targetOfType(type));
    for (u32 function = 0; function < program_.functionCount(); ++function) {
      if (program_.summaries[function].isAddressTaken) distrustCallers(function);
    }
    return;
  }
  for (const ElementSegment& segment : module.elements) {
    for (const ConstantExpression& item : segment.items) {
      if (item[0].op != Op::RefFunc) continue;
      const u32 function = item[0].a, target = targetOfType(module.functions[function].type);
      inheritTraits(target, function);
      for (u32 param = 0; param < paramCountOf(function); ++param) {
        for (const ParamFault fault : {ParamFault::Uncounted, ParamFault::Unowned}) {
          facts_.imply(faultOf(target, param, fault), faultOf(function, param, fault));
        }
      }
    }
  }
}

// The runtime's own stores are bookkeeping, so its entry points take no traits from their bodies.
void CallFacts::describeRuntime() {
  const auto lowers = [&](u32 function) {
    if (function != kNone) facts_.state(traitOf(function, Trait::Lowers));
  };
  // Reached only by calls through a table or with a handler, where no hold is followed.
  facts_.state(traitOf(runtime_.retain, Trait::Moves));
  lowers(runtime_.release);
  lowers(runtime_.decrement);
  if (runtime_.hasCycles) lowers(runtime_.collect);
  if (runtime_.allocatorCollects) std::ranges::for_each(runtime_.allocatorFunctions, lowers);
}

void CallFacts::describeBody(const Function& fn) {
  const Origins origins = originsOf(fn);
  const Holds holds(fn, runtime_, origins);
  Owners owners(fn, runtime_);
  const bool isEntryPoint = std::ranges::count(program_.runtime->pinned, fn.index()) > 0;
  holds.walk([&](Value inst, Values open) {
    if (runtime_.isCount(fn, inst)) {
      describeCount(fn, inst, origins, holds);
    } else if (isCall(fn.op(inst)) && !runtime_.isAbort(fn, inst)) {
      owners.clear();
      for (const Value hold : open) owners.add(hold);
      describeCall(fn, inst, origins, owners);
      if (!isEntryPoint) inheritTraits(fn.index(), targetOf(fn, inst));
    } else if (!isEntryPoint) {
      const Origin stored = storedOrigin(fn, inst, origins);
      if (stored.mayBeReference()) facts_.state(traitOf(fn.index(), Trait::Stores));
      if (stored.params != 0 || stored.has(Origin::Loaded)) {
        facts_.state(traitOf(fn.index(), Trait::Moves));
      }
    }
  });
}

void CallFacts::describeCall(const Function& fn, Value call, const Origins& origins,
                             const Owners& owners) {
  const u32 target = targetOf(fn, call);
  for (u32 param = 0; param < paramCountOf(target); ++param) {
    const Value argument = fn.operand(call, param);
    const u32 uncounted = faultOf(target, param, ParamFault::Uncounted);
    if (origins[argument].has(Origin::Fresh | Origin::Computed)) facts_.state(uncounted);
    followParams(fn.index(), origins[argument].params, ParamFault::Uncounted, uncounted);

    const u32 unowned = faultOf(target, param, ParamFault::Unowned);
    const auto needed = owners.paramsNeededBy(argument);
    if (!needed) facts_.state(unowned);
    followParams(fn.index(), needed.value_or(0), ParamFault::Unowned, unowned);
  }
}

void CallFacts::describeCount(const Function& fn, Value call, const Origins& origins,
                              const Holds& holds) {
  const u32 frees = traitOf(fn.index(), Trait::Frees), moves = traitOf(fn.index(), Trait::Moves);
  const Value object = fn.operand(call, 0);
  if (runtime_.isRelease(fn, call)) {
    if (!holds.isBalanced(object) || runtime_.allocatorCollects)
      return facts_.state(traitOf(fn.index(), Trait::Lowers));
    // One more count on an object that had one frees nothing when it ends.
    if (!runtime_.isRetain(fn, object)) return facts_.state(frees);
    const Origin retained = origins[fn.operand(object, 0)];
    if (retained.has(Origin::Fresh | Origin::Computed)) facts_.state(frees);
    followParams(fn.index(), retained.params, ParamFault::Uncounted, frees);
  } else {
    if (origins[object].has(Origin::Computed)) facts_.state(moves);
    followParams(fn.index(), origins[object].params, ParamFault::Uncounted, moves);
  }
}

bool CallFacts::anyHasFault(u32 function, u32 params, ParamFault fault) const {
  for (; params != 0; params &= params - 1) {
    if (facts_[faultOf(function, std::countr_zero(params), fault)]) return true;
  }
  return false;
}

bool CallFacts::mayBeUncounted(const Function& fn, Origin origin) const {
  return origin.has(Origin::Fresh | Origin::Computed) ||
         anyHasFault(fn.index(), origin.params, ParamFault::Uncounted);
}

bool CallFacts::areBorrowed(const Function& fn, u32 params) const {
  return !anyHasFault(fn.index(), params, ParamFault::Unowned);
}

bool CallFacts::mayLowerCounts(const Function& fn, Value call) const {
  if (runtime_.isAbort(fn, call)) return false;
  const auto has = [&](Trait trait) { return facts_[traitOf(targetOf(fn, call), trait)]; };
  return has(Trait::Lowers) || (has(Trait::Frees) && has(Trait::Moves));
}

bool CallFacts::mayStoreReference(const Function& fn, Value inst, const Origins& origins) const {
  if (!isCall(fn.op(inst))) return storedOrigin(fn, inst, origins).mayBeReference();
  return !runtime_.isAbort(fn, inst) && facts_[traitOf(targetOf(fn, inst), Trait::Stores)];
}

}  // namespace whittle
