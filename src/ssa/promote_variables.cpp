// Replaces each read of a variable with the value that was last written.
//
// A parameter can be needed only on the iterated dominance frontier of the writes. Each read climbs
// the dominator tree to the nearest write or frontier block, so parameters are made only on demand
// and none is dead. A variable stays as it is if a pad would need a parameter for it, or once the
// function's budget is spent.

#include "ssa/ssa.h"
#include "ssa/users.h"

namespace whittle {
namespace {

constexpr u64 kPromotionStepsPerValue = 48;
// Every later pass pays for an argument too.
constexpr u64 kStepsPerArgument = 8;
constexpr u64 kFreePromotionSteps = 1 << 14;
constexpr u64 kFrontierEntriesPerBlock = 24;

class Promoter {
 public:
  Promoter(Function& fn, Context& context)
      : fn_(fn),
        context_(context),
        stepsLeft_(kFreePromotionSteps + kPromotionStepsPerValue * fn.valueCount()) {}

  void run() {
    const u32 variableCount = static_cast<u32>(fn_.variables().size());
    const std::vector<Value> accesses = forwardWithinBlocks();
    // A variable's reads are under the even key, its writes under the odd one.
    const Grouped<Value> groups(2 * variableCount, [&](auto add) {
      for (const Value access : accesses) {
        add(2 * fn_.instr(access).a + (fn_.op(access) == Op::LocalSet ? 1 : 0), access);
      }
    });
    bool promotedAll = true;
    for (variable_ = 0; variable_ < variableCount; ++variable_) {
      const Values writes = groups[2 * variable_ + 1];
      if (replaceReads(groups[2 * variable_], writes)) {
        for (const Value write : writes) fn_.remove(write);
      } else {
        promotedAll = false;
      }
    }
    if (promotedAll) fn_.clearVariables();
    if (stepsLeft_ == 0) context_.notes.overBudget("some locals stay out of SSA form");
  }

 private:
  // Each field is about the variable whose number its stamp holds.
  struct BlockFacts {
    u32 writeStamp = kNone, frontierStamp = kNone, sourceStamp = kNone;
    Value written;
    // Where the value at the block's start comes from; see sourceAtStart.
    u32 source = 0;
    Value param;
  };
  static constexpr u32 kInitialSource = kNone;

  // Returns the writes, and the reads that follow no other access in their block.
  std::vector<Value> forwardWithinBlocks() {
    std::vector<Value> accesses;
    std::vector<std::pair<Block, Value>> known(fn_.variables().size());
    forEachInst(fn_, [&](Value value) {
      const Op op = fn_.op(value);
      if (op != Op::LocalGet && op != Op::LocalSet) return;
      auto& [block, current] = known[fn_.instr(value).a];
      if (op == Op::LocalGet && block == fn_.blockOf(value)) {
        fn_.replace(value, current);
        return;
      }
      block = fn_.blockOf(value);
      current = op == Op::LocalGet ? value : fn_.operand(value, 0);
      accesses.push_back(value);
    });
    return accesses;
  }

  bool replaceReads(Values reads, Values writes) {
    if (reads.empty()) return true;
    if (dominators_ == nullptr) dominators_ = &context_.dominators();
    if (hasOneDominatingWrite(reads, writes)) {
      for (const Value read : reads) fn_.replace(read, fn_.operand(writes.back(), 0));
      return true;
    }
    if (stepsLeft_ == 0) return false;
    if (facts_.size() == 0) findFrontiers();
    markWrites(writes);
    if (!findJoins(reads)) return false;
    addParams();
    for (const Value read : reads) fn_.replace(read, valueOf(sourceAtStart(fn_.blockOf(read))));
    return true;
  }

  bool hasOneDominatingWrite(Values reads, Values writes) const {
    if (writes.empty() || fn_.blockOf(writes.front()) != fn_.blockOf(writes.back())) return false;
    const Block home = fn_.blockOf(writes.back());
    return std::all_of(reads.begin(), reads.end(), [&](Value read) {
      return fn_.blockOf(read) != home && dominators_->dominates(home, fn_.blockOf(read));
    });
  }

  // Deep nests of loops have quadratic frontiers. Then every join is taken to be on them.
  void findFrontiers() {
    facts_.assign(fn_.blockCount());
    std::vector<std::pair<Block, Block>> entries;
    IdMap<Block, Block> latest(fn_.blockCount());
    const u64 limit = kFreePromotionSteps + kFrontierEntriesPerBlock * fn_.blocks().size();
    for (const Block join : fn_.blocks()) {
      const Block stop = dominators_->parent(join);
      for (const Edge edge : fn_.predecessors(join)) {
        for (Block at = edge.block; at != stop && latest[at] != join;
             at = dominators_->parent(at)) {
          latest[at] = join;
          entries.emplace_back(at, join);
        }
      }
      if (entries.size() > limit) return;
    }
    frontiers_ = Grouped<Block>(fn_.blockCount(), [&](auto add) {
      for (const auto& [block, join] : entries) add(block.index, join);
    });
  }

  bool hasFrontiers() const { return frontiers_.keyCount() > 0; }
  bool mayNeedParam(Block block) const {
    return hasFrontiers() ? facts_[block].frontierStamp == variable_
                          : fn_.predecessors(block).size() > 1;
  }
  void spend(u64 steps) { stepsLeft_ -= std::min(steps, stepsLeft_); }

  void markWrites(Values writes) {
    for (const Value write : writes) {
      BlockFacts& facts = facts_[fn_.blockOf(write)];
      if (facts.writeStamp != variable_ && hasFrontiers()) work_.push_back(fn_.blockOf(write));
      facts.writeStamp = variable_;
      facts.written = fn_.operand(write, 0);
    }
    while (!work_.empty()) {
      const std::span<const Block> frontier = frontiers_[work_.back().index];
      work_.pop_back();
      spend(frontier.size());
      for (const Block join : frontier) {
        if (std::exchange(facts_[join].frontierStamp, variable_) != variable_)
          work_.push_back(join);
      }
    }
  }

  // A source is twice a block's index for its parameter, that plus one for its last write, or
  // kInitialSource.
  u32 sourceAtEnd(Block block) {
    return facts_[block].writeStamp == variable_ ? 2 * block.index + 1 : sourceAtStart(block);
  }

  u32 sourceAtStart(Block block) {
    u32 source = kInitialSource;
    for (Block at = block; at; at = dominators_->parent(at)) {
      const BlockFacts& facts = facts_[at];
      if (at != block && facts.writeStamp == variable_) {
        source = 2 * at.index + 1;
        break;
      }
      if (facts.sourceStamp == variable_) {
        source = facts.source;
        break;
      }
      work_.push_back(at);
      if (mayNeedParam(at)) {
        source = 2 * at.index;
        joins_.push_back(at);
        break;
      }
    }
    spend(work_.size() + 1);
    for (const Block passed : work_) {
      facts_[passed].sourceStamp = variable_;
      facts_[passed].source = source;
    }
    work_.clear();
    return source;
  }

  // Lists the blocks that need a parameter, changing nothing yet.
  bool findJoins(Values reads) {
    joins_.clear();
    for (const Value read : reads) sourceAtStart(fn_.blockOf(read));
    size_t done = 0;
    while (done < joins_.size()) {
      const Block join = joins_[done++];
      if (fn_.isPad(join)) return false;
      for (const Edge edge : fn_.predecessors(join)) sourceAtEnd(edge.block);
    }
    return true;
  }

  void addParams() {
    const Type type = fn_.variables()[variable_];
    for (const Block join : joins_) {
      placeholders_.resize(fn_.predecessors(join).size());
      spend(kStepsPerArgument * placeholders_.size());
      facts_[join].param = fn_.addParam(join, type, placeholders_);
    }
    for (const Block join : joins_) {
      u32 index = 0;
      for (const Edge edge : fn_.predecessors(join)) {
        fn_.setOperand(facts_[join].param, index++, valueOf(sourceAtEnd(edge.block)));
      }
    }
  }

  Value valueOf(u32 source) {
    if (source == kInitialSource) return fn_.zero(fn_.variables()[variable_]);
    const BlockFacts& facts = facts_[Block(source / 2)];
    return source % 2 == 0 ? facts.param : facts.written;
  }

  Function& fn_;
  Context& context_;
  const Dominators* dominators_ = nullptr;
  u64 stepsLeft_;
  u32 variable_ = 0;
  Grouped<Block> frontiers_;
  IdMap<Block, BlockFacts> facts_;
  std::vector<Block> work_, joins_;
  std::vector<Value> placeholders_;
};

}  // namespace

void promoteVariables(Function& fn, Context& context) {
  if (fn.variables().empty()) return;
  fn.orderBlocks();
  Promoter(fn, context).run();
}

}  // namespace whittle
