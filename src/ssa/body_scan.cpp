#include "ssa/body_scan.h"

#include <algorithm>
#include <utility>

#include "ssa/loops.h"

namespace whittle {
namespace {

// Whether each block, by its order, may lead back to the caller.
std::vector<u8> findReturningBlocks(const Function& fn) {
  std::vector<u8> returning(fn.blocks().size());
  std::vector<Block> work;
  const auto mark = [&](Block block) {
    if (std::exchange(returning[fn.orderOf(block)], 1) == 0) work.push_back(block);
  };
  for (const Block block : fn.blocks()) {
    const Op last = fn.op(fn.terminator(block));
    if (last == Op::Return || isTailCall(last)) mark(block);
  }
  while (!work.empty()) {
    const Block block = work.back();
    work.pop_back();
    for (const Edge edge : fn.predecessors(block)) mark(edge.block);
  }
  return returning;
}

// Takes a loop to span the blocks from its header to its last latch, which spares finding the
// loops.
class LoopDepthEstimate {
 public:
  explicit LoopDepthEstimate(const Function& fn) : fn_(fn) {}

  // Blocks must come in their order.
  u8 enter(Block block) {
    while (!ends_.empty() && ends_.back() < fn_.orderOf(block)) ends_.pop_back();
    u32 end = 0;
    for (const Edge edge : fn_.predecessors(block)) {
      if (isBackEdge(fn_, edge.block, block)) end = std::max(end, fn_.orderOf(edge.block));
    }
    if (end != 0) ends_.push_back(end);
    return std::min<size_t>(ends_.size(), UINT8_MAX);
  }

 private:
  const Function& fn_;
  std::vector<u32> ends_;
};

}  // namespace

BodyScan scanBody(const Function& fn) {
  const Module& module = fn.module();
  // With handlers about, a caller may go on after any path.
  const bool canCatch =
      module.features.hasAny(Features(Feature::Exceptions) | Feature::LegacyExceptions);
  const std::vector<u8> returning = findReturningBlocks(fn);
  BodyScan scan{.returns = returning[0] != 0};
  LoopDepthEstimate depths(fn);
  for (const Block block : fn.blocks()) {
    const u8 depth = depths.enter(block);
    const bool isCold = fn.isCold(block) || (scan.returns && returning[fn.orderOf(block)] == 0);
    const bool returnsAfter = canCatch || returning[fn.orderOf(block)] != 0;
    Effects effects;
    for (const Value value : fn.insts(block)) {
      const Instr& instr = fn.instr(value);
      if (isDirectCall(instr.op)) {
        scan.calls.push_back({instr.a, false, returnsAfter, isCold, depth});
      } else if (instr.op == Op::CallIndirect || instr.op == Op::ReturnCallIndirect) {
        scan.calls.push_back({module.types[instr.a].canonical, true, returnsAfter, isCold, depth});
      } else if (instr.op == Op::RefFunc) {
        scan.referenced.push_back(instr.a);
      } else if (const Effects listed = infoOf(instr.op).effects; !listed.empty()) {
        effects |= fn.effects(value);
        if (returnsAfter && listed.has(Effect::WritesGlobal))
          scan.writtenGlobals.unite(globalsWrittenBy(module, instr));
        if (instr.op == Op::TableInit) {
          scan.writtenTables.push_back(instr.b);
        } else if (listed.has(Effect::WritesTable) && instr.op != Op::ElemDrop &&
                   instr.op != Op::DataDrop && !isCall(instr.op)) {
          scan.writtenTables.push_back(instr.a);
        }
      }
    }
    for (const Edge edge : fn.successors(block)) {
      if (isBackEdge(fn, block, edge.block)) effects |= Effect::Diverges;
    }
    effects -= Effect::Branches | Effect::ReadsLocal | Effect::WritesLocal;
    scan.effects |= effects;
    if (returnsAfter) scan.onReturn |= effects;
  }
  return scan;
}

}  // namespace whittle
