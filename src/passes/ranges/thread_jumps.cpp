// Sends an edge past a branch whose outcome it decides, as `&&`, `||` and inlined tests leave them:
//
//   a: jump m(0)                        a: jump no
//   b: jump m(x)                   =>   b: jump m(x)
//   m(c): branch c, yes, no             m(c): branch c, yes, no
//
// The edge gets a copy of whatever else the block does, which must be little. No edge passes a
// loop's header, so the graph stays reducible. Linear.

#include <algorithm>

#include "analysis/evaluate.h"
#include "passes/branches.h"
#include "passes/loops/duplication.h"
#include "passes/ranges/passes.h"
#include "ssa/ssa.h"
#include "ssa/users.h"

namespace whittle {
namespace {

// Besides those that compute the condition, which fold away in a copy.
constexpr u32 kMaxThreadedInsts = 3;
constexpr u32 kMaxThreadedConditionSteps = 3;
constexpr int kMaxBranchesLookedBack = 3;
// Each threaded edge takes its own copy of the arguments.
constexpr size_t kMaxThreadedParams = 16;
constexpr size_t kMaxThreadedSuccessors = 32;

// Whether a condition is known to hold on an edge, from the branches that lead there.
std::optional<bool> truthOnEdge(const Function& fn, Edge edge, Value condition) {
  for (int steps = 0; steps < kMaxBranchesLookedBack; ++steps) {
    const Value branch = fn.terminator(edge.block);
    if (fn.op(branch) == Op::BrIf && fn.operand(branch, 0) == condition) return edge.index == 0;
    if (fn.predecessors(edge.block).size() != 1) break;
    edge = fn.predecessors(edge.block)[0];
  }
  return std::nullopt;
}

class JumpThreader {
 public:
  JumpThreader(Function& fn, Context& context) : fn_(fn), context_(context), cloner_(fn, fn) {}

  void run() {
    const std::vector<Block> candidates = findCandidates();
    if (candidates.empty()) return;
    const IdMap<Block, u8> leaks = findLeakingBlocks();
    std::vector<Block> leaking;
    for (const Block block : candidates) {
      if (!leaks[block]) {
        threadEdgesOf(block);
      } else if (!favorsSize(context_.goal) && !fn_.hasHandlers() && decidesAnyEdge(block)) {
        leaking.push_back(block);
      }
    }
    if (!leaking.empty()) threadLeakingBlocks(leaking);
  }

 private:
  // --- Choosing blocks

  std::vector<Block> findCandidates() const {
    std::vector<Block> candidates;
    for (const Block block : fn_.blocks()) {
      const std::span<const Edge> incoming = fn_.predecessors(block);
      const auto loopsBack = [&](Edge edge) { return isBackEdge(fn_, edge.block, block); };
      if (incoming.size() > 1 && isCheapToPass(block) &&
          std::ranges::none_of(incoming, loopsBack)) {
        candidates.push_back(block);
      }
    }
    return candidates;
  }

  bool isCheapToPass(Block block) const {
    const Value branch = fn_.terminator(block);
    if (!isPlainBranch(fn_.op(branch)) || fn_.params(block).size() > kMaxThreadedParams ||
        fn_.successors(block).size() > kMaxThreadedSuccessors) {
      return false;
    }
    // A lone jump is passed where it hands its parameter on to a branch.
    if (fn_.op(branch) == Op::Br) return fn_.first(block) == branch && !fn_.params(block).empty();
    const bool mayCopy = !favorsSize(context_.goal) && !fn_.hasHandlers() && !fn_.isCold(block);
    u32 budget = mayCopy ? kMaxThreadedInsts : 0;
    Value step = fn_.operand(branch, 0);
    u32 steps = 0;
    for (Value value = fn_.previous(branch); value; value = fn_.previous(value)) {
      const bool isTest = isIntegerTest(fn_.op(value));
      if (value == step && isTest && ++steps <= kMaxThreadedConditionSteps) {
        step = fn_.operand(value, 0);
      } else if (budget-- == 0) {
        return false;
      }
    }
    return true;
  }

  // Those that define a value that another block uses.
  IdMap<Block, u8> findLeakingBlocks() const {
    IdMap<Block, u8> leaks(fn_.blockCount(), 0);
    forEachValue(fn_, [&](Value user) {
      const Values uses = fn_.uses(user);
      for (u32 i = 0; i < uses.size(); ++i) {
        const Block home = fn_.blockOf(uses[i]);
        if (home && home != blockOfUse(fn_, {user, i})) leaks[home] = 1;
      }
    });
    return leaks;
  }

  // --- Deciding branches

  Value onEntry(Block block, u32 entry, Value value) const {
    const bool isParam = fn_.op(value) == Op::Param && fn_.blockOf(value) == block;
    return isParam ? fn_.operand(value, entry) : value;
  }

  std::optional<bool> truthOnEntry(Block block, u32 entry, Value condition) const {
    if (fn_.blockOf(condition) == block && fn_.op(condition) != Op::Param) {
      return truthOfTest(block, entry, condition);
    }
    condition = onEntry(block, entry, condition);
    if (const auto constant = fn_.asInteger(condition)) return *constant != 0;
    return truthOnEdge(fn_, fn_.predecessors(block)[entry], condition);
  }

  // The recursion stays in the block, which is short.
  std::optional<bool> truthOfTest(Block block, u32 entry, Value value) const {
    if (infoOf(fn_.op(value)).operation == Operation::Eqz) {
      const auto inner = truthOnEntry(block, entry, fn_.operand(value, 0));
      return inner ? std::optional(!*inner) : std::nullopt;
    }
    if (!isIntegerTest(fn_.op(value))) return std::nullopt;
    const auto left = fn_.asInteger(onEntry(block, entry, fn_.operand(value, 0)));
    const auto right = fn_.asInteger(onEntry(block, entry, fn_.operand(value, 1)));
    if (!left || !right) return std::nullopt;
    return evaluate(fn_.op(value), *left, *right) != 0;
  }

  bool handsConstantToBranch(Block block, u32 entry) const {
    const Edge next = fn_.successors(block)[0];
    const Value branch = fn_.terminator(next.block);
    if (fn_.op(branch) != Op::BrIf || fn_.first(next.block) != branch) return false;
    const Value handed = onEntry(next.block, next.index, fn_.operand(branch, 0));
    return !fn_.isConstant(handed) && fn_.isConstant(onEntry(block, entry, handed));
  }

  // The successor that the block takes when entered by this predecessor, or kNone.
  u32 decideSuccessor(Block block, u32 entry) const {
    if (!isPlainBranch(fn_.op(fn_.terminator(fn_.predecessors(block)[entry].block)))) return kNone;
    const Value branch = fn_.terminator(block);
    if (fn_.op(branch) == Op::Br) return handsConstantToBranch(block, entry) ? 0 : kNone;
    if (fn_.op(branch) == Op::BrIf) {
      const auto truth = truthOnEntry(block, entry, fn_.operand(branch, 0));
      return truth ? static_cast<u32>(!*truth) : kNone;
    }
    const auto index = fn_.asInteger(onEntry(block, entry, fn_.operand(branch, 0)));
    return index ? successorTaken(fn_, branch, *index) : kNone;
  }

  bool decidesAnyEdge(Block block) const {
    for (u32 entry = 0; entry < fn_.predecessors(block).size(); ++entry) {
      if (decideSuccessor(block, entry) != kNone) return true;
    }
    return false;
  }

  // --- Rewriting

  void threadEdgesOf(Block block) {
    for (auto entry = static_cast<u32>(fn_.predecessors(block).size()); entry-- > 0;) {
      const u32 successor = decideSuccessor(block, entry);
      if (successor == kNone) continue;
      const Edge edge = fn_.predecessors(block)[entry];
      for (const Value param : fn_.params(block)) cloner_.map(param, fn_.operand(param, entry));
      const Block copy = cloner_.clone({&block, 1}, edge.block);
      fn_.keepOnlyEdge(copy, successor);
      fn_.redirectEdge(edge.block, edge.index, copy);
    }
  }

  void threadLeakingBlocks(std::span<const Block> blocks) {
    fn_.orderBlocks();
    Regions regions(fn_.blockCount(), kNone);
    for (const Block block : blocks) regions[block] = block.index;
    routeThroughVariables(fn_, regions);
    for (const Block block : blocks) {
      if (!fn_.predecessors(block).empty()) threadEdgesOf(block);
    }
    fn_.orderBlocks();
    promoteVariables(fn_, context_);
  }

  Function& fn_;
  Context& context_;
  Cloner cloner_;
};

}  // namespace

void threadJumps(Function& fn, Context& context) { JumpThreader(fn, context).run(); }

}  // namespace whittle
