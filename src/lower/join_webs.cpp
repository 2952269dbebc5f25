// Joins each parameter with its arguments in a web, which shares one local, so that nothing is
// copied. Two webs are joined if their lifetimes do not overlap. Back edges go first, as their
// copies would run most often.
//
// In resumable code, such as Go's, one web runs through thousands of resume points. Joining one
// more value to it must therefore not cost in proportion to its size; see GrowingWeb. Quadratic at
// worst, so it stops at a budget.

#include <utility>

#include "lower/stages.h"

namespace whittle {
namespace {

constexpr u64 kJoinWorkPerStep = 64;
constexpr u64 kMinJoinWork = 500'000;

// What a web needs while it grows, beside its ranges in Lifetimes.
struct GrowingWeb {
  // Values are joined in the order of the code, so their ranges mostly go at the end of this set.
  // It is merged with the others once keeping it sorted has cost as much as that would.
  RangeSet recent;
  u32 shifts = 0;
  // A web that it overlaps. Webs only grow, so that stays true.
  u32 conflict = kNone;
};

class WebJoiner {
 public:
  WebJoiner(const Function& fn, const Plan& plan, Lifetimes& lifetimes)
      : fn_(fn), plan_(plan), lifetimes_(lifetimes) {}

  void run(Notes& notes) {
    lifetimes_.webs = UnionFind(lifetimes_.count());
    growing_.resize(lifetimes_.count());
    const u64 budget = kMinJoinWork + kJoinWorkPerStep * plan_.steps.size();
    for (const bool onBackEdges : {true, false}) {
      for (u32 index = 0; index < lifetimes_.count() && work_ < budget; ++index) {
        joinArguments(index, onBackEdges);
      }
    }
    for (const Block block : fn_.blocks()) {
      if (work_ < budget && fn_.op(fn_.terminator(block)) == Op::BrTable) joinEqualCases(block);
    }
    for (u32 web = 0; web < lifetimes_.count(); ++web) settle(web);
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

  // Parameters that get the same value from one br_table can share its write.
  void joinEqualCases(Block block) {
    std::vector<std::pair<Value, u32>> receivers;
    for (u32 edge = 0; edge < fn_.successors(block).size(); ++edge) {
      plan_.forEachCopy(fn_, block, edge, [&](Value param, Value argument) {
        receivers.emplace_back(argument, lifetimes_.indexOf[param]);
      });
    }
    std::ranges::sort(receivers);
    for (size_t i = 1; i < receivers.size(); ++i) {
      const auto [argument, index] = receivers[i];
      const u32 previous = receivers[i - 1].second;
      if (argument != receivers[i - 1].first) continue;
      if (fn_.type(lifetimes_.values[index]) != fn_.type(lifetimes_.values[previous])) continue;
      join(lifetimes_.webs.find(index), lifetimes_.webs.find(previous));
    }
  }

  void join(u32 first, u32 second) {
    if (first == second) return;
    const auto [small, large] =
        sizeOf(first) < sizeOf(second) ? std::pair(first, second) : std::pair(second, first);
    if (overlap(small, large)) return;
    absorb(large, lifetimes_.ranges[small]);
    const u32 leader = std::min(first, second);
    if (leader != large) {
      lifetimes_.ranges[leader] = lifetimes_.ranges[large];
      growing_[leader] = std::exchange(growing_[large], {});
    }
    lifetimes_.webs.unite(leader, std::max(first, second));
  }

  u32 sizeOf(u32 web) const { return lifetimes_.ranges[web].size() + growing_[web].recent.size(); }

  bool overlap(u32 small, u32 large) {
    u32& conflict = growing_[small].conflict;
    if (conflict != kNone && lifetimes_.webs.find(conflict) == large) return true;
    settle(small);
    for (const Range range : lifetimes_.ranges[small].ranges()) {
      ++work_;
      if (lifetimes_.ranges[large].overlaps(range) || growing_[large].recent.overlaps(range)) {
        conflict = large;
        return true;
      }
    }
    return false;
  }

  void absorb(u32 web, const RangeSet& ranges) {
    GrowingWeb& growing = growing_[web];
    growing.shifts += growing.recent.add(lifetimes_.arena, ranges.ranges());
    if (growing.shifts > lifetimes_.ranges[web].size()) settle(web);
  }

  void settle(u32 web) {
    GrowingWeb& growing = growing_[web];
    if (growing.recent.empty()) return;
    work_ += std::exchange(growing.shifts, 0);
    work_ += lifetimes_.ranges[web].add(lifetimes_.arena, growing.recent.ranges());
    growing.recent.clear();
  }

  const Function& fn_;
  const Plan& plan_;
  Lifetimes& lifetimes_;
  std::vector<GrowingWeb> growing_;  // By leader.
  u64 work_ = 0;
};

}  // namespace

void joinWebs(const Function& fn, const Plan& plan, Lifetimes& lifetimes, Notes& notes) {
  WebJoiner(fn, plan, lifetimes).run(notes);
}

}  // namespace whittle
