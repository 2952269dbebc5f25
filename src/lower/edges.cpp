#include "lower/edges.h"

#include "ssa/emitter.h"

namespace whittle {

namespace {

bool returnsItsParam(const Function& fn, Block block) {
  const Value first = fn.first(block);
  return fn.op(first) == Op::Return && block != Function::entry() && fn.params(block).size() == 1 &&
         fn.operand(first, 0) == fn.params(block)[0];
}

}  // namespace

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
  if (!fn.isOrdered()) fn.orderBlocks();
}

void duplicateReturns(Function& fn) {
  if (fn.signature().results.size() != 1) return;
  // Backwards, so that a block which becomes a lone return is seen before its predecessors.
  for (size_t i = fn.blocks().size(); i-- > 0;) {
    const Block block = fn.blocks()[i];
    if (!returnsItsParam(fn, block)) continue;
    const Value param = fn.params(block)[0];
    for (u32 index = static_cast<u32>(fn.predecessors(block).size()); index-- > 0;) {
      const Block from = fn.predecessors(block)[index].block;
      if (fn.op(fn.terminator(from)) != Op::Br) continue;
      const Value result = fn.operand(param, index);
      fn.removeTerminator(from);
      Emitter(fn, from, fn.loc(fn.first(block))).leave({&result, 1});
    }
    if (fn.predecessors(block).size() == 1) fn.replace(param, fn.operand(param, 0));
  }
  fn.propagateCopies();
  if (!fn.isOrdered()) fn.orderBlocks();
}

}  // namespace whittle
