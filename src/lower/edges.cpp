#include "lower/edges.h"

#include "ssa/emitter.h"

namespace whittle {

Block padOf(const Function& fn, Value inst) {
  if (!fn.isTerminator(inst)) return {};
  const std::span<const Edge> successors = fn.successors(fn.blockOf(inst));
  return !successors.empty() && fn.isPad(successors.back().block) ? successors.back().block
                                                                  : Block();
}

std::vector<Type> incomingTypes(const Function& fn, Block block) {
  std::vector<Type> types;
  for (Value inst = fn.first(block); asResult(fn, inst); inst = fn.next(inst)) {
    types.push_back(fn.type(inst));
  }
  return types;
}

void isolateSpecialEdges(Function& fn) {
  for (const Block block : fn.blocks()) {
    if (isPlainBranch(fn.op(fn.terminator(block)))) continue;
    for (u32 i = 0; i < fn.successors(block).size(); ++i) {
      const Block target = fn.successor(block, i);
      if (fn.isPad(target)) continue;
      if (fn.predecessors(target).size() > 1 || !fn.params(target).empty()) fn.splitEdge(block, i);
    }
  }
}

void duplicateReturns(Function& fn) {
  if (fn.signature().results.size() != 1) return;
  // Backwards, so that a block which becomes a lone return is seen before its predecessors.
  for (size_t i = fn.blocks().size(); i-- > 0;) {
    const Block block = fn.blocks()[i];
    if (fn.op(fn.terminator(block)) != Op::Br) continue;
    const Edge edge = fn.successors(block)[0];
    const Value exit = fn.first(edge.block);
    if (fn.op(exit) != Op::Return) continue;
    const Value param = fn.operand(exit, 0);
    if (fn.blockOf(param) != edge.block) continue;
    const Value result = fn.operand(param, edge.index);
    fn.removeTerminator(block);
    Emitter(fn, block, fn.loc(exit)).leave({&result, 1});
  }
}

}  // namespace whittle
