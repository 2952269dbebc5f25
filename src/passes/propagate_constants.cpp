// Sparse conditional constant propagation (Wegman and Zadeck): assumes that nothing runs and
// nothing varies until shown otherwise, and so finds the constants that go round loops.
//
// A value changes at most twice, and each change visits each use once. Only operations that
// foldConstants can evaluate become constants, so no trap is lost.

#include <utility>

#include "passes/branches.h"
#include "passes/fold_constants.h"
#include "passes/passes.h"
#include "ssa/users.h"

namespace whittle {
namespace {

class ConstantPropagator {
 public:
  explicit ConstantPropagator(Function& fn)
      : fn_(fn), users_(fn), known_(fn.valueCount()), blocks_(fn.blockCount()) {
    u32 edgeCount = 0;
    for (const Block block : fn.blocks()) {
      blocks_[block].firstEdge = edgeCount;
      edgeCount += static_cast<u32>(fn.predecessors(block).size());
    }
    isTaken_.resize(edgeCount);
  }

  void run() {
    for (const Value param : fn_.params(Function::entry())) known_[param] = param;
    pendingBlocks_.push_back(Function::entry());
    while (!pendingBlocks_.empty() || !changed_.empty()) {
      if (changed_.empty()) {
        visitNextBlock();
      } else {
        visitUsersOfNextValue();
      }
    }
    apply();
  }

 private:
  struct BlockState {
    u32 firstEdge = 0;
    bool isReached = false, isVisited = false;
  };

  // None while it has not run, a constant, or else the value itself, which varies.
  Value known(Value value) const { return fn_.isConstant(value) ? value : known_[value]; }

  void meet(Value value, Value incoming) {
    Value& current = known_[value];
    if (!incoming || current == incoming || current == value) return;
    current = !current && fn_.isConstant(incoming) ? incoming : value;
    changed_.push_back(value);
  }

  void visitNextBlock() {
    const Block block = pendingBlocks_.back();
    pendingBlocks_.pop_back();
    blocks_[block].isVisited = true;
    for (const Value value : fn_.insts(block)) visit(value);
  }

  void visitUsersOfNextValue() {
    const Value value = changed_.back();
    changed_.pop_back();
    for (const Use use : users_[value]) {
      const BlockState& state = blocks_[fn_.blockOf(use.user)];
      if (fn_.op(use.user) == Op::Param) {
        if (isTaken_[state.firstEdge + use.index] != 0) meet(use.user, known_[value]);
      } else if (state.isVisited && known_[use.user] != use.user) {
        visit(use.user);
      }
    }
  }

  void visit(Value value) {
    if (fn_.isTerminator(value)) return visitTerminator(value);
    const Values operands = fn_.operands(value);
    Value result;
    if (operands.size() == 1 || operands.size() == 2) {
      const std::array constants{known(operands.front()), known(operands.back())};
      result = foldConstants(fn_, fn_.instr(value), Values(constants).first(operands.size()));
    } else if (fn_.op(value) == Op::Select) {
      if (const auto condition = fn_.asInteger(known(operands[2])))
        result = known(operands[*condition != 0 ? 0 : 1]);
    }
    meet(value, result ? result : value);
  }

  std::optional<u32> soleSuccessor(Value last) const {
    if (fn_.op(last) != Op::BrIf && fn_.op(last) != Op::BrTable) return std::nullopt;
    const auto selector = fn_.asInteger(known(fn_.operand(last, 0)));
    return selector ? std::optional(successorTaken(fn_, last, *selector)) : std::nullopt;
  }

  void visitTerminator(Value last) {
    const std::span<const Edge> edges = fn_.successors(fn_.blockOf(last));
    if (const auto sole = soleSuccessor(last)) return take(edges[*sole]);
    known_[last] = last;
    for (const Edge edge : edges) take(edge);
  }

  void take(Edge edge) {
    BlockState& state = blocks_[edge.block];
    if (std::exchange(isTaken_[state.firstEdge + edge.index], 1) != 0) return;
    for (const Value param : fn_.params(edge.block))
      meet(param, known(fn_.operand(param, edge.index)));
    if (!std::exchange(state.isReached, true)) pendingBlocks_.push_back(edge.block);
  }

  void apply() {
    forEachValue(fn_, [&](Value value) {
      if (known_[value] && known_[value] != value) fn_.replace(value, known_[value]);
    });
    for (const Block block : fn_.blocks()) {
      if (!blocks_[block].isVisited) continue;
      if (const auto sole = soleSuccessor(fn_.terminator(block))) fn_.keepOnlyEdge(block, *sole);
    }
  }

  Function& fn_;
  Users users_;
  IdMap<Value, Value> known_;
  IdMap<Block, BlockState> blocks_;
  std::vector<u8> isTaken_;
  std::vector<Block> pendingBlocks_;
  std::vector<Value> changed_;
};

}  // namespace

void propagateConstants(Function& fn, Context& /*context*/) { ConstantPropagator(fn).run(); }

}  // namespace whittle
