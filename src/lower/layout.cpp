// Lays blocks out along the dominator tree, as in Ramsey's "Beyond Relooper" (2022).
//
// Blocks are ranked in the topological order that is closest to program order, and siblings follow
// each other by rank, so every forward edge points down. A block that ranks after all the blocks of
// a loop goes after that loop. In a function with `rethrow` none does, as it might leave its catch.
// For speed, a loop's blocks rank before its exits, and cold blocks go last. For size, program
// order decides alone, because a path that is moved away needs a block and a branch more.
//
// O(n log n) in blocks.

#include "lower/layout.h"

#include <queue>

#include "lower/edges.h"
#include "support/union_find.h"

namespace whittle {
namespace {

u32 forwardEdgeCount(const Function& fn, Block block) {
  u32 count = 0;
  for (const Edge edge : fn.predecessors(block)) count += !isBackEdge(fn, edge.block, block);
  return count;
}

// Of the blocks whose predecessors all have a rank, the one with the least key is next.
u64 keyOf(const Function& fn, const Loops& loops, Goal goal, Block block) {
  if (favorsSize(goal)) return fn.positionOf(block);
  // A header waits its turn like the other blocks of the loop around it.
  const u32 depth = loops.depth(block) - (loops.isHeader(block) ? 1 : 0);
  const u64 urgency = (2 * depth) + (fn.isCold(block) ? 0 : 1);
  return (~urgency << 32) | fn.positionOf(block);
}

std::vector<Block> rankBlocks(const Function& fn, const Loops& loops, Goal goal) {
  IdMap<Block, u32> waitingFor(fn.blockCount());
  for (const Block block : fn.blocks()) waitingFor[block] = forwardEdgeCount(fn, block);
  using Candidate = std::pair<u64, Block>;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> ready;
  std::vector<Block> ranked;
  ranked.reserve(fn.blocks().size());
  for (ready.emplace(0, Function::entry()); !ready.empty();) {
    const Block block = ready.top().second;
    ready.pop();
    ranked.push_back(block);
    for (const Edge edge : fn.successors(block)) {
      if (isBackEdge(fn, block, edge.block) || --waitingFor[edge.block] > 0) continue;
      ready.emplace(keyOf(fn, loops, goal, edge.block), edge.block);
    }
  }
  return ranked;
}

// Follows the ranked blocks to tell which loops lie wholly behind.
class FinishedLoops {
 public:
  explicit FinishedLoops(const Loops& loops)
      : loops_(loops), remaining_(loops.count()), outermost_(loops.count()) {
    for (u32 i = 0; i < loops.count(); ++i) {
      remaining_[Loop(i)] = static_cast<u32>(loops.blocks(Loop(i)).size());
    }
    children_ = Grouped<Loop>(loops.count(), [&](auto add) {
      for (u32 i = 0; i < loops.count(); ++i) {
        if (const Loop parent = loops.parent(Loop(i))) add(parent.index, Loop(i));
      }
    });
  }

  void pass(Block block) {
    u32 passed = 1;
    for (Loop loop = loops_.loopOf(block); loop; loop = loops_.parent(loop)) {
      remaining_[loop] -= passed;
      if (remaining_[loop] > 0) return;
      for (const Loop child : children_[loop.index]) outermost_.unite(loop.index, child.index);
      passed = static_cast<u32>(loops_.blocks(loop).size());
    }
  }

  Loop outermostAround(Block block) {
    const Loop loop = loops_.loopOf(block);
    return loop && remaining_[loop] == 0 ? Loop(outermost_.find(loop.index)) : Loop();
  }

 private:
  const Loops& loops_;
  IdMap<Loop, u32> remaining_;
  Grouped<Loop> children_;
  UnionFind outermost_;
};

bool hasRethrow(const Function& fn) {
  return fn.hasHandlers() && std::ranges::any_of(fn.blocks(), [&](Block block) {
           return fn.op(fn.terminator(block)) == Op::Rethrow;
         });
}

// Whether the terminator of the block's predecessor can reach it only by running into it.
bool mustBeInline(const Function& fn, Block block) {
  const Edge edge = fn.predecessors(block)[0];
  const Op op = fn.op(fn.terminator(edge.block));
  if (isPlainBranch(op) || fn.isPad(block)) return false;
  if (op == Op::Dispatch) return isLegacyPad(fn, edge.block);
  return edge.index == (isCall(op) ? 0 : 1);
}

}  // namespace

Layout::Layout(const Function& fn, const Dominators& dominators, const Loops& loops, Goal goal)
    : loops_(loops), places_(fn.blockCount()) {
  const std::vector<Block> ranked = rankBlocks(fn, loops, goal);
  const bool mayLeaveLoops = !hasRethrow(fn);
  FinishedLoops finished(loops);
  for (u32 rank = 1; rank < ranked.size(); ++rank) {
    const Block block = ranked[rank];
    const Block parent = dominators.parent(block);
    const Block dominator = fn.isPad(parent) ? places_[parent].dominator : parent;
    places_[block].rank = rank;
    places_[block].dominator = dominator;
    place(fn, block, mayLeaveLoops ? finished.outermostAround(dominator) : Loop());
    finished.pass(block);
  }
  followers_ = Grouped<Block>(2 * fn.blockCount(), [&](auto add) {
    for (const Block block : ranked) {
      const Place& place = places_[block];
      if (place.leader) add(2 * place.leader.index + (place.kind == Kind::LoopFollower), block);
    }
  });
}

void Layout::place(const Function& fn, Block block, Loop leftLoop) {
  Place& place = places_[block];
  const Value first = fn.first(block);
  const Op reachedBy = fn.op(fn.terminator(fn.predecessors(block)[0].block));
  if (fn.isPad(block) && !isLegacyPad(fn, block)) return;
  const Op above = fn.op(fn.terminator(place.dominator));
  const bool isOnlyChild = (above == Op::Br || above == Op::BrIf) && isPlainBranch(reachedBy) &&
                           forwardEdgeCount(fn, block) == 1;
  if (mustBeInline(fn, block)) {
    place.kind = Kind::Inline;
  } else if (fn.op(first) == Op::Return && fn.operands(first).empty() && fn.params(block).empty() &&
             isPlainBranch(reachedBy)) {
    place.kind = Kind::Exit;
  } else if (leftLoop &&
             !(isOnlyChild && fn.isTerminator(first) && fn.successors(block).size() <= 1)) {
    place.kind = Kind::LoopFollower;
    place.leader = loops_.header(leftLoop);
  } else if (isOnlyChild) {
    place.kind = Kind::Inline;
  } else {
    place.kind = Kind::Follower;
    place.leader = place.dominator;
  }
}

}  // namespace whittle
