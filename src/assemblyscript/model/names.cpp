#include "assemblyscript/model/names.h"

#include <algorithm>
#include <array>

namespace whittle {
namespace {

constexpr std::array<RuntimeVariant, 4> kRuntimeVariants = {{
    {RuntimeKind::Incremental, "incremental", "~lib/rt/itcms/", "~lib/rt/tlsf/", "__new", "free"},
    {RuntimeKind::Minimal, "minimal", "~lib/rt/tcms/", "~lib/rt/tlsf/", "__new", "__collect"},
    {RuntimeKind::Stub, "stub", "~lib/rt/stub/", "~lib/rt/stub/", "__new"},
    {RuntimeKind::Counted, "reference counting", "~lib/rt/pure/", "~lib/rt/tlsf/", "increment"},
}};

template <typename Named>
u32 findByName(const std::vector<Named>& entities, std::string_view prefix, std::string_view name) {
  const auto found = std::ranges::find(entities, std::string(prefix).append(name), &Entity::name);
  return found == entities.end() ? kNone : static_cast<u32>(found - entities.begin());
}

bool isReadByModel(const Entity& entity) {
  const std::string_view name = entity.name;
  return isRuntimeName(entity) || name.starts_with("~lib/memory/__") || name == kStackCheckName ||
         name == kFillName || name == kCopyName || name.starts_with("~lib/shared/typeinfo/") ||
         name.ends_with(kLowMemoryLimitName) ||
         (name.starts_with("~lib/function/") && name.ends_with("visit"));
}

void setNamePins(Module& module, bool isPinned) {
  for (FunctionDefinition& function : module.functions) {
    if (isReadByModel(function)) function.isPinned = isPinned;
  }
  for (Global& global : module.globals) {
    if (isReadByModel(global)) global.isPinned = isPinned;
  }
}

}  // namespace

const RuntimeVariant* findVariant(const Module& module) {
  for (const RuntimeVariant& variant : kRuntimeVariants) {
    if (findFunction(module, variant.collector, variant.hallmark) != kNone) return &variant;
  }
  return nullptr;
}

void pinRuntimeNames(Module& module) {
  if (findVariant(module) != nullptr) setNamePins(module, true);
}

void unpinRuntimeNames(Module& module) { setNamePins(module, false); }

u32 findFunction(const Module& module, std::string_view prefix, std::string_view name) {
  return findByName(module.functions, prefix, name);
}

u32 findGlobal(const Module& module, std::string_view prefix, std::string_view name) {
  return findByName(module.globals, prefix, name);
}

bool hasI32Signature(const Module& module, u32 function, u32 params, u32 results) {
  const Signature signature = module.signatureOf(function);
  const auto isI32 = [](Type type) { return type == Type::I32; };
  return signature.params.size() == params && signature.results.size() == results &&
         std::ranges::all_of(signature.params, isI32) &&
         std::ranges::all_of(signature.results, isI32);
}

std::optional<u32> initialValue(const Module& module, u32 global) {
  if (global == kNone) return std::nullopt;
  const ConstantExpression& initializer = module.globals[global].initializer;
  if (initializer.size() != 1 || initializer[0].op != Op::I32Const) return std::nullopt;
  return initializer[0].a;
}

// asc names a function after the path of its file, as in `assembly/index/run`.
bool isFromAssemblyScript(const Module& module) {
  u32 paths = 0, others = 0;
  for (const FunctionDefinition& function : module.functions) {
    if (!function.import) ++(function.name.contains('/') ? paths : others);
  }
  return paths > 0 && paths >= others;
}

std::optional<u32> knownAddress(const Function& fn, Value value) {
  const Instr& instr = fn.instr(value);
  if (instr.op == Op::I32Const) return instr.a;
  if (instr.op != Op::GlobalGet || fn.module().globals[instr.a].isMutable) return std::nullopt;
  return initialValue(fn.module(), instr.a);
}

}  // namespace whittle
