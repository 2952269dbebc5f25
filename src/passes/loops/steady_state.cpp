// Assumes that the loop's stores miss the fields that it loads, finds what is then invariant, and
// bounds each store by those very values. That is not circular: the first store to hit a field
// would still have used the old values, and so lies within its bound.

#include "passes/loops/steady_state.h"

#include <algorithm>
#include <bit>

#include "passes/loops/shape.h"
#include "passes/ranges/comparison.h"

namespace whittle {
namespace {

constexpr size_t kMaxSteadyConditions = 9;
// Each attempt gives up the loads that a store is certain to hit.
constexpr int kMaxSteadyAttempts = 2;

i64 signedStart(const Place& place) { return static_cast<i32>(place.start); }

class SteadyStateFinder {
 public:
  SteadyStateFinder(const Function& fn, Context& context, const LoopWrites& writes, Loop loop)
      : fn_(fn),
        program_(context.program),
        dominators_(context.dominators()),
        loops_(context.loops()),
        writes_(writes),
        loop_(loop),
        lastSure_(lastSureBlock(fn, loops_, dominators_, loop)) {}

  SteadyState run() {
    for (int attempt = 0; attempt < kMaxSteadyAttempts; ++attempt) {
      findInvariants(true);
      const size_t knownHits = hitLoads_.size();
      if (!findConditions()) break;
      if (hitLoads_.size() == knownHits) return std::move(state_);
    }
    findInvariants(false);
    return std::move(state_);
  }

 private:
  // --- Invariants

  // None if the value may differ between turns.
  Value leaderOf(Value value) const {
    if (!loops_.contains(loop_, fn_.blockOf(value))) return value;
    const auto found = std::ranges::find(state_.invariants, value, &SteadyState::Invariant::value);
    return found == state_.invariants.end() ? Value() : found->leader;
  }

  void findInvariants(bool trustsStores) {
    state_ = {};
    for (const Block block : loops_.blocks(loop_)) {
      const bool isSure = dominators_.dominates(block, lastSure_);
      for (const Value value : fn_.insts(block)) {
        if (!dependsOnlyOnInvariants(value, trustsStores)) continue;
        const auto same = std::ranges::find_if(
            state_.invariants, [&](const auto& other) { return computeSame(other.leader, value); });
        if (same != state_.invariants.end()) {
          state_.invariants.push_back({value, same->leader});
        } else if (isSure) {
          state_.invariants.push_back({value, value});
        }
      }
    }
  }

  bool dependsOnlyOnInvariants(Value value, bool trustsStores) const {
    if (fn_.type(value) == Type::Void || fn_.op(value) == Op::Result) return false;
    if (!std::ranges::all_of(fn_.uses(value), [&](Value used) { return !!leaderOf(used); })) {
      return false;
    }
    if ((fn_.effects(value) - Effect::Traps).empty()) return true;
    const Place place = placeOf(fn_, value);
    if (!place) return false;
    if (!writes_.mayChange(loop_, place)) return true;
    return trustsStores && isInFirstMemory(place) && !mayChange(writes_.anywhere(loop_), place) &&
           !std::ranges::contains(hitLoads_, value);
  }

  bool computeSame(Value leader, Value value) const {
    return fn_.instr(leader).sameAs(fn_.instr(value)) && fn_.type(leader) == fn_.type(value) &&
           std::ranges::equal(fn_.operands(leader), fn_.operands(value),
                              [&](Value a, Value b) { return leaderOf(a) == leaderOf(b); });
  }

  bool isInFirstMemory(const Place& place) const {
    return place.kind == Place::Kind::Memory && place.space == 0 &&
           !fn_.module().memories[0].limits.is64;
  }

  // --- Stores

  // False if some store has no bound, or the test would be too long.
  bool findConditions() {
    for (const Value store : writes_.stores(loop_)) {
      const Place target = placeOf(fn_, store);
      const std::optional<WrittenBytes> written = boundStore(store, target);
      for (const auto [load, leader] : state_.invariants) {
        const Place field = placeOf(fn_, load);
        if (!field || !mayOverlap(fn_, program_, target, field)) continue;
        if (!written) return false;
        keepApart(load, field, *written);
      }
    }
    return state_.conditions.size() <= kMaxSteadyConditions;
  }

  void keepApart(Value load, const Place& field, const WrittenBytes& written) {
    const KeptBytes kept{field.base ? leaderOf(field.base) : Value(), signedStart(field),
                         signedStart(field) + field.bytes};
    if (kept.base == written.base && !written.count) {
      const auto gap = static_cast<u32>(kept.start - written.start);
      if (gap < (1U << written.scale) || -gap < field.bytes) hitLoads_.push_back(load);
      return;
    }
    for (auto& [otherKept, otherWritten] : state_.conditions) {
      if (otherKept.base != kept.base || otherWritten != written) continue;
      otherKept.start = std::min(otherKept.start, kept.start);
      otherKept.end = std::max(otherKept.end, kept.end);
      return;
    }
    state_.conditions.emplace_back(kept, written);
  }

  std::optional<WrittenBytes> boundStore(Value store, const Place& place) const {
    if (!isInFirstMemory(place)) return std::nullopt;
    const auto scale = static_cast<u32>(std::countr_zero(place.bytes));
    WrittenBytes written{.start = signedStart(place), .scale = scale};
    if (!place.base) return written;
    written.base = leaderOf(place.base);
    if (written.base) return written;

    Value index = place.base;
    if (fn_.op(index) == Op::I32Add) {
      const u32 baseSide = leaderOf(fn_.operand(index, 0)) ? 0 : 1;
      written.base = leaderOf(fn_.operand(index, baseSide));
      if (!written.base) return std::nullopt;
      index = fn_.operand(index, 1 - baseSide);
    }
    if (scale != 0) {
      if (fn_.op(index) != Op::I32Shl || !fn_.isInteger(fn_.operand(index, 1), scale)) return {};
      index = fn_.operand(index, 0);
    }
    return findCount(fn_.blockOf(store), index, written) ? std::optional(written) : std::nullopt;
  }

  // Looks for a test of the index among the branches of this turn that lead to the block.
  bool findCount(Block block, Value index, WrittenBytes& written) const {
    for (; block != loops_.header(loop_); block = dominators_.parent(block)) {
      const Edge edge = fn_.predecessors(block)[0];
      const Value branch = fn_.terminator(edge.block);
      if (fn_.predecessors(block).size() != 1 || fn_.op(branch) != Op::BrIf) continue;
      auto test = comparisonOf(fn_, fn_.operand(branch, 0));
      if (test && edge.index == 1) test = test->negated();
      if (!test || test->kind != Comparison::Kind::Less || test->left != index) continue;
      written.count = leaderOf(test->right);
      if (!written.count) continue;
      if (test->view == View::Unsigned) return true;
      if (dominators_.dominates(block, lastSure_) && risesByOne(index)) {
        written.signedIndex = index;
        return true;
      }
    }
    return false;
  }

  bool risesByOne(Value index) const {
    const Block header = loops_.header(loop_);
    if (fn_.op(index) != Op::Param || fn_.blockOf(index) != header) return false;
    for (u32 i = 0; i < fn_.predecessors(header).size(); ++i) {
      if (!loops_.contains(loop_, fn_.predecessors(header)[i].block)) continue;
      const Sum next = sumOf(fn_, fn_.operand(index, i));
      if (next.base != index || next.addend != 1) return false;
    }
    return true;
  }

  const Function& fn_;
  const Program& program_;
  const Dominators& dominators_;
  const Loops& loops_;
  const LoopWrites& writes_;
  const Loop loop_;
  const Block lastSure_;
  SteadyState state_;
  std::vector<Value> hitLoads_;
};

}  // namespace

SteadyState findSteadyState(const Function& fn, Context& context, const LoopWrites& writes,
                            Loop loop) {
  return SteadyStateFinder(fn, context, writes, loop).run();
}

}  // namespace whittle
