// Finds the incremental, minimal or stub runtime by its names, and checks that it is what they say.
//
// An optimizer keeps names while it inlines calls, after which the names no longer show every use
// of the runtime. Binaryen and Whittle both leave no global named `__heap_base`, so that name marks
// untouched output of asc. Besides, only the runtime's own functions may use its globals.
//
// Linear in the module.

#include <algorithm>
#include <array>

#include "assemblyscript/recognition.h"
#include "assemblyscript/tracing.h"
#include "ssa/users.h"

namespace whittle {
namespace {

struct RuntimeVariant {
  RuntimeKind kind;
  std::string_view name;
  std::string_view collector, allocator;  // The prefixes of their names.
};

constexpr std::array kRuntimeVariants = {
    RuntimeVariant{RuntimeKind::Incremental, "incremental", "~lib/rt/itcms/", "~lib/rt/tlsf/"},
    RuntimeVariant{RuntimeKind::Minimal, "minimal", "~lib/rt/tcms/", "~lib/rt/tlsf/"},
    RuntimeVariant{RuntimeKind::Stub, "stub", "~lib/rt/stub/", "~lib/rt/stub/"},
};

constexpr std::string_view kStackCheckName = "~stack_check";
constexpr std::string_view kLowMemoryLimitName = "/ASC_LOW_MEMORY_LIMIT";

bool hasI32Signature(const Module& module, u32 function, u32 params, u32 results) {
  const Signature signature = module.signatureOf(function);
  const auto isI32 = [](Type type) { return type == Type::I32; };
  return signature.params.size() == params && signature.results.size() == results &&
         std::ranges::all_of(signature.params, isI32) &&
         std::ranges::all_of(signature.results, isI32);
}

// The variant whose __new the module has. Runtimes that count references have none of these.
const RuntimeVariant* findVariant(const Module& module) {
  for (const RuntimeVariant& variant : kRuntimeVariants) {
    if (findFunction(module, std::string(variant.collector) + "__new") != kNone) return &variant;
  }
  return nullptr;
}

bool isReadByRecognition(const Entity& entity) {
  const std::string_view name = entity.name;
  return isRuntimeName(entity) || name.starts_with("~lib/memory/__") || name == kStackCheckName ||
         name.ends_with("/__finalize") || name.ends_with(kLowMemoryLimitName) ||
         (name.starts_with("~lib/function/") && name.ends_with("visit"));
}

void setNamePins(Module& module, bool isPinned) {
  for (FunctionDefinition& function : module.functions) {
    if (isReadByRecognition(function)) function.isPinned = isPinned;
  }
  for (Global& global : module.globals) {
    if (isReadByRecognition(global)) global.isPinned = isPinned;
  }
}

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

class RuntimeMatcher {
 public:
  RuntimeMatcher(const Program& program, const RuntimeVariant& variant)
      : program_(program), module_(program.module), variant_(variant) {}

  std::optional<Runtime> match() {
    runtime_.kind = variant_.kind;
    findFunctions();
    const auto heapBase = initialValue(module_, findGlobal(module_, kHeapBaseName));
    if (!signaturesMatch_ || !heapBase || !allocatesThroughAllocator()) return std::nullopt;
    runtime_.heapBase = *heapBase;
    if (variant_.kind == RuntimeKind::Incremental && !matchIncremental()) return std::nullopt;
    for (u32 function = 0; function < program_.functionCount(); ++function) {
      const Function* fn = program_.body(function);
      if (fn != nullptr && !isAsAscEmits(*fn)) return std::nullopt;
    }
    runtime_.abort = findAbort();
    return runtime_;
  }

 private:
  u32 function(std::string_view prefix, std::string_view name, u32 params, u32 results) {
    const u32 index = findFunction(module_, std::string(prefix).append(name));
    if (index == kNone) return kNone;
    signaturesMatch_ &=
        program_.body(index) != nullptr && hasI32Signature(module_, index, params, results);
    return index;
  }

  void findFunctions() {
    runtime_.newObject = function(variant_.collector, "__new", 2, 1);
    runtime_.renew = function(variant_.collector, "__renew", 2, 1);
    runtime_.collect = function(variant_.collector, "__collect", 0, 0);
    runtime_.pin = function(variant_.collector, "__pin", 1, 1);
    runtime_.unpin = function(variant_.collector, "__unpin", 1, 0);
    runtime_.alloc = function(variant_.allocator, "__alloc", 1, 1);
    runtime_.realloc = function(variant_.allocator, "__realloc", 2, 1);
    runtime_.free = function(variant_.allocator, "__free", 1, 0);
    runtime_.reset = function(variant_.allocator, "__reset", 0, 0);
    if (variant_.kind != RuntimeKind::Incremental) return;
    runtime_.link = function(variant_.collector, "__link", 3, 0);
    runtime_.step = function(variant_.collector, "step", 0, 1);
    runtime_.visitStack = function(variant_.collector, "visitStack", 1, 0);
    runtime_.stackCheck = function("", kStackCheckName, 0, 0);
  }

  bool contains(u32 function, Op op, u32 index) const {
    if (function == kNone || index == kNone) return false;
    const Function& fn = *program_.body(function);
    bool isFound = false;
    forEachInst(fn,
                [&](Value value) { isFound |= fn.op(value) == op && fn.instr(value).a == index; });
    return isFound;
  }

  bool allocatesThroughAllocator() const {
    return contains(runtime_.newObject, Op::Call, runtime_.alloc);
  }

  bool matchIncremental() {
    runtime_.stackPointer = findGlobal(module_, "~lib/memory/__stack_pointer");
    runtime_.state = findGlobal(module_, "~lib/rt/itcms/state");
    const auto dataEnd = initialValue(module_, findGlobal(module_, "~lib/memory/__data_end"));
    runtime_.dataEnd = dataEnd.value_or(0);
    return signaturesMatch_ && runtime_.step != kNone && dataEnd &&
           initialValue(module_, runtime_.stackPointer) == runtime_.heapBase &&
           initialValue(module_, runtime_.state) == 0U &&
           contains(runtime_.visitStack, Op::GlobalGet, runtime_.stackPointer) &&
           contains(runtime_.newObject, Op::Call,
                    findFunction(module_, "~lib/rt/itcms/interrupt")) &&
           (runtime_.link == kNone || contains(runtime_.link, Op::GlobalGet, runtime_.state));
  }

  // asc emits neither handlers nor tail calls, which would leave a frame in ways of their own.
  bool isAsAscEmits(const Function& fn) const {
    const FunctionDefinition& definition = module_.functions[fn.index()];
    const bool mayUseState = isRuntimeName(definition) || definition.name == "~start" ||
                             definition.name.starts_with("start:");
    const auto isTail = [&](Value call) { return isTailCall(fn.op(call)); };
    const auto usesState = [&](Value access) {
      const Global& global = module_.globals[fn.instr(access).a];
      return global.isMutable && isRuntimeName(global);
    };
    return !fn.hasHandlers() && std::ranges::none_of(fn.calls(), isTail) &&
           (mayUseState || std::ranges::none_of(fn.globalAccesses(), usesState));
  }

  // What __new calls when the size is too large. `--use abort=` leaves nothing.
  u32 findAbort() const {
    const Function& fn = *program_.body(runtime_.newObject);
    for (const Block block : fn.blocks()) {
      const Value call = fn.previous(fn.terminator(block));
      if (fn.op(fn.terminator(block)) == Op::Unreachable && call && fn.op(call) == Op::Call &&
          hasI32Signature(module_, fn.instr(call).a, 4, 0)) {
        return fn.instr(call).a;
      }
    }
    return kNone;
  }

  const Program& program_;
  const Module& module_;
  const RuntimeVariant& variant_;
  Runtime runtime_;
  bool signaturesMatch_ = true;
};

bool hasLowMemoryLimit(const Module& module) {
  for (u32 global = 0; global < module.globals.size(); ++global) {
    if (module.globals[global].name.ends_with(kLowMemoryLimitName)) {
      return initialValue(module, global) != 0U;
    }
  }
  return false;
}

}  // namespace

std::optional<u32> initialValue(const Module& module, u32 global) {
  if (global == kNone) return std::nullopt;
  const ConstantExpression& initializer = module.globals[global].initializer;
  if (initializer.size() != 1 || initializer[0].op != Op::I32Const) return std::nullopt;
  return initializer[0].a;
}

void pinRuntimeNames(Module& module) {
  if (findVariant(module) != nullptr) setNamePins(module, true);
}

void recognizeRuntime(Program& program, const CallGraph& graph) {
  Module& module = program.module;
  if (program.runtime) return;
  const RuntimeVariant* variant = findVariant(module);
  if (variant == nullptr) {
    if (looksLikeNamelessAssemblyScript(module)) {
      program.warnings.emplace_back(
          "This looks like AssemblyScript without names, so its runtime was left as it is. For the "
          "full gain, build with `asc --transform whittle-wasm/asc`.");
    }
    return;
  }
  setNamePins(module, false);
  const std::optional<Runtime> runtime = RuntimeMatcher(program, *variant).match();
  if (!runtime) return;

  program.runtime = std::make_shared<Runtime>(*runtime);
  program.runtimeName = variant->name;
  program.keepAllocator |= hasLowMemoryLimit(module);
  program.runtime->permanentObjects = findPermanentObjects(program);
  declareRuntimeEffects(program, graph);
  // The output must not pass for asc's own.
  module.globals[findGlobal(module, kHeapBaseName)].name = "~heap_base";
}

void releaseRuntime(Program& program, const CallGraph& graph) {
  if (!program.runtime) return;
  layOutFrames(program, graph);
  exposeRuntime(program, graph);
  for (const u32 function : program.runtime->pinned) program.directives[function].isPinned = false;
  program.runtime->pinned.clear();
  program.runtime.reset();
}

}  // namespace whittle
