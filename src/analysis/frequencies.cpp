#include "analysis/frequencies.h"

#include <algorithm>

namespace whittle {
namespace {

constexpr float kIterationsPerEntry = 8;

}  // namespace

IdMap<Block, float> estimateFrequencies(const Function& fn, const Loops& loops) {
  const auto leaves = [&](Block from, Block to) {
    return loops.loopOf(from) && !loops.contains(loops.loopOf(from), to);
  };
  // The exits of a loop share what enters it.
  IdMap<Loop, u32> exitCounts(loops.count(), 0);
  for (const Block block : fn.blocks()) {
    for (const Edge edge : fn.successors(block)) {
      if (!fn.isCold(edge.block) && leaves(block, edge.block)) ++exitCounts[loops.loopOf(block)];
    }
  }

  IdMap<Block, float> frequencies(fn.blockCount(), 0);
  frequencies[Function::entry()] = 1;
  for (const Block block : fn.blocks()) {
    float& frequency = frequencies[block];
    if (loops.isHeader(block)) frequency = std::min(frequency * kIterationsPerEntry, kMaxFrequency);
    const auto stays = [&](Edge edge) {
      return !fn.isCold(edge.block) && !leaves(block, edge.block);
    };
    const auto ways = static_cast<float>(std::ranges::count_if(fn.successors(block), stays));
    for (const Edge edge : fn.successors(block)) {
      if (fn.isCold(edge.block) || isBackEdge(fn, block, edge.block)) continue;
      const Loop loop = loops.loopOf(block);
      frequencies[edge.block] +=
          stays(edge) ? frequency / ways
                      : frequencies[loops.header(loop)] /
                            (kIterationsPerEntry * static_cast<float>(exitCounts[loop]));
    }
  }
  return frequencies;
}

}  // namespace whittle
