// Removed values keep their ids, so they thin out the function and every side table. Passes are
// bound by memory, and run faster once the values that are left lie close together, in walking
// order.

#include <utility>

#include "ssa/function.h"
#include "ssa/users.h"

namespace whittle {

void Function::compactIfSparse() {
  constexpr u32 kValuesPerRemoved = 3;
  if (removedCount_ * kValuesPerRemoved < valueCount()) return;
  orderBlocks();

  IdMap<Value, Value> renamed(valueCount());
  IdMap<Value, Node> nodes;
  nodes.reserve(valueCount() - std::min(valueCount(), removedCount_));
  // Not in the order of their hash table: they were made in about the order of their uses.
  for (Value value(0); value.index < valueCount(); ++value.index) {
    if (isConstant(value)) renamed[value] = nodes.push(nodes_[value]);
  }
  forEachValue(*this, [&](Value value) { renamed[value] = nodes.push(nodes_[value]); });
  const auto rename = [&](Value& value) { value = value ? renamed[resolve(value)] : value; };

  Arena arena;
  const auto moveList = [&]<typename T>(ArenaList<T>& list) {
    const std::span<const T> items = std::exchange(list, {}).span();
    list.assign(arena, items);
    return list.span();
  };
  for (u32 index = 0; index < nodes.size(); ++index) {
    Node& node = nodes[Value(index)];
    rename(node.previous);
    rename(node.next);
    for (Value& used : moveList(node.uses)) rename(used);
  }
  for (Value& constant : constants_) rename(constant);
  for (const Block block : order_) {
    BlockData& data = blocks_[block];
    rename(data.first);
    rename(data.last);
    for (Value& param : moveList(data.params)) rename(param);
    moveList(data.successors);
    moveList(data.predecessors);
  }

  nodes_ = std::move(nodes);
  arena_ = std::move(arena);
  sites_ = {};
  removedCount_ = 0;
  hasCopies_ = false;
}

}  // namespace whittle
