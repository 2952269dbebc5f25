#pragma once

#include "lower/range_sets.h"
#include "ssa/function.h"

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
  LiveTracer(const Function& fn, const IdMap<Block, Range>& blocks)
      : fn_(fn), blocks_(blocks), liveIn_(fn.blockCount()) {}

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
  bool addPiece(Point write, Point read, const RangeSet& obstacles);

  const Function& fn_;
  const IdMap<Block, Range>& blocks_;
  IdMap<Block, u32> liveIn_;  // The latest round in which the block was found to be.
  u32 round_ = 1;
  std::vector<Block> reached_;
  std::vector<Range> pieces_;
  u64 visits_ = 0;
};

}  // namespace whittle
