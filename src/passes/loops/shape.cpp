#include "passes/loops/shape.h"

#include <algorithm>

#include "passes/branches.h"
#include "ssa/emitter.h"

namespace whittle {
namespace {

std::vector<Edge> edgesToHeader(const Function& fn, const Loops& loops, Loop loop,
                                bool fromInside) {
  std::vector<Edge> edges;
  for (const Edge edge : fn.predecessors(loops.header(loop))) {
    if (loops.contains(loop, edge.block) == fromInside) edges.push_back(edge);
  }
  return edges;
}

}  // namespace

std::vector<Edge> backEdgesOf(const Function& fn, const Loops& loops, Loop loop) {
  return edgesToHeader(fn, loops, loop, true);
}

Block gatherEdges(Function& fn, Block target, std::span<const Edge> edges) {
  if (edges.size() == 1) return fn.splitEdge(edges[0].block, edges[0].index);
  const Edge last =
      std::ranges::max(edges, {}, [&](Edge edge) { return fn.positionOf(edge.block); });
  const Block gathered = fn.addBlock(last.block);
  std::vector<Value> params;
  for (const Value param : fn.params(target))
    params.push_back(fn.addParam(gathered, fn.type(param)));
  for (const Edge edge : edges) moveEdge(fn, edge, gathered);
  Emitter(fn, gathered, fn.loc(fn.first(target))).jump(target, params);
  return gathered;
}

Block addLatch(Function& fn, const Loops& loops, Loop loop) {
  return gatherEdges(fn, loops.header(loop), backEdgesOf(fn, loops, loop));
}

void addPreheaders(Function& fn, Context& context) {
  const Loops& loops = context.loops();
  for (u32 index = 0; index < loops.count(); ++index) {
    const Loop loop(index);
    if (preheaderOf(fn, loops, loop)) continue;
    const std::vector<Edge> entries = edgesToHeader(fn, loops, loop, false);
    const auto isPlain = [&](Edge edge) { return isPlainBranch(fn.op(fn.terminator(edge.block))); };
    if (std::ranges::all_of(entries, isPlain)) gatherEdges(fn, loops.header(loop), entries);
  }
}

Block preheaderOf(const Function& fn, const Loops& loops, Loop loop) {
  Block found;
  for (const Edge edge : fn.predecessors(loops.header(loop))) {
    if (loops.contains(loop, edge.block)) continue;
    if (found || fn.op(fn.terminator(edge.block)) != Op::Br) return {};
    found = edge.block;
  }
  return found;
}

}  // namespace whittle
