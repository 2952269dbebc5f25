// Walks back from each loop's latches, innermost loops first, stepping over each finished loop at
// once (Tarjan, "Testing flow graph reducibility"). Nearly linear.

#include "ssa/loops.h"

#include "support/union_find.h"

namespace whittle {

Loops::Loops(const Function& fn) {
  assert(fn.isOrdered());
  for (const Block block : fn.blocks()) {
    for (const Edge edge : fn.predecessors(block)) {
      if (!isBackEdge(fn, edge.block, block)) continue;
      loops_.push({.header = block});
      break;
    }
  }
  if (count() == 0) return;
  places_.assign(fn.blockCount());
  findMembers(fn);
  nest(fn);
}

void Loops::findMembers(const Function& fn) {
  UnionFind collapsed(fn.blockCount());
  std::vector<Block> work;
  for (u32 index = count(); index-- > 0;) {
    const Loop loop(index);
    const Block head = header(loop);
    places_[head].loop = loop;
    loops_[loop].size = 1;
    for (const Edge edge : fn.predecessors(head)) {
      if (isBackEdge(fn, edge.block, head)) work.push_back(edge.block);
    }
    while (!work.empty()) {
      const Block block(collapsed.find(work.back().index));
      work.pop_back();
      if (block == head) continue;
      collapsed.unite(head.index, block.index);
      if (const Loop inner = places_[block].loop) {
        loops_[inner].parent = loop;
        loops_[loop].size += loops_[inner].size;
        loops_[loop].isInnermost = false;
      } else {
        places_[block].loop = loop;
        ++loops_[loop].size;
      }
      for (const Edge edge : fn.predecessors(block)) work.push_back(edge.block);
    }
  }
}

// Gives each loop a contiguous range inside its parent's, starting where its header comes.
void Loops::nest(const Function& fn) {
  IdMap<Loop, u32> nextFree(count());
  u32 total = 0;
  nested_.resize(fn.blocks().size());
  for (const Block block : fn.blocks()) {
    const Loop loop = loopOf(block);
    if (!loop) continue;
    Data& data = loops_[loop];
    if (data.header == block) {
      u32& outer = data.parent ? nextFree[data.parent] : total;
      data.start = nextFree[loop] = outer;
      outer += data.size;
      if (data.parent) data.depth = loops_[data.parent].depth + 1;
    }
    places_[block].index = nextFree[loop]++;
    nested_[places_[block].index] = block;
  }
}

}  // namespace whittle
