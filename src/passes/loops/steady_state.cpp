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

constexpr size_t kMaxSteadyConditions = 12;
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
      if (hitLoads_.size() == knownHits) return finish();
    }
    findInvariants(false);
    return finish();
  }

 private:
  // --- Detours

  SteadyState finish() {
    for (const Block block : loops_.blocks(loop_)) {
      if (!isDetour(fn_, program_, block)) continue;
      const bool isRuledOut = repeatsPassedTest(fn_.predecessors(block)[0]);
      if (!isRuledOut && !canRestartAt(fn_.predecessors(block)[0].block)) return {};
      state_.detours.push_back({block, isRuledOut});
    }
    return std::move(state_);
  }

  bool canRestartAt(Block branching) const {
    for (const Block block : loops_.blocks(loop_)) {
      if (isDetour(fn_, program_, block)) continue;
      for (const Value value : fn_.insts(block)) {
        if (fn_.effects(value).hasAny(kObservable - Effect::Traps - Effect::Branches)) return false;
      }
      if (block == branching) break;
    }
    return true;
  }

  // Whether an earlier test in the turn has shown that the edge is not taken.
  bool repeatsPassedTest(Edge edge) const {
    const std::optional<Comparison> passed = testOn({edge.block, 1 - edge.index});
    if (!passed || !leaderOf(passed->right)) return false;
    return anyTestBefore(edge.block, [&](const Comparison& test, Block) {
      return test.kind == passed->kind && test.view == passed->view && test.left == passed->left &&
             leaderOf(test.right) == leaderOf(passed->right);
    });
  }

  // --- Tests

  std::optional<Comparison> testOn(Edge edge) const {
    const Value branch = fn_.terminator(edge.block);
    if (fn_.op(branch) != Op::BrIf) return std::nullopt;
    const auto test = comparisonOf(fn_, fn_.operand(branch, 0));
    return test && edge.index == 1 ? test->negated() : test;
  }

  // Visits what a turn without detours has tested on its way to the block, and the block after
  // each.
  bool anyTestBefore(Block block, FunctionRef<bool(const Comparison&, Block)> visit) const {
    for (; block != loops_.header(loop_); block = dominators_.parent(block)) {
      Edge entry;
      u32 entryCount = 0;
      for (const Edge edge : fn_.predecessors(block)) {
        if (isDetour(fn_, program_, edge.block)) continue;
        entry = edge;
        ++entryCount;
      }
      const auto test = entryCount == 1 ? testOn(entry) : std::nullopt;
      if (test && visit(*test, block)) return true;
    }
    return false;
  }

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
      if (isDetour(fn_, program_, block)) continue;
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
    return trustsStores && isInFirstMemory(place) && !writes_.othersMayChange(loop_, place) &&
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

  bool findCount(Block block, Value index, WrittenBytes& written) const {
    return anyTestBefore(block, [&](const Comparison& test, Block after) {
      written.count = leaderOf(test.right);
      if (test.kind != Comparison::Kind::Less || test.left != index || !written.count) return false;
      if (test.view == View::Unsigned) return true;
      if (!dominators_.dominates(after, lastSure_) || !risesByOne(index)) return false;
      written.signedIndex = index;
      return true;
    });
  }

  bool risesByOne(Value index) const {
    const Block header = loops_.header(loop_);
    if (fn_.op(index) != Op::Param || fn_.blockOf(index) != header) return false;
    const auto variable = inductionVariableOf(fn_, index);
    return variable && variable->isAffine && variable->step == 1;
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

bool isDetour(const Function& fn, const Program& program, Block block) {
  if (!fn.isCold(block) || fn.predecessors(block).size() != 1) return false;
  const Value last = fn.terminator(block), call = fn.previous(last);
  if (fn.op(last) != Op::Br || !call || fn.op(call) != Op::Call) return false;
  const Edge entry = fn.predecessors(block)[0];
  return fn.op(fn.terminator(entry.block)) == Op::BrIf && !fn.isCold(entry.block) &&
         fn.successor(entry.block, 1 - entry.index) == fn.successor(block, 0) &&
         effectsOnReturn(program, fn, call).has(Effect::WritesMemory);
}

SteadyState findSteadyState(const Function& fn, Context& context, const LoopWrites& writes,
                            Loop loop) {
  return SteadyStateFinder(fn, context, writes, loop).run();
}

}  // namespace whittle
