// Pushes the set of all values down from each branch on a constant, splitting it at every further
// test of the same selector. A block joins the region when it does nothing but that test and all
// its predecessors are in the region. O(n log n) in the number of tests.

#include "passes/switches/decision.h"

#include <algorithm>
#include <map>

#include "passes/ranges/comparison.h"
#include "ssa/users.h"

namespace whittle {
namespace {

constexpr u64 kSelectorValues = u64{1} << 32;
// Tests of equality cost one step. Orderings can cost one for each earlier test.
constexpr u64 kSplitStepsPerTest = 16;

// Holds when `selector - first`, modulo 2^32, is below `count`.
struct RangeTest {
  Value selector;
  u32 first;
  u64 count;

  RangeTest negated() const {
    return {selector, static_cast<u32>(first + count), kSelectorValues - count};
  }
};

RangeTest rangeTestOf(const Function& fn, Comparison comparison, u32 constant, bool isOnRight) {
  using enum Comparison::Kind;
  const Value tested = isOnRight ? comparison.left : comparison.right;
  if (!comparison.isOrdering()) {
    const RangeTest equal{tested, constant, 1};
    return comparison.kind == Equal ? equal : equal.negated();
  }
  if (!isOnRight) return rangeTestOf(fn, comparison.negated(), constant, true).negated();
  const auto least = static_cast<u32>(IntRange::limitsOf(comparison.view).low);
  return {tested, least, u64{constant - least} + (comparison.kind == AtMost ? 1 : 0)};
}

std::optional<RangeTest> testThatEnds(const Function& fn, Block block) {
  const Value branch = fn.terminator(block);
  if (fn.op(branch) != Op::BrIf) return std::nullopt;
  RangeTest test{fn.operand(branch, 0), 1, kSelectorValues - 1};
  if (const auto comparison = comparisonOf(fn, test.selector)) {
    const auto right = fn.asInteger(comparison->right);
    const auto constant = right ? right : fn.asInteger(comparison->left);
    if (constant) test = rangeTestOf(fn, *comparison, *constant, right.has_value());
  }
  const Sum sum = sumOf(fn, test.selector);
  return RangeTest{sum.base, static_cast<u32>(test.first - sum.addend), test.count};
}

// Disjoint intervals, from their lowest value to their highest.
using ValueSet = std::map<u32, u32>;

// Moves the values from `low` to `high` out of one set and into another.
void moveValues(ValueSet& from, ValueSet& to, u32 low, u32 high) {
  auto at = from.upper_bound(low);
  if (at != from.begin() && std::prev(at)->second >= low) --at;
  while (at != from.end() && at->first <= high) {
    const auto [start, end] = *at;
    at = from.erase(at);
    to.emplace(std::max(start, low), std::min(end, high));
    if (start < low) from.emplace(start, low - 1);
    if (end > high) from.emplace(high + 1, end);
  }
}

ValueSet takeValues(ValueSet& from, const RangeTest& test) {
  ValueSet taken;
  if (test.count == 0) return taken;
  const u64 last = test.first + test.count - 1;
  moveValues(from, taken, test.first, std::min(last, kSelectorValues - 1));
  if (last >= kSelectorValues) moveValues(from, taken, 0, last - kSelectorValues);
  return taken;
}

class DecisionFinder {
 public:
  explicit DecisionFinder(const Function& fn) : fn_(fn), isInRegion_(fn.blockCount(), 0) {}

  std::optional<Decision> findFrom(Block root, u32 minTests) {
    if (isInRegion_[root] != 0) return std::nullopt;
    const std::optional<RangeTest> test = testThatEnds(fn_, root);
    if (!test) return std::nullopt;
    decision_ = {.root = root, .selector = test->selector};
    if (!mayJoin(fn_.successor(root, 0)) && !mayJoin(fn_.successor(root, 1))) return std::nullopt;
    if (!explore() || decision_.testCount < minTests) return std::nullopt;
    chooseFallback();
    return std::move(decision_);
  }

 private:
  struct Arrival {
    std::vector<Edge> edges;
    std::vector<ValueSet> values;  // By edge.
  };

  bool mayJoin(Block block) {
    if (!fn_.params(block).empty() || isInRegion_[block] != 0) return false;
    const std::optional<RangeTest> test = testThatEnds(fn_, block);
    if (!test || test->selector != decision_.selector) return false;
    if (uses_.size() == 0) uses_ = countUses(fn_);
    // What the block computes must serve its branch alone.
    Value user = fn_.terminator(block);
    for (Value value = fn_.previous(user); value; value = fn_.previous(user = value)) {
      if (value == test->selector || uses_[value] != 1 ||
          !std::ranges::contains(fn_.operands(user), value)) {
        return false;
      }
    }
    return true;
  }

  // Blocks are taken in their order, so each has seen all its forward edges by then.
  bool explore() {
    waiting_.clear();
    steps_ = 0;
    branch(decision_.root, {{0, UINT32_MAX}});
    while (!waiting_.empty()) {
      if (steps_ > kSplitStepsPerTest * (decision_.testCount + kSplitStepsPerTest)) return false;
      const Block block = fn_.blocks()[waiting_.begin()->first];
      Arrival arrival = std::move(waiting_.begin()->second);
      waiting_.erase(waiting_.begin());
      if (arrival.edges.size() == fn_.predecessors(block).size() && mayJoin(block)) {
        isInRegion_[block] = 1;
        branch(block, unite(arrival.values));
      } else {
        leave(block, arrival);
      }
    }
    return true;
  }

  ValueSet unite(std::vector<ValueSet>& sets) {
    ValueSet all = std::move(*std::ranges::max_element(sets, {}, &ValueSet::size));
    for (ValueSet& set : sets) {
      steps_ += set.size();
      all.merge(set);
    }
    return all;
  }

  void branch(Block block, ValueSet values) {
    ++decision_.testCount;
    const RangeTest test = testThatEnds(fn_, block).value();
    const u32 narrower = test.count <= kSelectorValues / 2 ? 0 : 1;
    ValueSet taken = takeValues(values, narrower == 0 ? test : test.negated());
    steps_ += taken.size();
    follow({block, narrower}, std::move(taken));
    follow({block, 1 - narrower}, std::move(values));
  }

  void follow(Edge edge, ValueSet values) {
    Arrival& arrival = waiting_[fn_.orderOf(fn_.successor(edge.block, edge.index))];
    arrival.edges.push_back(edge);
    arrival.values.push_back(std::move(values));
  }

  // Looks through a block that only jumps or returns, so that like cases have like outcomes.
  Decision::Outcome outcomeOf(Block block, Edge edge) const {
    const Value first = fn_.first(block);
    if (!fn_.params(block).empty()) return {block, fn_.arguments(edge.block, edge.index)};
    if (fn_.op(first) == Op::Return) return {{}, listOf(fn_.operands(first))};
    const auto loopsBack = [&](Edge incoming) { return isBackEdge(fn_, incoming.block, block); };
    if (fn_.op(first) != Op::Br || std::ranges::any_of(fn_.predecessors(block), loopsBack))
      return {block, {}};
    return {fn_.successor(block, 0), fn_.arguments(block, 0)};
  }

  void leave(Block block, const Arrival& arrival) {
    const bool edgesDiffer = !fn_.params(block).empty();
    u32 outcome = 0;
    for (size_t i = 0; i < arrival.edges.size(); ++i) {
      if (i == 0 || edgesDiffer) outcome = intern(outcomeOf(block, arrival.edges[i]));
      for (const auto [low, high] : arrival.values[i])
        decision_.cases.push_back({low, high, outcome});
    }
  }

  u32 intern(Decision::Outcome outcome) {
    if (decision_.outcomes.empty()) outcomeIds_.clear();
    std::vector<u32> key{outcome.target.index};
    for (const Value argument : outcome.arguments) key.push_back(argument.index);
    const auto [entry, isNew] = outcomeIds_.emplace(std::move(key), decision_.outcomes.size());
    if (isNew) decision_.outcomes.push_back(std::move(outcome));
    return entry->second;
  }

  void chooseFallback() {
    std::vector<u64> counts(decision_.outcomes.size());
    for (const Decision::Case& item : decision_.cases)
      counts[item.outcome] += u64{item.high - item.low} + 1;
    decision_.fallback = std::ranges::max_element(counts) - counts.begin();

    std::ranges::sort(decision_.cases, {}, &Decision::Case::low);
    std::vector<Decision::Case> merged;
    for (const Decision::Case& item : decision_.cases) {
      if (item.outcome == decision_.fallback) continue;
      if (!merged.empty() && merged.back().outcome == item.outcome &&
          merged.back().high + 1 == item.low) {
        merged.back().high = item.high;
      } else {
        merged.push_back(item);
      }
    }
    decision_.cases = std::move(merged);
  }

  const Function& fn_;
  IdMap<Block, u8> isInRegion_;
  IdMap<Value, u32> uses_;
  Decision decision_;
  std::map<u32, Arrival> waiting_;  // By the order of the block.
  std::map<std::vector<u32>, u32> outcomeIds_;
  u64 steps_ = 0;
};

}  // namespace

std::vector<Decision> findDecisions(const Function& fn, u32 minTests) {
  std::vector<Decision> decisions;
  if (fn.blocks().size() <= minTests) return decisions;
  DecisionFinder finder(fn);
  for (const Block block : fn.blocks()) {
    if (auto decision = finder.findFrom(block, minTests)) decisions.push_back(std::move(*decision));
  }
  return decisions;
}

}  // namespace whittle
