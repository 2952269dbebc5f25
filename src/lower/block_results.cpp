// Picks, for each merge block, at most one parameter to arrive on the stack instead of in a local.
//
// That saves a set on each edge whose argument is computed just for it, and the first get. It costs
// a get on each edge whose argument is in a local anyway. Loop headers get no result, because MVP
// loops have no parameters, and neither do the targets of a br_table, whose labels must agree in
// type.

#include "lower/stages.h"
#include "support/bit_set.h"

namespace whittle {
namespace {

constexpr int kLocalAccessBytes = 2;
// An `else`, or an `if` and `end` around the branch.
constexpr int kEdgeSplitBytes = 2;

bool canTakeResult(const Function& fn, Block block) {
  if (fn.params(block).empty() || fn.predecessors(block).size() < 2) return false;
  return std::ranges::none_of(fn.predecessors(block), [&](Edge edge) {
    return fn.op(fn.terminator(edge.block)) == Op::BrTable || isBackEdge(fn, edge.block, block);
  });
}

class ResultChooser {
 public:
  ResultChooser(const Function& fn, const UseCounts& uses)
      : fn_(fn), uses_(uses), results_(fn.blockCount()), isReadAtOnce_(fn.valueCount()) {}

  BlockResults choose() && {
    for (const Block block : fn_.blocks()) {
      if (!canTakeResult(fn_, block)) continue;
      markParamsRead(block);
      int best = 0;
      for (const Value param : fn_.params(block)) {
        const int saving = savingOnEdges(block, param) + savingInBlock(param);
        if (saving <= best) continue;
        best = saving;
        results_[block] = param;
      }
    }
    return std::move(results_);
  }

 private:
  void markParamsRead(Block block) {
    for (const Value inst : fn_.insts(block)) {
      for (const Value operand : fn_.operands(inst)) {
        if (fn_.blockOf(operand) == block) isReadAtOnce_.insert(operand.index);
      }
    }
  }

  int savingInBlock(Value param) const {
    if (!isReadAtOnce_.contains(param.index)) return uses_[param] == 1 ? 0 : -kLocalAccessBytes;
    return uses_[param] == 1 ? kLocalAccessBytes : 0;
  }

  int savingOnEdges(Block block, Value param) const {
    int saving = 0;
    for (u32 i = 0; i < fn_.predecessors(block).size(); ++i) {
      const Block from = fn_.predecessors(block)[i].block;
      const Value argument = fn_.operand(param, i);
      const bool isJump = fn_.op(fn_.terminator(from)) == Op::Br;
      const bool isInLocal = fn_.op(argument) == Op::Param && results_[from] != argument;
      const bool isMadeForEdge =
          isJump && fn_.blockOf(argument) == from && uses_[argument] == 1 && !isInLocal;
      saving += isMadeForEdge || !fn_.blockOf(argument) ? kLocalAccessBytes : -kLocalAccessBytes;
      if (!isJump) saving -= kEdgeSplitBytes;
    }
    return saving;
  }

  const Function& fn_;
  const UseCounts& uses_;
  BlockResults results_;
  BitSet isReadAtOnce_;
};

}  // namespace

BlockResults chooseBlockResults(Function& fn, const UseCounts& uses) {
  BlockResults results = ResultChooser(fn, uses).choose();
  for (const Block block : fn.blocks()) {
    if (fn.op(fn.terminator(block)) != Op::BrIf) continue;
    for (u32 i = 0; i < 2; ++i) {
      if (results[fn.successor(block, i)]) fn.splitEdge(block, i);
    }
  }
  results.resize(fn.blockCount());
  return results;
}

}  // namespace whittle
