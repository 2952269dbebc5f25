// Reads the model of the incremental, minimal or stub runtime.
//
// An optimizer keeps names while it inlines calls, after which the names no longer show every use
// of the runtime. Binaryen and Whittle both leave no global named `__heap_base`, so that name marks
// untouched output of asc. Besides, only the runtime's own functions may use its globals.
//
// Linear in the module.

#include <algorithm>

#include "assemblyscript/model/steps.h"
#include "ssa/users.h"

namespace whittle {
namespace {

bool looksLikeNamelessAssemblyScript(const Module& module) {
  bool importsAbort = false;
  for (u32 index = 0; index < module.functions.size(); ++index) {
    const FunctionDefinition& function = module.functions[index];
    if (!function.import && !function.name.empty()) return false;
    importsAbort |= function.import && function.import->module == "env" &&
                    function.import->name == "abort" && hasI32Signature(module, index, 4, 0);
  }
  return importsAbort;
}

bool hasLowMemoryLimit(const Module& module) {
  for (u32 global = 0; global < module.globals.size(); ++global) {
    if (module.globals[global].name.ends_with(kLowMemoryLimitName)) {
      return initialValue(module, global) != 0U;
    }
  }
  return false;
}

// asc emits neither handlers nor tail calls, which would leave a frame in ways of their own.
bool isAsAscEmits(const Function& fn) {
  const Module& module = fn.module();
  const FunctionDefinition& definition = module.functions[fn.index()];
  const bool mayUseState = isRuntimeName(definition) || definition.name == "~start" ||
                           definition.name.starts_with("start:");
  const auto isTail = [&](Value call) { return isTailCall(fn.op(call)); };
  const auto usesState = [&](Value access) {
    const Global& global = module.globals[fn.instr(access).a];
    return global.isMutable && isRuntimeName(global);
  };
  return !fn.hasHandlers() && std::ranges::none_of(fn.calls(), isTail) &&
         (mayUseState || std::ranges::none_of(fn.globalAccesses(), usesState));
}

// What __new calls when the size is too large. `--use abort=` leaves nothing.
u32 findAbort(const Function& newObject) {
  for (const Value call : newObject.calls()) {
    if (reportsFailure(newObject, call)) return newObject.instr(call).a;
  }
  return kNone;
}

// asc leaves the ASC_GC_* settings in `interrupt` as they were given. By default they are a
// granularity of 1024 and two factors of 200, which it divides by 100.
bool hasDefaultPace(const Function& interrupt) {
  bool isDefault = true;
  forEachInst(interrupt, [&](Value value) {
    const Op op = interrupt.op(value);
    const bool divides = op == Op::I32DivU || op == Op::I64DivU || op == Op::I32RemU;
    const Values operands = interrupt.operands(value);
    for (const Value operand : operands.first(divides ? 1 : operands.size())) {
      const u64 constant = interrupt.asInteger(operand).value_or(0);
      isDefault = isDefault && (constant == 0 || constant == 200 || constant == 1024);
    }
  });
  return isDefault;
}

HeapParts findHeapParts(const Program& program, const RuntimeVariant& variant) {
  bool isComplete = true;
  const auto need = [&](u32 index) {
    isComplete &= index != kNone;
    return index;
  };
  const Module& module = program.module;
  const auto collector = [&](std::string_view name) {
    return need(findFunction(module, variant.collector, name));
  };
  const auto allocator = [&](std::string_view name) {
    return need(findFunction(module, variant.allocator, name));
  };
  const auto global = [&](std::string_view name) {
    return need(findGlobal(module, variant.collector, name));
  };
  HeapParts parts{
      .interrupt = collector("interrupt"),
      .makeGray = collector("Object#makeGray"),
      .linkTo = collector("Object#linkTo"),
      .unlink = collector("Object#unlink"),
      .searchBlock = allocator("searchBlock"),
      .removeBlock = allocator("removeBlock"),
      .prepareBlock = allocator("prepareBlock"),
      .growMemory = allocator("growMemory"),
      .total = global("total"),
      .threshold = global("threshold"),
      .white = global("white"),
      .iter = global("iter"),
      .fromSpace = global("fromSpace"),
      .toSpace = global("toSpace"),
      .root = need(findGlobal(module, variant.allocator, "ROOT")),
  };
  parts.isComplete = isComplete;
  parts.hasDefaultPace = isComplete && hasDefaultPace(*program.body(parts.interrupt));
  return parts;
}

LibraryHints findLibraryHints(const Module& module) {
  LibraryHints hints{.compareStrings = findFunction(module, "~lib/util/string/compareImpl"),
                     .stringEquals = findFunction(module, "~lib/string/String.__eq")};
  for (u32 function = 0; function < module.functions.size(); ++function) {
    const std::string_view name = module.functions[function].name;
    const bool isHashTable = name.starts_with("~lib/map/Map<") || name.starts_with("~lib/set/Set<");
    if (isHashTable && name.ends_with("#rehash")) hints.growthPaths.push_back(function);
  }
  return hints;
}

RuntimeModel findTracingRoles(const Program& program, const RuntimeVariant& variant) {
  const Module& module = program.module;
  const auto collector = [&](std::string_view name) {
    return findFunction(module, variant.collector, name);
  };
  const auto allocator = [&](std::string_view name) {
    return findFunction(module, variant.allocator, name);
  };
  RuntimeModel model{
      .kind = variant.kind,
      .name = variant.name,
      .newObject = collector("__new"),
      .renew = collector("__renew"),
      .collect = collector("__collect"),
      .pin = collector("__pin"),
      .unpin = collector("__unpin"),
      .alloc = allocator("__alloc"),
      .realloc = allocator("__realloc"),
      .free = allocator("__free"),
      .visit = collector("__visit"),
      .visitMembers = findFunction(module, kVisitMembersName),
      .visitGlobals = findFunction(module, kVisitGlobalsName),
      .reset = allocator("__reset"),
      .library = findLibraryHints(module),
  };
  if (variant.kind != RuntimeKind::Incremental) return model;
  model.link = collector("__link");
  model.step = collector("step");
  model.visitStack = collector("visitStack");
  model.stackCheck = findFunction(module, kStackCheckName);
  model.stackPointer = findGlobal(module, "~lib/memory/__stack_pointer");
  model.state = findGlobal(module, variant.collector, "state");
  model.parts = findHeapParts(program, variant);
  return model;
}

// The shadow stack lies between the static data and the heap, and starts empty.
bool readShadowStack(const Module& module, RuntimeModel& model) {
  const auto dataEnd = initialValue(module, findGlobal(module, "~lib/memory/__data_end"));
  model.dataEnd = dataEnd.value_or(0);
  return dataEnd && initialValue(module, model.stackPointer) == model.heapBase;
}

}  // namespace

std::optional<RuntimeModel> readTracingModel(Program& program, Trust trust) {
  Module& module = program.module;
  const RuntimeVariant* variant = findVariant(module);
  if (variant == nullptr && looksLikeNamelessAssemblyScript(module)) {
    program.warnings.emplace_back(
        "This looks like AssemblyScript without names, so its runtime was left as it is. For the "
        "full gain, build with `asc --transform whittle-wasm/asc`.");
  }
  if (variant == nullptr || variant->kind == RuntimeKind::Counted) return std::nullopt;
  unpinRuntimeNames(module);
  const u32 heapBaseGlobal = findGlobal(module, kHeapBaseName);
  const std::optional<u32> heapBase = initialValue(module, heapBaseGlobal);
  if (!heapBase || !program.body(findFunction(module, variant->collector, variant->hallmark)))
    return std::nullopt;

  Verdict verdict = trust == Trust::Names ? Verdict() : verifyRuntime(program, *variant);
  for (u32 function = 0; function < program.functionCount(); ++function) {
    const Function* fn = program.body(function);
    if (fn != nullptr && !isAsAscEmits(*fn)) verdict.changedFunctions.push_back(function);
  }
  // The output must not pass for asc's own.
  module.globals[heapBaseGlobal].name = "~heap_base";
  if (!verdict.changedFunctions.empty()) {
    warnOfChanges(program, std::move(verdict.changedFunctions));
    return std::nullopt;
  }

  RuntimeModel model = findTracingRoles(program, *variant);
  model.heapBase = *heapBase;
  if (model.kind == RuntimeKind::Incremental && !readShadowStack(module, model))
    return std::nullopt;
  model.abort = findAbort(*program.body(model.newObject));
  model.permanentObjects = findPermanentObjects(program, model);
  model.observesObjects = verdict.hasFinalizer ||
                          std::ranges::any_of(module.functions, isTraceHook) ||
                          visitorsHaveEffects(program, model);
  model.watchesMemorySize = watchesMemorySize(program, model);
  model.hasLowMemoryLimit = hasLowMemoryLimit(module);
  return model;
}

}  // namespace whittle
