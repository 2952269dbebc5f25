// Picks, for each merge block, at most one parameter to arrive on the stack instead of in a local.
// That saves a set on each edge whose argument is computed just for it, and the first get. It costs
// a get on each edge whose argument is in a local anyway. A loop header gets none, as MVP loops
// have no parameters, and neither does a target of a br_table, whose labels must agree in type.

#include "lower/edges.h"
#include "lower/stages.h"
#include "support/bit_set.h"
#include "wasm/binary.h"

namespace whittle {
namespace {

constexpr int kLocalAccessBytes = 2;
constexpr int kDropBytes = 1;
// How many of the constants on earlier edges an edge's constant is compared with.
constexpr u32 kMaxConstantsRecalled = 4;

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
    const Values arguments = fn_.operands(param);
    for (u32 i = 0; i < arguments.size(); ++i) {
      const Block from = fn_.predecessors(block)[i].block;
      const bool isJump = fn_.op(fn_.terminator(from)) == Op::Br;
      if (!isJump) saving -= kDropBytes;
      if (fn_.blockOf(arguments[i])) {
        saving += isJump && isMadeFor(from, arguments[i]) ? kLocalAccessBytes : -kLocalAccessBytes;
        continue;
      }
      // Conditional edges mostly share the write of a constant, and a zero needs none.
      const Values recent = arguments.first(i).last(std::min(i, kMaxConstantsRecalled));
      const bool isShared = !isJump && (fn_.isInteger(arguments[i], 0) ||
                                        std::ranges::contains(recent, arguments[i]));
      saving +=
          isShared ? -static_cast<int>(encodedSize(fn_.instr(arguments[i]))) : kLocalAccessBytes;
    }
    return saving;
  }

  // Whether a value would need no local but for the block's jump.
  bool isMadeFor(Block block, Value value) const {
    return fn_.blockOf(value) == block && uses_[value] == 1 &&
           (fn_.op(value) != Op::Param || results_[block] == value);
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
  if (!fn.isOrdered()) {
    fn.orderBlocks();
    duplicateReturns(fn);
  }
  return results;
}

}  // namespace whittle
