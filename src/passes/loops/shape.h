// The edges into a loop's header.

#pragma once

#include "ssa/context.h"

namespace whittle {

// From their source blocks' side.
std::vector<Edge> backEdgesOf(const Function& fn, const Loops& loops, Loop loop);

// Points an edge at a block with the same parameters as its target.
inline void moveEdge(Function& fn, Edge edge, Block target) {
  fn.redirectEdge(edge.block, edge.index, target, fn.arguments(edge.block, edge.index));
}

// Leads edges of plain branches to their target through one new block, which is returned.
Block gatherEdges(Function& fn, Block target, std::span<const Edge> edges);

// Gives a loop one back edge, from a new block that only jumps.
Block addLatch(Function& fn, const Loops& loops, Loop loop);

// Gives each loop a preheader: a block that jumps to its header, and is the only way in.
void addPreheaders(Function& fn, Context& context);

// None if the loop has none.
Block preheaderOf(const Function& fn, const Loops& loops, Loop loop);

}  // namespace whittle
