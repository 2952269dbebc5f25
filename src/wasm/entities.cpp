#include "wasm/entities.h"

#include <algorithm>

namespace whittle {

const char* keywordOf(ExternalKind kind) {
  static constexpr std::array kKeywords = {"func", "table", "memory", "global", "tag"};
  return kKeywords[static_cast<u32>(kind)];
}

std::vector<EntityId> importsInOrder(const Module& module) {
  std::array<u32, kExternalKinds.size()> next{};
  std::vector<EntityId> imports;
  while (true) {
    const Import* first = nullptr;
    ExternalKind firstKind{};
    for (const ExternalKind kind : kExternalKinds) {
      const u32 index = next[static_cast<u32>(kind)];
      if (index == module.countOf(kind)) continue;
      const std::optional<Import>& import = module.entity(kind, index).import;
      if (!import || (first && first->order <= import->order)) continue;
      first = &*import;
      firstKind = kind;
    }
    if (!first) return imports;
    imports.push_back({firstKind, next[static_cast<u32>(firstKind)]++});
  }
}

BitSet declaredFunctions(const Module& module) {
  BitSet declared(module.countOf(ExternalKind::Function));
  const auto scan = [&](const ConstantExpression& expression) {
    for (const Instr& instr : expression) {
      if (instr.op == Op::RefFunc) declared.insert(instr.a);
    }
  };
  for (const Export& entry : module.exports) {
    if (entry.kind == ExternalKind::Function) declared.insert(entry.index);
  }
  for (const Global& global : module.globals) scan(global.initializer);
  for (const Table& table : module.tables) scan(table.initializer);
  for (const ElementSegment& segment : module.elements) {
    for (const ConstantExpression& item : segment.items) scan(item);
  }
  return declared;
}

std::vector<u32> undeclaredFunctions(const Module& module) {
  if (!module.features.has(Feature::ReferenceTypes)) return {};
  BitSet declared = declaredFunctions(module);
  std::vector<u32> undeclared;
  for (const FunctionDefinition& function : module.functions) {
    for (const Instr& instr : function.code.instrs) {
      if (instr.op == Op::RefFunc && declared.insert(instr.a)) undeclared.push_back(instr.a);
    }
  }
  return undeclared;
}

bool holdsOnlyFunctions(const ElementSegment& segment) {
  return segment.type.heap() == HeapType::Func &&
         std::ranges::all_of(segment.items, [](const ConstantExpression& item) {
           return item.size() == 1 && item[0].op == Op::RefFunc;
         });
}

}  // namespace whittle
