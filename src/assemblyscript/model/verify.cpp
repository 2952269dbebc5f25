// Checks each function of the runtime, and each that those call, against the table of fingerprints.
//
// A `__finalize` becomes part of the function that frees objects. If only the outline of that
// function is known, the module has a finalizer, and the passes assume nothing of what freeing
// does.
//
// Linear in the runtime, which has about sixty functions.

#include <algorithm>
#include <utility>

#include "assemblyscript/model/steps.h"
#include "support/concat.h"
#include "support/function_ref.h"

namespace whittle {
namespace {

constexpr u32 kKnownFingerprints[] = {
#include "assemblyscript/model/fingerprints.def"
};

constexpr size_t kMaxNamesInWarning = 3;

bool isKnownFingerprint(u32 fingerprint) {
  return std::ranges::contains(kKnownFingerprints, fingerprint);
}

// Nothing is assumed of what these do. The visitors are read, by observers.cpp among others.
bool isOutsideRuntime(const FunctionDefinition& function) {
  return function.import || function.name == kCopyName || function.name == kVisitMembersName ||
         function.name == kVisitGlobalsName;
}

// `visit` returns whether the function is known, and so calls only what the runtime may call.
void forEachRuntimeFunction(const Program& program, const RuntimeVariant& variant,
                            FunctionRef<bool(const Function&)> visit) {
  const Module& module = program.module;
  std::vector<u8> isSeen(program.functionCount());
  std::vector<u32> pending;
  const auto reach = [&](u32 function) {
    if (!isOutsideRuntime(module.functions[function]) && std::exchange(isSeen[function], 1) == 0)
      pending.push_back(function);
  };
  for (u32 function = 0; function < program.functionCount(); ++function) {
    // A method counts only if the runtime calls it; a program may use accessors that it does not.
    const FunctionDefinition& definition = module.functions[function];
    if ((variant.owns(definition) && !definition.name.contains('#')) ||
        definition.name == kStackCheckName)
      reach(function);
  }
  while (!pending.empty()) {
    const Function& fn = *program.body(pending.back());
    pending.pop_back();
    const bool isKnown = visit(fn);
    for (const Value call : fn.calls()) {
      if (fn.op(call) != Op::Call || reportsFailure(fn, call)) continue;
      if (isKnown || variant.owns(module.functions[fn.instr(call).a])) reach(fn.instr(call).a);
    }
  }
}

u32 findFinalizing(const Module& module, const RuntimeVariant& variant) {
  return variant.finalizing.empty() ? kNone
                                    : findFunction(module, variant.collector, variant.finalizing);
}

}  // namespace

Verdict verifyRuntime(const Program& program, const RuntimeVariant& variant) {
  const u32 finalizing = findFinalizing(program.module, variant);
  Verdict verdict;
  forEachRuntimeFunction(program, variant, [&](const Function& fn) {
    if (isKnownFingerprint(fingerprintOf(fn))) return true;
    if (fn.index() == finalizing && isKnownFingerprint(outlineOf(fn, variant))) {
      verdict.hasFinalizer = true;
    } else {
      verdict.changedFunctions.push_back(fn.index());
    }
    return false;
  });
  return verdict;
}

void warnOfChanges(Program& program, std::vector<u32> functions) {
  std::ranges::sort(functions);
  std::string text =
      "The AssemblyScript runtime is not one that Whittle knows, so only the general passes ran. "
      "It differs in ";
  for (size_t index = 0; index < std::min(functions.size(), kMaxNamesInWarning); ++index) {
    append(text, {index == 0 ? "" : ", ", program.module.functions[functions[index]].name});
  }
  if (functions.size() > kMaxNamesInWarning) {
    append(text, {" and ", u64{functions.size() - kMaxNamesInWarning}, " more"});
  }
  program.warnings.push_back(text + ".");
}

void listFingerprints(Program& program, const CallGraph& /*graph*/) {
  const RuntimeVariant* variant = findVariant(program.module);
  if (variant == nullptr) return;
  const u32 finalizing = findFinalizing(program.module, *variant);
  forEachRuntimeFunction(program, *variant, [&](const Function& fn) {
    const std::string& name = program.module.functions[fn.index()].name;
    program.warnings.push_back(concat({name, " ", u64{fingerprintOf(fn)}}));
    if (fn.index() == finalizing) {
      program.warnings.push_back(concat({name, "(outline) ", u64{outlineOf(fn, *variant)}}));
    }
    return true;
  });
}

}  // namespace whittle
