#pragma once

#include "lower/range_sets.h"
#include "ssa/dominators.h"
#include "ssa/loops.h"

namespace whittle {

// A step, and the block whose code it is in.
struct Point {
  Block block;
  u32 step = 0;
};

// Finds the steps during which a local must keep what was written to it, by walking back from
// reads.
class LiveTracer {
 public:
  explicit LiveTracer(const Function& fn) : fn_(fn), blocks_(fn.blockCount()) {}

  // Takes the blocks in the order of their code, which they all end at the next one's start.
  void addBlock(Block block, u32 start);
  void finish(u32 end, const Dominators& dominators, const Loops& loops);
  // 0 for a block without code.
  u32 endOf(Block block) const { return blocks_[block].steps.end; }

  // Forgets the reads so far.
  void restart();
  // Adds the paths from a write to reads that it dominates. If they cross `obstacles`, it adds
  // nothing and returns false.
  bool trace(Point write, std::span<const Point> reads, const RangeSet& obstacles = {});
  bool trace(Point write, Point read, const RangeSet& obstacles = {}) {
    return trace(write, std::span(&read, 1), obstacles);
  }
  // The paths since restart().
  RangeSet collect(Arena& arena);

  // How much work has been done, for budgets.
  u64 visits() const { return visits_; }

 private:
  struct BlockFacts {
    Range steps;
    // What is live into the block is live from the start of this one, which dominates it.
    Block runHead;
    u32 runStart = 0;
    u32 liveInRound = 0;  // The latest round in which the value was live into it.
  };

  void findRuns(const Dominators& dominators, const Loops& loops);
  bool addPiece(Point write, Point read, const RangeSet& obstacles);

  const Function& fn_;
  IdMap<Block, BlockFacts> blocks_;
  std::vector<Block> laidOut_;
  u32 round_ = 1;
  std::vector<Block> reached_;
  std::vector<Range> pieces_;
  u64 visits_ = 0;
};

}  // namespace whittle
