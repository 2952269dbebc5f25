#include "stack/module/references.h"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace whittle {
namespace {

class ReferenceWalker {
 public:
  explicit ReferenceWalker(ReferenceVisitor visit) : visit_(visit) {}

  void walk(FunctionDefinition& function) {
    visit_(Space::Type, function.type);
    for (Type& local : function.code.locals) walk(local);
    walk(function.code.instrs, function.code.pool);
  }
  void walk(Table& table) {
    walk(table.type);
    walk(table.initializer);
  }
  void walk(Memory&) {}
  void walk(Global& global) {
    walk(global.type);
    walk(global.initializer);
  }
  void walk(Tag& tag) { visit_(Space::Type, tag.type); }
  void walk(TypeDefinition& definition) {
    if (definition.supertype != kNone) visit_(Space::Type, definition.supertype);
    for (Type& param : definition.params) walk(param);
    for (Type& result : definition.results) walk(result);
    for (Field& field : definition.fields) walk(field.type);
  }
  void walk(ElementSegment& segment) {
    if (segment.mode == SegmentMode::Active) visit_(Space::Table, segment.table);
    walk(segment.type);
    walk(segment.offset);
    for (ConstantExpression& item : segment.items) walk(item);
  }
  void walk(DataSegment& segment) {
    if (segment.mode == SegmentMode::Active) visit_(Space::Memory, segment.memory);
    walk(segment.offset);
  }

 private:
  void walk(std::vector<Instr>& instrs, std::span<u32> pool = {}) {
    for (Instr& instr : instrs) {
      if (mayHoldIndex(instr)) walk(instr, pool);
    }
  }

  // A test that seldom mispredicts, unlike the switch, and rules out most instructions.
  bool mayHoldIndex(const Instr& instr) const {
    constexpr auto kBit = [](Immediate immediate) { return u64{1} << static_cast<u32>(immediate); };
    constexpr u64 kPlain = kBit(Immediate::None) | kBit(Immediate::Local) | kBit(Immediate::Label) |
                           kBit(Immediate::I32) | kBit(Immediate::I64);
    const u64 seenAccess = instr.memory == lastMemory_ && lastMemory_ == lastMemoryRenumbered_
                               ? kBit(Immediate::Access)
                               : 0;
    const u64 plainBlock = instr.a == BlockType().bits() ? kBit(Immediate::Block) : 0;
    return (kBit(infoOf(instr.op).immediate) & (kPlain | seenAccess | plainBlock)) == 0;
  }

  [[gnu::always_inline]] void walk(Instr& instr, std::span<u32> pool) {
    switch (infoOf(instr.op).immediate) {
      case Immediate::Block: walkBlockType(instr.a); break;
      case Immediate::TryTable: walkTryTable(pool.subspan(instr.a)); break;
      case Immediate::CastBranch:
        walkTypeBits(pool[instr.b]);
        walkTypeBits(pool[instr.b + 1]);
        break;
      case Immediate::Global: visit_(Space::Global, instr.a); break;
      case Immediate::Function: visit_(Space::Function, instr.a); break;
      case Immediate::Table: visit_(Space::Table, instr.a); break;
      case Immediate::Tag: visit_(Space::Tag, instr.a); break;
      case Immediate::Data: visit_(Space::Data, instr.a); break;
      case Immediate::Element: visit_(Space::Element, instr.a); break;
      case Immediate::TypeIndex:
      case Immediate::TypeField:
      case Immediate::TypeCount: visit_(Space::Type, instr.a); break;
      case Immediate::TypeTable: walkPair(instr, Space::Type, Space::Table); break;
      case Immediate::TypeData: walkPair(instr, Space::Type, Space::Data); break;
      case Immediate::TypeElement: walkPair(instr, Space::Type, Space::Element); break;
      case Immediate::TypeType: walkPair(instr, Space::Type, Space::Type); break;
      case Immediate::TableTable: walkPair(instr, Space::Table, Space::Table); break;
      case Immediate::ElementTable: walkPair(instr, Space::Element, Space::Table); break;
      case Immediate::MemoryMemory:
        visit_(Space::Memory, instr.a);
        walkMemory(instr);
        break;
      case Immediate::DataMemory:
        visit_(Space::Data, instr.a);
        walkMemory(instr);
        break;
      case Immediate::Memory:
      case Immediate::Access:
      case Immediate::AccessLane: walkMemory(instr); break;
      case Immediate::ValueType:
      case Immediate::HeapType: walkTypeBits(instr.a); break;
      case Immediate::None:
      case Immediate::Label:
      case Immediate::LabelTable:
      case Immediate::Local:
      case Immediate::Lane:
      case Immediate::I32:
      case Immediate::I64:
      case Immediate::F32:
      case Immediate::F64:
      case Immediate::V128:
      case Immediate::Reserved: break;
    }
  }

  void walkPair(Instr& instr, Space first, Space second) {
    visit_(first, instr.a);
    visit_(second, instr.b);
  }

  void walkMemory(Instr& instr) {
    if (instr.memory != lastMemory_) {
      lastMemory_ = lastMemoryRenumbered_ = instr.memory;
      visit_(Space::Memory, lastMemoryRenumbered_);
    }
    instr.memory = static_cast<u8>(lastMemoryRenumbered_);
  }

  void walkTryTable(std::span<u32> words) {
    walkBlockType(words[0]);
    for (u32 clause = 0; clause < words[1]; ++clause) {
      u32& tag = words[3 + 3 * clause];
      if (tag != kNone) visit_(Space::Tag, tag);
    }
  }

  void walkBlockType(u32& bits) {
    const BlockType type = BlockType::fromBits(bits);
    if (!type.isIndex()) return walkTypeBits(bits);
    u32 index = type.index();
    visit_(Space::Type, index);
    bits = BlockType::ofIndex(index).bits();
  }

  void walkTypeBits(u32& bits) {
    Type type = Type::fromBits(bits);
    walk(type);
    bits = type.bits();
  }

  void walk(Type& type) {
    if (!type.isReference() || !isTypeIndex(type.heap())) return;
    u32 index = typeIndexOf(type.heap());
    visit_(Space::Type, index);
    type = Type::reference(static_cast<HeapType>(index), type.isNullable());
  }

  ReferenceVisitor visit_;
  u32 lastMemory_ = kNone;
  u32 lastMemoryRenumbered_ = kNone;
};

// Calls `use` with the vector that holds the items of `space`.
template <typename AnyModule, typename Use>
auto withItemsOf(AnyModule& module, Space space, Use use) {
  switch (space) {
    case Space::Function: return use(module.functions);
    case Space::Table: return use(module.tables);
    case Space::Memory: return use(module.memories);
    case Space::Global: return use(module.globals);
    case Space::Tag: return use(module.tags);
    case Space::Type: return use(module.types);
    case Space::Element: return use(module.elements);
    case Space::Data: break;
  }
  return use(module.data);
}

template <typename Item>
void rearrangeItems(std::vector<Item>& items, const std::vector<u32>& order) {
  std::vector<Item> arranged(order.size());
  for (size_t i = 0; i < order.size(); ++i) arranged[i] = std::move(items[order[i]]);
  items.swap(arranged);
}

// `newIndex` gains the removed types that have a kept equivalent.
void renumberTypeMetadata(Module& module, const std::vector<u32>& order,
                          std::vector<u32>& newIndex) {
  std::vector<u32> firstOfClass(module.types.size(), kNone);
  for (const u32 type : order) {
    u32& first = firstOfClass[module.types[type].canonical];
    first = std::min(first, newIndex[type]);
  }
  for (u32 type = 0; type < module.types.size(); ++type) {
    TypeDefinition& definition = module.types[type];
    definition.canonical = firstOfClass[definition.canonical];
    if (newIndex[type] == kNone) newIndex[type] = definition.canonical;
    definition.groupStart = newIndex[definition.groupStart];
  }
}

}  // namespace

u32 countOf(const Module& module, Space space) {
  return withItemsOf(module, space,
                     [](const auto& items) { return static_cast<u32>(items.size()); });
}

const Entity* entityOf(const Module& module, Space space, u32 index) {
  return withItemsOf(module, space, [&]<typename Item>(const std::vector<Item>& items) {
    const Entity* entity = nullptr;
    if constexpr (std::is_base_of_v<Entity, Item>) entity = &items[index];
    return entity;
  });
}

void forEachReference(Module& module, Space space, u32 index, ReferenceVisitor visit) {
  withItemsOf(module, space, [&](auto& items) { ReferenceWalker(visit).walk(items[index]); });
}

void forEachEntryPoint(Module& module, ReferenceVisitor visit) {
  for (Export& entry : module.exports) visit(static_cast<Space>(entry.kind), entry.index);
  if (module.start != kNone) visit(Space::Function, module.start);
}

PerSpace<std::vector<u32>> countReferences(Module& module) {
  PerSpace<std::vector<u32>> counts;
  for (const Space space : kSpaces) counts[space].resize(countOf(module, space));
  const auto count = [&](Space space, u32& index) { ++counts[space][index]; };
  forEachEntryPoint(module, count);
  for (const Space space : kSpaces) {
    for (u32 index = 0; index < counts[space].size(); ++index) {
      forEachReference(module, space, index, count);
    }
  }
  return counts;
}

Ordering currentOrdering(const Module& module) {
  Ordering ordering;
  for (const Space space : kSpaces) {
    ordering[space].resize(countOf(module, space));
    std::iota(ordering[space].begin(), ordering[space].end(), 0);
  }
  return ordering;
}

void renumber(Module& module, const Ordering& ordering, Workers& workers) {
  PerSpace<std::vector<u32>> newIndex;
  bool changesIndices = false;
  for (const Space space : kSpaces) {
    const std::vector<u32>& order = ordering[space];
    newIndex[space].assign(countOf(module, space), kNone);
    bool moves = false;
    for (u32 i = 0; i < order.size(); ++i) {
      newIndex[space][order[i]] = i;
      moves |= order[i] != i;
    }
    if (!moves && order.size() == newIndex[space].size()) continue;
    if (space == Space::Type) renumberTypeMetadata(module, order, newIndex[space]);
    withItemsOf(module, space, [&](auto& items) { rearrangeItems(items, order); });
    const bool mayBeNamed = space != Space::Data || module.codeMayNameData;
    changesIndices |= (moves && mayBeNamed) || space == Space::Type;
  }
  if (!changesIndices) return;

  const auto update = [&](Space space, u32& index) {
    index = newIndex[space][index];
    assert(index != kNone);
  };
  forEachEntryPoint(module, update);
  for (const Space space : kSpaces) {
    const auto updateItem = [&](u32 index) { forEachReference(module, space, index, update); };
    if (space == Space::Function) {
      workers.forEach(countOf(module, space), updateItem);
    } else {
      for (u32 index = 0; index < ordering[space].size(); ++index) updateItem(index);
    }
  }
}

}  // namespace whittle
