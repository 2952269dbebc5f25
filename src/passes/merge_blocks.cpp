// Bypasses blocks that only jump, then joins each block with a successor that only it reaches.
//
// A bypassed block must dominate nothing else, so that only its jump can use its parameters.
// Linear, since a budget bounds the arguments that bypassing copies.

#include "passes/branches.h"
#include "passes/passes.h"

namespace whittle {
namespace {

constexpr size_t kMaxBypassArguments = 256;

bool hasOtherWayIn(const Function& fn, Block target, Block from) {
  for (const Edge edge : fn.predecessors(target)) {
    if (edge.block != from && !isBackEdge(fn, edge.block, target)) return true;
  }
  return false;
}

bool isWorthBypassing(const Function& fn, Block block) {
  if (fn.op(fn.first(block)) != Op::Br) return false;
  const auto [target, index] = fn.successors(block)[0];
  const std::span<const Edge> incoming = fn.predecessors(block);
  for (const Edge edge : incoming) {
    if (isBackEdge(fn, edge.block, block) || !isPlainBranch(fn.op(fn.terminator(edge.block))))
      return false;
  }
  const Values params = fn.params(target);
  if (params.empty() && fn.params(block).empty()) return true;
  const bool closesLoop = isBackEdge(fn, block, target);
  if (!closesLoop && !hasOtherWayIn(fn, target, block)) return false;
  if (incoming.size() == 1) return true;
  // Each edge would need copies of its own.
  if (closesLoop || incoming.size() * params.size() > kMaxBypassArguments) return false;
  return std::none_of(params.begin(), params.end(),
                      [&](Value param) { return fn.isConstant(fn.operand(param, index)); });
}

void bypass(Function& fn, Block block) {
  const std::vector<Value> passed = fn.arguments(block, 0);
  const Block target = fn.successor(block, 0);
  std::vector<Value> arguments(passed.size());
  for (u32 index = static_cast<u32>(fn.predecessors(block).size()); index-- > 0;) {
    for (size_t i = 0; i < passed.size(); ++i) {
      arguments[i] = fn.blockOf(passed[i]) == block ? fn.operand(passed[i], index) : passed[i];
    }
    const Edge edge = fn.predecessors(block)[index];
    fn.redirectEdge(edge.block, edge.index, target, arguments);
  }
  fn.removeTerminator(block);
}

}  // namespace

void mergeBlocks(Function& fn, Context& /*context*/) {
  // Backwards, so that each edge moves once and emptied diamonds collapse from the inside.
  for (size_t i = fn.blocks().size(); i-- > 0;) {
    const Block block = fn.blocks()[i];
    foldSameTargets(fn, block);
    if (i > 0 && isWorthBypassing(fn, block)) bypass(fn, block);
  }
  for (const Block block : fn.blocks()) {
    while (fn.terminator(block) && fn.op(fn.terminator(block)) == Op::Br &&
           fn.predecessors(fn.successor(block, 0)).size() == 1) {
      fn.mergeSuccessor(block);
    }
  }
}

}  // namespace whittle
