#pragma once

#include "ssa/function.h"
#include "support/grouped.h"

namespace whittle {

// The dominator tree of an ordered function.
class Dominators {
 public:
  Dominators() = default;
  explicit Dominators(const Function& fn);

  // None for the entry.
  Block parent(Block block) const { return nodes_[block].parent; }
  u32 depth(Block block) const { return nodes_[block].depth; }
  // In reverse postorder.
  std::span<const Block> children(Block block) const { return children_[block.index]; }
  // Each block, directly followed by those it dominates. It is also a topological order of the
  // forward edges.
  std::span<const Block> preorder() const { return preorder_; }

  // A block dominates itself.
  bool dominates(Block above, Block below) const {
    return nodes_[below].preorder - nodes_[above].preorder < nodes_[above].size;
  }
  // The nearest block that dominates both, in logarithmic time.
  Block common(Block first, Block second) const;

 private:
  struct Node {
    Block parent;
    Block skip;  // A farther ancestor.
    u32 depth = 0, preorder = 0, size = 1;
  };

  void attach(Block block, Block parent);

  IdMap<Block, Node> nodes_;
  Grouped<Block> children_;
  std::vector<Block> preorder_;
};

}  // namespace whittle
