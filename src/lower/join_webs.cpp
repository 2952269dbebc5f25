// Joins each parameter with its arguments in a web, which shares one local, so that nothing is
// copied. Two webs are joined if their lifetimes do not overlap. Back edges go first, as their
// copies would run most often. Quadratic at worst, so it stops at a budget.

#include "lower/stages.h"

namespace whittle {
namespace {

constexpr u64 kJoinWorkPerStep = 64;
constexpr u64 kMinJoinWork = 500'000;

class WebJoiner {
 public:
  WebJoiner(const Function& fn, const Plan& plan, Lifetimes& lifetimes)
      : fn_(fn), plan_(plan), lifetimes_(lifetimes) {}

  void run(Notes& notes) {
    lifetimes_.webs = UnionFind(lifetimes_.count());
    const u64 budget = kMinJoinWork + kJoinWorkPerStep * plan_.steps.size();
    for (const bool onBackEdges : {true, false}) {
      for (u32 index = 0; index < lifetimes_.count() && work_ < budget; ++index) {
        joinArguments(index, onBackEdges);
      }
    }
    for (const Block block : fn_.blocks()) {
      if (work_ < budget && fn_.op(fn_.terminator(block)) == Op::BrTable) joinEqualCases(block);
    }
    if (work_ >= budget) notes.overBudget("too many merged values to remove every copy");
  }

 private:
  void joinArguments(u32 index, bool onBackEdges) {
    const Value param = lifetimes_.values[index];
    const Block block = fn_.blockOf(param);
    if (fn_.op(param) != Op::Param || plan_.blockResults[block] == param) return;
    for (u32 i = 0; i < fn_.predecessors(block).size(); ++i) {
      const Value argument = fn_.operand(param, i);
      if (lifetimes_.indexOf[argument] == kNone || fn_.type(argument) != fn_.type(param)) continue;
      if (isBackEdge(fn_, fn_.predecessors(block)[i].block, block) != onBackEdges) continue;
      join(lifetimes_.webs.find(index), lifetimes_.webs.find(lifetimes_.indexOf[argument]));
    }
  }

  // Parameters that get the same constant from one br_table can share its write.
  void joinEqualCases(Block block) {
    std::vector<std::pair<Value, u32>> receivers;
    for (u32 edge = 0; edge < fn_.successors(block).size(); ++edge) {
      plan_.forEachCopy(fn_, block, edge, [&](Value param, Value argument) {
        if (!fn_.blockOf(argument)) receivers.emplace_back(argument, lifetimes_.indexOf[param]);
      });
    }
    std::ranges::sort(receivers);
    for (size_t i = 1; i < receivers.size(); ++i) {
      const auto [constant, index] = receivers[i];
      const u32 previous = receivers[i - 1].second;
      if (constant != receivers[i - 1].first) continue;
      if (fn_.type(lifetimes_.values[index]) != fn_.type(lifetimes_.values[previous])) continue;
      join(lifetimes_.webs.find(index), lifetimes_.webs.find(previous));
    }
  }

  void join(u32 first, u32 second) {
    if (first == second) return;
    RangeSet& kept = lifetimes_.ranges[std::min(first, second)];
    RangeSet& absorbed = lifetimes_.ranges[std::max(first, second)];
    work_ += std::min(kept.size(), absorbed.size());
    if (kept.overlaps(absorbed)) return;
    if (kept.size() < absorbed.size()) std::swap(kept, absorbed);
    work_ += kept.add(lifetimes_.arena, absorbed.ranges());
    lifetimes_.webs.unite(std::min(first, second), std::max(first, second));
  }

  const Function& fn_;
  const Plan& plan_;
  Lifetimes& lifetimes_;
  u64 work_ = 0;
};

}  // namespace

void joinWebs(const Function& fn, const Plan& plan, Lifetimes& lifetimes, Notes& notes) {
  WebJoiner(fn, plan, lifetimes).run(notes);
}

}  // namespace whittle
