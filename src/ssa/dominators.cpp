// In a reducible graph a block's immediate dominator is the common dominator of its forward
// predecessors, so one pass in reverse postorder finds them all. Skew-binary skip pointers (Myers,
// "An applicative random-access stack") keep each query logarithmic.

#include "ssa/dominators.h"

namespace whittle {

Dominators::Dominators(const Function& fn) : nodes_(fn.blockCount()) {
  assert(fn.isOrdered());
  const std::span<const Block> blocks = fn.blocks();
  nodes_[Function::entry()].skip = Function::entry();
  for (const Block block : blocks.subspan(1)) {
    Block above;
    for (const Edge edge : fn.predecessors(block)) {
      if (fn.orderOf(edge.block) >= fn.orderOf(block)) continue;
      above = above ? common(above, edge.block) : edge.block;
    }
    attach(block, above);
  }

  children_ = Grouped<Block>(fn.blockCount(), [&](auto add) {
    for (const Block block : blocks.subspan(1)) add(parent(block).index, block);
  });
  for (size_t i = blocks.size() - 1; i > 0; --i) {
    nodes_[parent(blocks[i])].size += nodes_[blocks[i]].size;
  }
  preorder_.resize(blocks.size());
  for (const Block block : blocks) {
    u32 next = nodes_[block].preorder;
    preorder_[next++] = block;
    for (const Block child : children(block)) {
      nodes_[child].preorder = next;
      next += nodes_[child].size;
    }
  }
}

void Dominators::attach(Block block, Block parent) {
  const Block once = nodes_[parent].skip;
  const Block twice = nodes_[once].skip;
  const bool doubles = depth(parent) - depth(once) == depth(once) - depth(twice);
  nodes_[block] = {.parent = parent, .skip = doubles ? twice : parent, .depth = depth(parent) + 1};
}

Block Dominators::common(Block first, Block second) const {
  if (depth(first) < depth(second)) std::swap(first, second);
  while (depth(first) > depth(second)) {
    const Node& node = nodes_[first];
    first = depth(node.skip) >= depth(second) ? node.skip : node.parent;
  }
  while (first != second) {
    const bool canSkip = nodes_[first].skip != nodes_[second].skip;
    first = canSkip ? nodes_[first].skip : parent(first);
    second = canSkip ? nodes_[second].skip : parent(second);
  }
  return first;
}

}  // namespace whittle
