// Reads the model of the reference-counting runtime.
//
// An optimized module has no such runtime, because `increment` is inlined in it. One with a
// `__finalize` or with ASC_RTRACE gets no model: its code sees when each object is counted or
// freed.

#include <algorithm>

#include "assemblyscript/model/steps.h"

namespace whittle {
namespace {

// From `if (object > heapBase) increment(object - headerSize)`.
bool readCountGuard(const Function& retain, CountingRoles& roles) {
  const Value branch = retain.terminator(Function::entry());
  if (retain.op(branch) != Op::BrIf || retain.calls().size() != 1) return false;
  const Value test = retain.operand(branch, 0);
  const Value header = retain.operand(retain.calls()[0], 0);
  if (retain.op(test) != Op::I32GtU || retain.op(header) != Op::I32Sub) return false;
  const auto heapBase = knownAddress(retain, retain.operand(test, 1));
  const auto headerSize = knownAddress(retain, retain.operand(header, 1));
  roles.heapBase = heapBase.value_or(0);
  roles.headerSize = headerSize.value_or(0);
  return heapBase && headerSize;
}

void findCountingAllocator(const Module& module, const RuntimeVariant& variant,
                           CountingRoles& roles) {
  const u32 newObject = findFunction(module, variant.collector, "__new");
  const u32 alloc = findFunction(module, variant.allocator, "__alloc");
  const u32 realloc = findFunction(module, variant.allocator, "__realloc");
  // Before 0.17, `__alloc` itself takes a class id and makes the header.
  const bool allocMakesObjects = alloc != kNone && hasI32Signature(module, alloc, 2, 1);
  roles.allocate = allocMakesObjects ? alloc : newObject;
  roles.reallocate = allocMakesObjects ? realloc : kNone;
  roles.renew = findFunction(module, variant.collector, "__renew");
  roles.allocatorFunctions = {newObject, roles.renew, alloc, realloc,
                              findFunction(module, variant.allocator, "__free")};
  std::erase(roles.allocatorFunctions, kNone);
}

u32 findAbortImport(const Module& module) {
  for (u32 function = 0; function < module.functions.size(); ++function) {
    const std::optional<Import>& import = module.functions[function].import;
    if (import && import->module == "env" && import->name == "abort") return function;
  }
  return kNone;
}

}  // namespace

std::optional<RuntimeModel> readCountingModel(Program& program, const CallGraph& graph,
                                              Trust trust) {
  Module& module = program.module;
  const RuntimeVariant* variant = findVariant(module);
  if (variant == nullptr || variant->kind != RuntimeKind::Counted) return std::nullopt;
  unpinRuntimeNames(module);
  const auto collector = [&](std::string_view name) {
    return findFunction(module, variant->collector, name);
  };
  CountingRoles roles{.retain = collector("__retain"),
                      .release = collector("__release"),
                      .decrement = collector("decrement"),
                      .collect = collector("__collect"),
                      .abort = findAbortImport(module),
                      .hasCycles = collector("appendRoot") != kNone};
  for (const u32 function : {roles.retain, roles.release, roles.decrement}) {
    if (function == kNone || !program.body(function)) return std::nullopt;
  }
  if (std::ranges::any_of(module.functions, isTraceHook)) return std::nullopt;
  Verdict verdict = trust == Trust::Names ? Verdict() : verifyRuntime(program, *variant);
  if (!verdict.changedFunctions.empty()) {
    warnOfChanges(program, std::move(verdict.changedFunctions));
    return std::nullopt;
  }
  if (!readCountGuard(*program.body(roles.retain), roles)) return std::nullopt;

  findCountingAllocator(module, *variant, roles);
  for (u32 function = 0; function < program.functionCount(); ++function) {
    if (!variant->owns(module.functions[function])) continue;
    roles.ownFunctions.push_back(function);
    roles.allocatorCollects |=
        roles.hasCycles && std::ranges::contains(graph.callees[function], roles.collect);
  }
  return RuntimeModel{.kind = variant->kind, .name = variant->name, .counting = std::move(roles)};
}

}  // namespace whittle
