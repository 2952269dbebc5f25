#pragma once

#include "ssa/context.h"

namespace whittle {

// Where each block's code goes. A block is either inline, which puts it within the code of its only
// predecessor's terminator, or it follows the code of a block that dominates it, or the loop that
// such a block heads.
class Layout {
 public:
  Layout(const Function& fn, const Dominators& dominators, const Loops& loops, Goal goal);

  bool isLoopHeader(Block block) const { return loops_.isHeader(block); }
  bool isInline(Block block) const { return places_[block].kind == Kind::Inline; }
  // Whether it only returns, without results. Branches to it leave the body instead.
  bool isExit(Block block) const { return places_[block].kind == Kind::Exit; }
  bool comesBefore(Block first, Block second) const {
    return places_[first].rank < places_[second].rank;
  }

  std::span<const Block> followers(Block block) const { return followers_[2 * block.index]; }
  std::span<const Block> loopFollowers(Block header) const {
    return followers_[2 * header.index + 1];
  }

 private:
  // Absent is for the entry, and for the pads of try_table, which have no code.
  enum class Kind : u8 { Absent, Inline, Follower, LoopFollower, Exit };
  struct Place {
    Kind kind = Kind::Absent;

    u32 rank = 0;
    Block dominator;  // The nearest one that is not a pad.
    Block leader;     // What a follower follows.
  };

  void place(const Function& fn, Block block, Loop leftLoop);

  const Loops& loops_;
  IdMap<Block, Place> places_;
  Grouped<Block> followers_;
};

}  // namespace whittle
