#pragma once

#include "ssa/function.h"

namespace whittle {

using Loop = Id<struct LoopTag>;

// The loop nesting forest of an ordered function. A loop's id is below those of the loops inside
// it.
class Loops {
 public:
  Loops() = default;
  explicit Loops(const Function& fn);

  u32 count() const { return loops_.size(); }
  Block header(Loop loop) const { return loops_[loop].header; }
  Loop parent(Loop loop) const { return loops_[loop].parent; }
  bool isInnermost(Loop loop) const { return loops_[loop].isInnermost; }
  // With those of inner loops, the header first, in a topological order of the forward edges.
  std::span<const Block> blocks(Loop loop) const {
    return std::span(nested_).subspan(loops_[loop].start, loops_[loop].size);
  }

  // The innermost loop around a block, if any. Blocks newer than the analysis are in none.
  Loop loopOf(Block block) const { return places_.covers(block) ? places_[block].loop : Loop(); }
  bool isHeader(Block block) const { return loopOf(block) && header(loopOf(block)) == block; }
  u32 depth(Block block) const { return loopOf(block) ? loops_[loopOf(block)].depth : 0; }
  // False for no block, which is where constants are.
  bool contains(Loop loop, Block block) const {
    return places_.covers(block) && places_[block].index - loops_[loop].start < loops_[loop].size;
  }

 private:
  struct Data {
    Block header;
    Loop parent;
    u32 depth = 1, start = 0, size = 0;
    bool isInnermost = true;
  };
  struct Place {
    Loop loop;
    u32 index = kNone;  // In nested_.
  };

  void findMembers(const Function& fn);
  void nest(const Function& fn);

  IdMap<Loop, Data> loops_;
  IdMap<Block, Place> places_;
  std::vector<Block> nested_;
};

// In an ordered function.
inline bool isBackEdge(const Function& fn, Block from, Block to) {
  return fn.orderOf(to) <= fn.orderOf(from);
}

}  // namespace whittle
