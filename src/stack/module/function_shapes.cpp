#include "stack/module/function_shapes.h"

#include <algorithm>

#include "stack/code_edits.h"
#include "stack/keyed_index.h"
#include "support/hash.h"
#include "wasm/sections/source_map.h"

namespace whittle {
namespace {

// Unequal shapes rarely share a hash, but an input could be made so.
constexpr size_t kMaxShapesPerHash = 8;

class ShapeComparer {
 public:
  ShapeComparer(const Module& module, Varying varying, bool comparesLocations)
      : module_(module), varying_(varying), comparesLocations_(comparesLocations) {}

  // Cheap, and equal for functions of one shape even before their labels are normalized.
  u64 outlineHash(const FunctionDefinition& function) const {
    const u64 hash = mixHash(module_.types[function.type].canonical, function.code.instrs.size());
    return mixHash(hash, function.code.locals.size());
  }

  u64 fullHash(const FunctionDefinition& function) const {
    u64 hash = outlineHash(function);
    for (const Instr& instr : function.code.instrs) {
      u64 word = static_cast<u64>(instr.op) << 48;
      if (!isVarying(instr.op, varying_)) word ^= instr.wide();
      if (comparesLocations_) word += u64{module_.locations[instr.loc].line} << 24;
      hash = mixHash(hash, word);
    }
    for (const u32 word : function.code.pool) hash = mixHash(hash, word);
    return hash;
  }

  bool sameShape(const FunctionDefinition& first, const FunctionDefinition& second) const {
    if (module_.types[first.type].canonical != module_.types[second.type].canonical) return false;
    return first.code.locals == second.code.locals && first.code.pool == second.code.pool &&
           std::ranges::equal(first.code.instrs, second.code.instrs,
                              [&](const Instr& a, const Instr& b) { return sameInstr(a, b); });
  }

 private:
  bool sameInstr(const Instr& first, const Instr& second) const {
    if (isVarying(first.op, varying_) ? first.op != second.op : !first.sameAs(second)) return false;
    return !comparesLocations_ || sourcePlaceOf(module_, first) == sourcePlaceOf(module_, second);
  }

  const Module& module_;
  Varying varying_;
  bool comparesLocations_;
};

void markFunctionReferences(const std::vector<Instr>& instrs, std::vector<u8>& marks) {
  for (const Instr& instr : instrs) {
    if (instr.op == Op::RefFunc) marks[instr.a] = true;
  }
}

}  // namespace

bool isVarying(Op op, Varying varying) {
  if (varying == Varying::Callees) return op == Op::Call || op == Op::ReturnCall;
  return op == Op::I32Const || op == Op::I64Const || op == Op::F32Const || op == Op::F64Const;
}

std::vector<std::vector<u32>> groupByShape(Module& module, const ModuleContext& context,
                                           Varying varying) {
  const ShapeComparer comparer(module, varying, context.keepsDebugInfo);
  std::vector<KeyedIndex> entries;
  for (u32 index = 0; index < module.functions.size(); ++index) {
    const FunctionDefinition& function = module.functions[index];
    if (function.isPinned || function.import) continue;
    entries.push_back({comparer.outlineHash(function), index});
  }
  keepSharedKeys(entries);
  context.workers.forEach(static_cast<u32>(entries.size()), [&](u32 i) {
    FunctionDefinition& function = module.functions[entries[i].index];
    normalizeLabels(function.code);
    entries[i].key = comparer.fullHash(function);
  });
  keepSharedKeys(entries);

  std::vector<std::vector<u32>> classes;
  size_t firstWithHash = 0;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (i > 0 && entries[i].key != entries[i - 1].key) firstWithHash = classes.size();
    const u32 function = entries[i].index;
    const std::span rivals = std::span(classes).subspan(firstWithHash);
    const auto match = std::ranges::find_if(rivals, [&](const std::vector<u32>& members) {
      return comparer.sameShape(module.functions[members.front()], module.functions[function]);
    });
    if (match != rivals.end()) {
      match->push_back(function);
    } else if (rivals.size() < kMaxShapesPerHash) {
      classes.push_back({function});
    }
  }
  std::erase_if(classes, [](const std::vector<u32>& members) { return members.size() < 2; });
  return classes;
}

FunctionIdentities findIdentities(const Module& module) {
  FunctionIdentities identities;
  identities.isVisible.resize(module.functions.size());
  std::vector<u8> isOpenTable(module.tables.size());
  for (const Export& entry : module.exports) {
    if (entry.kind == ExternalKind::Function) identities.isVisible[entry.index] = true;
    if (entry.kind == ExternalKind::Table) isOpenTable[entry.index] = true;
  }
  for (const FunctionDefinition& function : module.functions) {
    for (const Instr& instr : function.code.instrs) {
      switch (instr.op) {
        case Op::RefFunc: identities.isVisible[instr.a] = true; break;
        case Op::TableGet: isOpenTable[instr.a] = true; break;
        case Op::TableCopy: isOpenTable[instr.b] = true; break;
        default: break;
      }
    }
  }
  for (const Global& global : module.globals) {
    markFunctionReferences(global.initializer, identities.isVisible);
  }
  for (const Table& table : module.tables) {
    markFunctionReferences(table.initializer, identities.isVisible);
  }
  for (const ElementSegment& segment : module.elements) {
    // An active segment is dropped at start-up, so its table is all that ever holds its items.
    const bool isCallOnly = segment.mode == SegmentMode::Active && !isOpenTable[segment.table] &&
                            !module.tables[segment.table].import;
    identities.isCallOnlySegment.push_back(isCallOnly);
    if (isCallOnly || segment.mode == SegmentMode::Declarative) continue;
    for (const ConstantExpression& item : segment.items) {
      markFunctionReferences(item, identities.isVisible);
    }
  }
  return identities;
}

Code forwardingCode(const Module& module, u32 function, std::span<const Instr> extras, u32 callee) {
  const std::span<const Type> params = module.signatureOf(function).params;
  Code code;
  code.locals.assign(params.begin(), params.end());
  for (u32 param = 0; param < params.size(); ++param) {
    code.instrs.push_back(Instr::of(Op::LocalGet, param));
  }
  code.instrs.insert(code.instrs.end(), extras.begin(), extras.end());
  // A chain of tail calls through the function must still run in constant space.
  const bool isTail = module.features.has(Feature::TailCalls);
  code.instrs.push_back(Instr::of(isTail ? Op::ReturnCall : Op::Call, callee));
  code.instrs.push_back(Instr::of(Op::End));
  return code;
}

}  // namespace whittle
