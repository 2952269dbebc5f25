// Replaces a chain of comparisons of one value with constants by the quickest way to the same exit:
//
//   x == 0 ? a : x == 1 ? b : x == 2 ? c : x == 4 ? d : e     =>  br_table x, [a b c e d], e
//   x == 9 || x == 10 || x == 32 ? a : b                      =>  a test of one bit of a mask
//   x == 0 ? return 31 : x == 1 ? return 28 : ...             =>  a field of a constant
//   many distant values                                       =>  a binary search
//
// Safe because the tests have no effects and no other users (decision.cpp), and every value takes
// the edge that it took before. Linear, once the decisions are found.

#include <algorithm>
#include <bit>

#include "passes/switches/clusters.h"
#include "passes/switches/passes.h"
#include "ssa/emitter.h"

namespace whittle {
namespace {

constexpr u32 kMinSwitchTests = 3;
// Up to this many tests in a row cost no more than a search, and keep the programmer's order.
constexpr size_t kMaxUnsearchedClusters = 7;
constexpr size_t kMaxClustersInLeaf = 3;

class SwitchEmitter {
 public:
  SwitchEmitter(Function& fn, const Decision& decision, bool searches)
      : fn_(fn),
        decision_(decision),
        searches_(searches),
        loc_(fn.loc(fn.terminator(decision.root))),
        latest_(decision.root),
        exits_(decision.outcomes.size()) {}

  void run(std::span<const Cluster> clusters) {
    fn_.removeTerminator(decision_.root);
    search(decision_.root, clusters);
  }

 private:
  Block addBlock() {
    latest_ = fn_.addBlock(latest_);
    fn_.setCold(latest_, fn_.isCold(decision_.root));
    return latest_;
  }

  void leaveBy(Block block, const Decision::Outcome& outcome) {
    Emitter emitter(fn_, block, loc_);
    outcome.target ? emitter.jump(outcome.target, outcome.arguments)
                   : emitter.leave(outcome.arguments);
  }

  // A block without parameters that leads to the outcome.
  Block exitFor(u32 index) {
    const Decision::Outcome& outcome = decision_.outcomes[index];
    if (outcome.target && outcome.arguments.empty()) return outcome.target;
    if (!exits_[index]) leaveBy(exits_[index] = addBlock(), outcome);
    return exits_[index];
  }

  // The recursion halves the clusters.
  void search(Block block, std::span<const Cluster> clusters) {
    if (clusters.empty()) return Emitter(fn_, block, loc_).jump(exitFor(decision_.fallback));
    if (searches_ && clusters.size() > kMaxClustersInLeaf) {
      const size_t middle = clusters.size() / 2;
      const Block below = addBlock();
      search(below, clusters.first(middle));
      const Block above = addBlock();
      search(above, clusters.subspan(middle));
      Emitter emitter(fn_, block, loc_);
      const Value pivot = fn_.i32(clusters[middle].low());
      return emitter.branch(emitter.emit(Op::I32LtU, {decision_.selector, pivot}), below, above);
    }
    for (const Cluster& cluster : clusters) {
      const Block miss = &cluster == &clusters.back() ? exitFor(decision_.fallback) : addBlock();
      test(block, cluster, miss);
      block = miss;
    }
  }

  void test(Block block, const Cluster& cluster, Block miss) {
    Emitter emitter(fn_, block, loc_);
    if (cluster.width() == 1) {
      const Value isEqual = emitter.emit(Op::I32Eq, {decision_.selector, fn_.i32(cluster.low())});
      return emitter.branch(isEqual, exitFor(cluster.cases[0].outcome), miss);
    }
    // Starting at zero saves the subtraction, whose bytes pay for a few more entries.
    const bool startsAtZero = cluster.kind == Cluster::Kind::JumpTable && cluster.low() <= 3;
    const u32 low = startsAtZero ? 0 : cluster.low();
    const Value index = apply(emitter, Op::I32Sub, decision_.selector, low, 0);
    if (cluster.kind == Cluster::Kind::JumpTable) return jump(block, cluster, index, low, miss);

    const Value isInside = emitter.emit(Op::I32LtU, {index, fn_.i32(cluster.width())});
    switch (cluster.kind) {
      case Cluster::Kind::BitTest: return testBits(block, cluster, index, isInside, miss);
      case Cluster::Kind::Lookup: return emitter.branch(isInside, lookUp(cluster, index), miss);
      default: return emitter.branch(isInside, exitFor(cluster.cases[0].outcome), miss);
    }
  }

  Value apply(Emitter& emitter, Op op, Value value, u32 constant, u32 identity) {
    return constant == identity ? value : emitter.emit(op, {value, fn_.i32(constant)});
  }

  void jump(Block block, const Cluster& cluster, Value index, u32 low, Block miss) {
    fn_.addEdge(block, miss);
    std::vector<u32> entries(cluster.cases.back().high - low + 2, 0);
    std::vector<u32> successorOf(decision_.outcomes.size(), 0);
    for (const Decision::Case& item : cluster.cases) {
      if (successorOf[item.outcome] == 0) {
        successorOf[item.outcome] = fn_.successors(block).size();
        fn_.addEdge(block, exitFor(item.outcome));
      }
      std::fill_n(&entries[item.low - low], item.high - item.low + 1, successorOf[item.outcome]);
    }
    const Instr table = Instr::of(Op::BrTable, fn_.addCases(std::move(entries)));
    Emitter(fn_, block, loc_).emitTyped(table, Type::Void, {&index, 1});
  }

  // The low 32 bits of `word >> count`, for a count below `bits`.
  Value shiftWord(Emitter& emitter, u64 word, Value count, u64 bits) {
    if (bits <= 32) return emitter.emit(Op::I32ShrU, {fn_.i32(word), count});
    return shiftWide(emitter, fn_.integer(Type::I64, word), count);
  }

  static Value shiftWide(Emitter& emitter, Value word, Value count) {
    const Value wideCount = emitter.emit(Op::I64ExtendI32U, {count});
    return emitter.emit(Op::I32WrapI64, {emitter.emit(Op::I64ShrU, {word, wideCount})});
  }

  void testBits(Block block, const Cluster& cluster, Value index, Value isInside, Block miss) {
    const std::vector<u32> outcomes = outcomesOf(cluster.cases, cluster.cases.size());
    for (const u32 outcome : outcomes) {
      u64 mask = 0;
      for (const Decision::Case& item : cluster.cases) {
        if (item.outcome != outcome) continue;
        mask |= (~u64{0} >> (63 - (item.high - item.low))) << (item.low - cluster.low());
      }
      Emitter emitter(fn_, block, loc_);
      // `isInside` is 0 or 1, so it also selects the lowest bit.
      const Value bits = shiftWord(emitter, mask, index, cluster.width());
      const Value isHit = emitter.emit(Op::I32And, {bits, isInside});
      block = outcome == outcomes.back() ? miss : addBlock();
      emitter.branch(isHit, exitFor(outcome), block);
    }
  }

  Value readField(Emitter& emitter, const ConstantTable& table, Value index, u64 entries) {
    const Value bit = apply(emitter, Op::I32Shl, index, std::countr_zero(table.fieldBits), 0);
    Value word = fn_.integer(Type::I64, table.words.back());
    for (size_t i = table.words.size() - 1; i-- > 0;) {
      const Value isEarlier = emitter.emit(Op::I32LtU, {bit, fn_.i32(64 * (i + 1))});
      word = emitter.select(Type::I64, fn_.integer(Type::I64, table.words[i]), word, isEarlier);
    }
    // A shift takes its count modulo 64.
    const Value field = table.words.size() == 1
                            ? shiftWord(emitter, table.words[0], bit, entries * table.fieldBits)
                            : shiftWide(emitter, word, bit);
    return apply(emitter, Op::I32And, field, UINT32_MAX >> (32 - table.fieldBits), UINT32_MAX);
  }

  Block lookUp(const Cluster& cluster, Value index) {
    const ConstantTable table = constantTableOf(fn_, decision_, cluster.cases).value();
    const Block block = addBlock();
    Emitter emitter(fn_, block, loc_);
    const Value offset = table.words.empty() ? apply(emitter, Op::I32Mul, index, table.slope, 1)
                                             : readField(emitter, table, index, cluster.width());
    Decision::Outcome outcome = decision_.outcomes[cluster.cases[0].outcome];
    outcome.arguments[table.argument] = apply(emitter, Op::I32Add, offset, table.base, 0);
    leaveBy(block, outcome);
    return block;
  }

  Function& fn_;
  const Decision& decision_;
  const bool searches_;
  const SourceLoc loc_;
  Block latest_;
  std::vector<Block> exits_;  // By outcome.
};

}  // namespace

void formSwitches(Function& fn, Context& context) {
  for (const Decision& decision : findDecisions(fn, kMinSwitchTests)) {
    const Goal goal = fn.isCold(decision.root) ? Goal::Smallest : context.goal;
    const std::vector<Cluster> clusters = formClusters(fn, decision, goal);
    const bool searches = goal >= Goal::Compact && clusters.size() > kMaxUnsearchedClusters;
    if (searches || clusters.size() + 1 < decision.testCount)
      SwitchEmitter(fn, decision, searches).run(clusters);
  }
}

}  // namespace whittle
