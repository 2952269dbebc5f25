#include "wasm/module.h"

#include <algorithm>

namespace whittle {
namespace {

constexpr bool isBottomHeap(HeapType heap) {
  using enum HeapType;
  return heap == None || heap == NoFunc || heap == NoExtern || heap == NoExn;
}

// The next type up, for any but a bottom type. A top type is its own parent.
HeapType parentHeap(const Module& module, HeapType heap) {
  using enum HeapType;
  if (heap == I31 || heap == Struct || heap == Array) return Eq;
  if (!isTypeIndex(heap)) return heap == Eq ? Any : heap;
  const TypeDefinition& type = module.types[typeIndexOf(heap)];
  if (type.supertype != kNone) return static_cast<HeapType>(type.supertype);
  if (type.kind == TypeDefinition::Kind::Function) return Func;
  return type.kind == TypeDefinition::Kind::Struct ? Struct : Array;
}

HeapType canonicalHeap(const Module& module, HeapType heap) {
  if (!isTypeIndex(heap)) return heap;
  return static_cast<HeapType>(module.types[typeIndexOf(heap)].canonical);
}

bool isHeapSubtype(const Module& module, HeapType sub, HeapType super) {
  if (sub == super || sub == HeapType::Bottom) return true;
  if (isBottomHeap(sub)) return module.topOf(sub) == module.topOf(super);
  const HeapType goal = canonicalHeap(module, super);
  while (canonicalHeap(module, sub) != goal) {
    const HeapType parent = parentHeap(module, sub);
    if (parent == sub) return false;
    sub = parent;
  }
  return true;
}

bool touchesSharedMemory(const Module& module, const Instr& instr) {
  return module.memories[instr.memory].limits.isShared ||
         (instr.op == Op::MemoryCopy && module.memories[instr.a].limits.isShared);
}

}  // namespace

Signature Module::signatureOf(BlockType type, Type& single) const {
  if (type.isIndex()) return signatureOfType(type.index());
  single = type.result();
  return {{}, {&single, single == Type::Void ? 0U : 1U}};
}

u32 Module::findFunctionType(std::span<const Type> params, std::span<const Type> results) const {
  for (u32 index = 0; index < types.size(); ++index) {
    const TypeDefinition& type = types[index];
    const bool isPlain = type.kind == TypeDefinition::Kind::Function && type.isFinal &&
                         type.supertype == kNone && type.groupSize == 1;
    if (isPlain && std::ranges::equal(type.params, params) &&
        std::ranges::equal(type.results, results)) {
      return index;
    }
  }
  return kNone;
}

u32 Module::functionType(std::span<const Type> params, std::span<const Type> results) {
  if (const u32 found = findFunctionType(params, results); found != kNone) return found;
  const u32 count = static_cast<u32>(types.size());
  types.push_back({.groupStart = count,
                   .canonical = count,
                   .params = {params.begin(), params.end()},
                   .results = {results.begin(), results.end()}});
  return count;
}

u32 Module::countOf(ExternalKind kind) const {
  const std::array counts = {functions.size(), tables.size(), memories.size(), globals.size(),
                             tags.size()};
  return static_cast<u32>(counts[static_cast<u32>(kind)]);
}

u32 Module::importCountOf(ExternalKind kind) const {
  u32 count = 0;
  while (count < countOf(kind) && entity(kind, count).import) ++count;
  return count;
}

const Entity& Module::entity(ExternalKind kind, u32 index) const {
  switch (kind) {
    case ExternalKind::Function: return functions[index];
    case ExternalKind::Table: return tables[index];
    case ExternalKind::Memory: return memories[index];
    case ExternalKind::Global: return globals[index];
    default: return tags[index];
  }
}

HeapType Module::topOf(HeapType heap) const {
  using enum HeapType;
  if (isTypeIndex(heap)) {
    return types[typeIndexOf(heap)].kind == TypeDefinition::Kind::Function ? Func : Any;
  }
  if (heap == Func || heap == NoFunc) return Func;
  if (heap == Extern || heap == NoExtern) return Extern;
  return heap == Exn || heap == NoExn ? Exn : Any;
}

bool Module::isSubtype(Type sub, Type super) const {
  if (sub == super || sub == Type::Bottom) return true;
  if (!sub.isReference() || !super.isReference()) return false;
  if (sub.isNullable() && !super.isNullable()) return false;
  return isHeapSubtype(*this, sub.heap(), super.heap());
}

bool Module::areSubtypes(std::span<const Type> subs, std::span<const Type> supers) const {
  return std::ranges::equal(subs, supers,
                            [&](Type sub, Type super) { return isSubtype(sub, super); });
}

Type Module::leastUpperBound(Type first, Type second) const {
  if (isSubtype(second, first)) return first;
  if (isSubtype(first, second)) return second;
  if (!first.isReference() || !second.isReference()) return Type::Void;
  HeapType heap = isHeapSubtype(*this, first.heap(), second.heap()) ? second.heap() : first.heap();
  while (!isHeapSubtype(*this, second.heap(), heap)) {
    const HeapType parent = parentHeap(*this, heap);
    if (parent == heap) return Type::Void;
    heap = parent;
  }
  return Type::reference(heap, first.isNullable() || second.isNullable());
}

Effects Module::effectsOf(const Instr& instr) const {
  const Effects effects = infoOf(instr.op).effects;
  if (effects.empty()) return effects;
  const auto readsField = [&](u32 field) {
    return types[instr.a].fields[field].isMutable ? effects : effects - Effect::ReadsHeap;
  };
  switch (instr.op) {
    case Op::GlobalGet: return globals[instr.a].isMutable ? effects : Effects();
    case Op::Call: return functions[instr.a].effects;
    case Op::ReturnCall: return functions[instr.a].effects | Effect::Branches;
    case Op::StructGet:
    case Op::StructGetS:
    case Op::StructGetU: return readsField(instr.b);
    case Op::ArrayGet:
    case Op::ArrayGetS:
    case Op::ArrayGetU: return readsField(0);
    default: break;
  }
  const bool usesMemory =
      effects.hasAny(Effect::ReadsMemory | Effect::WritesMemory) && !effects.has(Effect::Host);
  return usesMemory && touchesSharedMemory(*this, instr) ? effects | Effect::Host : effects;
}

}  // namespace whittle
