// Removes whatever the outside cannot reach: functions, tables, memories, globals, tags, segments,
// their imports, and types, by recursion group. Equivalent types become one.
//
// Besides the exports and the start function, these stay:
//  - a segment or an initializer that may trap at start-up;
//  - an active segment whose memory or table is imported or stays;
//  - a pinned entity;
//  - an import that precedes a used one of the same name, which the host may answer in turn.
//
// Declarative segments go, because the writer declares what ref.func needs. Linear.

#include <algorithm>
#include <ranges>
#include <set>

#include "stack/module/references.h"
#include "stack/module/segments.h"
#include "stack/passes.h"
#include "wasm/entities.h"

namespace whittle {
namespace {

bool initializerMayTrap(const ConstantExpression& expression) {
  return std::ranges::any_of(expression, [](const Instr& instr) {
    return infoOf(instr.op).effects.hasAny(Effect::Traps);
  });
}

class ReachabilityMarker {
 public:
  explicit ReachabilityMarker(Module& module)
      : module_(module),
        dataByMemory_(activeDataByMemory(module)),
        elementsByTable_(activeElementsByTable(module)) {
    for (const Space space : kSpaces) reached_[space].resize(countOf(module, space));
  }

  Ordering run() {
    forEachEntryPoint(module_, [&](Space space, u32& index) { reach(space, index); });
    reachPinned();
    reachStartUpEffects();
    followPending();
    reachEarlierNamesakes();
    followPending();
    Ordering kept;
    for (const Space space : kSpaces) {
      for (u32 index = 0; index < reached_[space].size(); ++index) {
        if (reached_[space][index]) kept[space].push_back(index);
      }
    }
    return kept;
  }

 private:
  struct Item {
    Space space;
    u32 index;
  };

  void reach(Space space, u32 index) {
    if (space == Space::Type) index = module_.types[index].canonical;
    if (reached_[space][index]) return;
    reached_[space][index] = true;
    pending_.push_back({space, index});
  }

  void followPending() {
    while (!pending_.empty()) {
      const Item item = pending_.back();
      pending_.pop_back();
      forEachReference(module_, item.space, item.index,
                       [&](Space space, u32& index) { reach(space, index); });
      reachDependents(item.space, item.index);
    }
  }

  void reachEarlierNamesakes() {
    std::set<std::pair<std::string_view, std::string_view>> usedNames;
    const std::vector<EntityId> imports = importsInOrder(module_);
    for (const auto [kind, index] : std::views::reverse(imports)) {
      const auto space = static_cast<Space>(kind);
      const std::optional<Import>& import = module_.entity(kind, index).import;
      if (!import) continue;
      if (reached_[space][index]) usedNames.emplace(import->module, import->name);
      if (usedNames.contains({import->module, import->name})) reach(space, index);
    }
  }

  void reachDependents(Space space, u32 index) {
    if (space == Space::Memory) {
      for (const u32 segment : dataByMemory_[index]) reach(Space::Data, segment);
    } else if (space == Space::Table) {
      for (const u32 segment : elementsByTable_[index]) reach(Space::Element, segment);
    } else if (space == Space::Type) {
      // Each member reaches the next, which takes the whole group in linear time.
      const TypeDefinition& type = module_.types[index];
      reach(Space::Type, type.groupStart + (index - type.groupStart + 1) % type.groupSize);
    }
  }

  void reachPinned() {
    for (const Space space : kSpaces) {
      for (u32 index = 0; index < reached_[space].size(); ++index) {
        const Entity* entity = entityOf(module_, space, index);
        if (entity && entity->isPinned) reach(space, index);
      }
    }
  }

  void reachStartUpEffects() {
    for (u32 i = 0; i < module_.globals.size(); ++i) {
      if (initializerMayTrap(module_.globals[i].initializer)) reach(Space::Global, i);
    }
    for (u32 i = 0; i < module_.tables.size(); ++i) {
      if (initializerMayTrap(module_.tables[i].initializer)) reach(Space::Table, i);
    }
    for (u32 i = 0; i < module_.data.size(); ++i) {
      if (actsAtStartUp(module_.data[i], Space::Memory, module_.data[i].memory))
        reach(Space::Data, i);
    }
    for (u32 i = 0; i < module_.elements.size(); ++i) {
      const ElementSegment& segment = module_.elements[i];
      if (actsAtStartUp(segment, Space::Table, segment.table) ||
          std::ranges::any_of(segment.items, initializerMayTrap)) {
        reach(Space::Element, i);
      }
    }
  }

  template <typename Segment>
  bool actsAtStartUp(const Segment& segment, Space space, u32 target) const {
    return segment.mode == SegmentMode::Active &&
           (entityOf(module_, space, target)->import || !offsetInBounds(module_, segment));
  }

  Module& module_;
  Grouped<u32> dataByMemory_;
  Grouped<u32> elementsByTable_;
  PerSpace<std::vector<u8>> reached_;
  std::vector<Item> pending_;
};

}  // namespace

void removeUnused(Module& module, const ModuleContext& context) {
  if (module.start != kNone && module.functions[module.start].code.instrs.size() == 1) {
    module.start = kNone;
  }
  renumber(module, ReachabilityMarker(module).run(), context.workers);
}

}  // namespace whittle
