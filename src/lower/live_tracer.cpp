// The walk takes a whole run of blocks at a time. A block continues the run of its dominator if the
// code between the two leads nowhere else, other than to a trap or a lone return: a value that is
// live into the block is then live in all that code, or might as well be. A run that is too long
// only makes a lifetime longer.

#include "lower/live_tracer.h"

namespace whittle {
namespace {

// Consecutive blocks, and the least and the greatest step that they lead to.
struct Stretch {
  void include(const Stretch& other) {
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
  }

  u32 start;
  u32 lowest = kNone, highest = 0;
};

}  // namespace

void LiveTracer::addBlock(Block block, u32 start) {
  if (!laidOut_.empty()) blocks_[laidOut_.back()].steps.end = start;
  blocks_[block].steps.start = start;
  laidOut_.push_back(block);
}

void LiveTracer::finish(u32 end, const Dominators& dominators, const Loops& loops) {
  blocks_[laidOut_.back()].steps.end = end;
  for (const Block block : fn_.blocks()) blocks_[block].runHead = block;
  findRuns(dominators, loops);
}

void LiveTracer::findRuns(const Dominators& dominators, const Loops& loops) {
  std::vector<Stretch> stretches;
  Block previous;
  for (const Block block : laidOut_) {
    BlockFacts& facts = blocks_[block];
    const Block parent = dominators.parent(block);
    if (parent && endOf(parent) != 0) {
      const Range above = blocks_[parent].steps;
      Stretch between{above.end};
      for (; stretches.back().start > above.start; stretches.pop_back()) {
        between.include(stretches.back());
      }
      const bool isLoneReturn =
          between.lowest == kNone && blocks_[previous].steps.start == above.end;
      const bool isClosed = between.lowest >= above.end && between.highest <= facts.steps.start;
      if ((isClosed || isLoneReturn) && stretches.back().start == above.start &&
          !loops.isHeader(block)) {
        facts.runHead = blocks_[parent].runHead;
      }
      if (above.end < facts.steps.start) stretches.push_back(between);
    }
    facts.runStart = blocks_[facts.runHead].steps.start;
    Stretch own{facts.steps.start};
    for (const Edge edge : fn_.successors(block)) {
      const u32 target = blocks_[edge.block].steps.start;
      own.include({0, target, target});
    }
    if (fn_.op(fn_.terminator(block)) == Op::Return) own.highest = kNone;
    stretches.push_back(own);
    previous = block;
  }
}

void LiveTracer::restart() {
  ++round_;
  pieces_.clear();
}

bool LiveTracer::trace(Point write, std::span<const Point> reads, const RangeSet& obstacles) {
  const size_t oldPieces = pieces_.size();
  reached_.clear();
  bool isClear = true;
  for (const Point read : reads) isClear = isClear && addPiece(write, read, obstacles);
  for (size_t i = 0; isClear && i < reached_.size(); ++i) {
    for (const Edge edge : fn_.predecessors(reached_[i])) {
      isClear = isClear && addPiece(write, {edge.block, endOf(edge.block)}, obstacles);
    }
  }
  if (isClear) return true;
  pieces_.resize(oldPieces);
  for (const Block block : reached_) blocks_[block].liveInRound = 0;
  return false;
}

// Adds the part of the path that lies in the run of the read.
bool LiveTracer::addPiece(Point write, Point read, const RangeSet& obstacles) {
  ++visits_;
  const BlockFacts& facts = blocks_[read.block];
  const bool hasCode = facts.steps.end != 0;
  const bool reachesWrite = hasCode && facts.runStart <= write.step;
  if (!reachesWrite && std::exchange(blocks_[facts.runHead].liveInRound, round_) != round_) {
    reached_.push_back(facts.runHead);
  }
  if (!hasCode) return true;
  const Range piece{reachesWrite ? write.step : facts.runStart, read.step};
  if (piece.start == piece.end) return true;
  pieces_.push_back(piece);
  return obstacles.empty() || !obstacles.overlaps(piece);
}

RangeSet LiveTracer::collect(Arena& arena) {
  std::ranges::sort(pieces_, {}, &Range::start);
  RangeSet ranges;
  for (const Range piece : pieces_) ranges.append(arena, piece);
  return ranges;
}

}  // namespace whittle
