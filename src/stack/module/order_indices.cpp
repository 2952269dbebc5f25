// Gives the functions, globals and types that are named most often the indices that take the fewest
// bytes. Among those whose indices are equally long the order stays as it was: neighbours in the
// input tend to be alike, which compresses well.
//
// Imports keep their places. So do all globals if one's initializer reads another, and all types if
// one refers to a type, since those must follow what they refer to. O(n log n).

#include <algorithm>

#include "stack/keyed_index.h"
#include "stack/module/references.h"
#include "stack/passes.h"

namespace whittle {
namespace {

// Where an unsigned LEB grows by a byte.
constexpr std::array<size_t, 2> kIndexLengthSteps{size_t{1} << 7, size_t{1} << 14};

bool refersToOwnSpace(Module& module, Space space, u32 firstDefined) {
  bool refers = false;
  for (u32 index = firstDefined; index < countOf(module, space); ++index) {
    forEachReference(module, space, index, [&](Space target, u32& targetIndex) {
      refers |= target == space && targetIndex >= firstDefined;
    });
    refers |= space == Space::Type && module.types[index].groupSize > 1;
  }
  return refers;
}

u32 countImports(const Module& module, Space space) {
  u32 count = 0;
  for (; count < countOf(module, space); ++count) {
    const Entity* entity = entityOf(module, space, count);
    if (!entity || !entity->import) break;
  }
  return count;
}

void sortIntoTiers(std::span<u32> order, u32 firstDefined, const std::vector<u32>& counts) {
  std::vector<KeyedIndex> ranked;
  for (u32 index = firstDefined; index < order.size(); ++index)
    ranked.push_back({~counts[index], index});
  sortByKey(ranked);
  for (u32 rank = 0; rank < ranked.size(); ++rank) {
    ranked[rank].key = std::ranges::count_if(
        kIndexLengthSteps, [&](size_t step) { return firstDefined + rank >= step; });
  }
  sortByKey(ranked);
  for (u32 rank = 0; rank < ranked.size(); ++rank) order[firstDefined + rank] = ranked[rank].index;
}

}  // namespace

void orderIndices(Module& module, const ModuleContext& context) {
  constexpr std::array kOrderedSpaces{Space::Function, Space::Global, Space::Type};
  const auto hasLongIndices = [&](Space space) {
    return countOf(module, space) > kIndexLengthSteps.front();
  };
  if (std::ranges::none_of(kOrderedSpaces, hasLongIndices)) return;
  const PerSpace<std::vector<u32>> counts = countReferences(module);
  Ordering ordering = currentOrdering(module);
  for (const Space space : kOrderedSpaces) {
    if (!hasLongIndices(space)) continue;
    const u32 firstDefined = countImports(module, space);
    if (space != Space::Function && refersToOwnSpace(module, space, firstDefined)) continue;
    sortIntoTiers(ordering[space], firstDefined, counts[space]);
  }
  renumber(module, ordering, context.workers);
}

}  // namespace whittle
