#include "lower/live_tracer.h"

namespace whittle {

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
      isClear = isClear && addPiece(write, {edge.block, blocks_[edge.block].end}, obstacles);
    }
  }
  if (isClear) return true;
  pieces_.resize(oldPieces);
  for (const Block block : reached_) liveIn_[block] = 0;
  return false;
}

// Adds the part of the path that lies in the block of the read.
bool LiveTracer::addPiece(Point write, Point read, const RangeSet& obstacles) {
  ++visits_;
  const bool isFirst = read.block == write.block;
  if (!isFirst && std::exchange(liveIn_[read.block], round_) != round_)
    reached_.push_back(read.block);
  const Range piece{isFirst ? write.step : blocks_[read.block].start, read.step};
  if (piece.start == piece.end) return true;
  pieces_.push_back(piece);
  return !obstacles.overlaps(piece);
}

RangeSet LiveTracer::collect(Arena& arena) {
  std::ranges::sort(pieces_, {}, &Range::start);
  RangeSet ranges;
  for (const Range piece : pieces_) ranges.append(arena, piece);
  return ranges;
}

}  // namespace whittle
