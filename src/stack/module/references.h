// Every place where a module holds an index, and renumbering built on that.

#pragma once

#include <array>
#include <vector>

#include "support/function_ref.h"
#include "support/parallel.h"
#include "wasm/module.h"

namespace whittle {

// The index spaces. The first five are in the order of ExternalKind.
enum class Space : u8 { Function, Table, Memory, Global, Tag, Type, Element, Data };

inline constexpr std::array kSpaces{Space::Function, Space::Table, Space::Memory,  Space::Global,
                                    Space::Tag,      Space::Type,  Space::Element, Space::Data};

template <typename T>
class PerSpace {
 public:
  T& operator[](Space space) { return items_[static_cast<size_t>(space)]; }
  const T& operator[](Space space) const { return items_[static_cast<size_t>(space)]; }

 private:
  std::array<T, kSpaces.size()> items_{};
};

u32 countOf(const Module& module, Space space);
// Null for types and segments, which cannot be imported.
const Entity* entityOf(const Module& module, Space space, u32 index);

// It may change the index. It sees a run of accesses to one memory as one reference.
using ReferenceVisitor = FunctionRef<void(Space, u32&)>;

// The references in one item: a function's type and code, a segment's target and contents, and so
// on.
void forEachReference(Module& module, Space space, u32 index, ReferenceVisitor visit);
// Those that belong to no item: the exports and the start function.
void forEachEntryPoint(Module& module, ReferenceVisitor visit);

// How many references there are to each item.
PerSpace<std::vector<u32>> countReferences(Module& module);

// For each space, the old indices in their new order.
using Ordering = PerSpace<std::vector<u32>>;

Ordering currentOrdering(const Module& module);

// Removes the items that `ordering` leaves out and rearranges the rest. Imports must stay first and
// recursion groups whole. Nothing kept may refer to something removed, except to a type whose
// canonical equivalent is kept.
void renumber(Module& module, const Ordering& ordering, Workers& workers);

}  // namespace whittle
