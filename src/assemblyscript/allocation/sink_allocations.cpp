// Allocates an object that escapes on only one side of a branch on that side:
//
//   p = __new(); store(p, x); if (c) push(list, p) else use(load(p))
//     =>  p = __new(); store(p, x); if (c) { q = __new(); store(q, x); push(list, q) } else ...
//
// Then p no longer escapes, and replaceObjects removes it. The conditions:
//
// - Nothing between the two allocations collects, or writes anything but p. So the collector finds
//   at the second what it found at the first, and the same roots serve.
// - Once control has left the side that has q, nothing reads or writes p. Where p is still a root,
//   q takes its place: the side kept neither p nor what p points to alive.

#include "assemblyscript/allocation/allocation.h"
#include "assemblyscript/allocation/replacement_plan.h"
#include "ssa/emitter.h"
#include "ssa/ssa.h"

namespace whittle {
namespace {

// Blocks between an allocation and the last of its escapes.
constexpr u32 kMaxSinkDistance = 16;
// Instructions to look at between the two allocations, and blocks after the second.
constexpr u32 kMaxSinkSteps = 256;

constexpr Effects kStopsSinking = kWritesState | Effect::Collects | Effect::Host;

class AllocationSinker {
 public:
  AllocationSinker(Function& fn, Context& context, const ObjectFlow& flow)
      : fn_(fn), context_(context), dominators_(context.dominators()), flow_(flow) {}

  bool sink(u32 name) {
    name_ = name;
    object_ = flow_.names()[name].value;
    if (!flow_.names()[name].fate.hasAny(kNeedsAddress)) return false;
    if (!pointerFieldsOf(fn_, object_, *context_.program.runtime)) return false;
    side_ = findSide();
    if (!side_ || !otherUsesAllowIt()) return false;
    rewrite();
    return true;
  }

 private:
  Block placeOf(const ObjectUse& use) const { return blockOfUse(fn_, {use.user, use.index}); }
  bool isOnSide(const ObjectUse& use) const { return dominators_.dominates(side_, placeOf(use)); }

  bool needsObject(const ObjectUse& use) const {
    return use.touch == Touch::Merge ? !flow_.isOnlyRooted(flow_.targetOf(use))
                                     : kNeedsAddress.has(use.touch) || use.touch == Touch::Offset;
  }

  // The last block that precedes every escape, is reached quietly, and is often skipped.
  Block findSide() {
    Block common;
    for (const ObjectUse& use : flow_.uses(name_)) {
      if (needsObject(use))
        common = common ? dominators_.common(common, placeOf(use)) : placeOf(use);
    }
    const Block home = fn_.blockOf(object_);
    if (dominators_.depth(common) - dominators_.depth(home) > kMaxSinkDistance) return {};
    std::vector<Block> path;
    for (Block block = common; block != home; block = dominators_.parent(block))
      path.push_back(block);

    Block side;
    size_t storeCount = 0;
    stores_.clear();
    steps_ = 0;
    for (Value from = fn_.next(object_); !path.empty(); path.pop_back()) {
      const Block block = path.back();
      if (fn_.predecessors(block).size() != 1 || !isQuietFrom(from)) break;
      if (hasWarmSibling(block)) {
        side = block;
        storeCount = stores_.size();
      }
      from = fn_.first(block);
    }
    stores_.resize(storeCount);
    return side;
  }

  // To the end of the block. Collects the stores to the object.
  bool isQuietFrom(Value first) {
    for (Value value = first; value; value = fn_.next(value)) {
      if (++steps_ > kMaxSinkSteps) return false;
      if (!fn_.effects(value).hasAny(kStopsSinking)) continue;
      if (fn_.operands(value).empty() || fn_.operand(value, 0) != object_) return false;
      // Any other effect on the object would be an escape. A new parent needs no barrier.
      if (fn_.op(value) != Op::Call) stores_.push_back(value);
    }
    return true;
  }

  bool hasWarmSibling(Block block) const {
    for (const Edge edge : fn_.successors(fn_.predecessors(block)[0].block)) {
      const bool traps = fn_.op(fn_.terminator(edge.block)) == Op::Unreachable;
      if (edge.block != block && !fn_.isCold(edge.block) && !traps) return true;
    }
    return false;
  }

  // Finds the blocks that may run after the side, while the object is still the same one.
  bool findBlocksAfterSide() {
    const Block home = fn_.blockOf(object_);
    isAfter_.assign(fn_.blockCount(), 0);
    std::vector<Block> found{side_};
    for (u32 i = 0; i < found.size(); ++i) {
      if (i == kMaxSinkSteps) return false;
      for (const Edge edge : fn_.successors(found[i])) {
        if (edge.block == home || !dominators_.dominates(home, edge.block)) continue;
        if (std::exchange(isAfter_[edge.block], 1) == 0) found.push_back(edge.block);
      }
    }
    return true;
  }

  bool otherUsesAllowIt() {
    if (!findBlocksAfterSide()) return false;
    for (const ObjectUse& use : flow_.uses(name_)) {
      // A merge that is not on the side leads only to roots.
      if (isOnSide(use) || use.touch == Touch::Root || use.touch == Touch::Merge) continue;
      if (isAfter_[placeOf(use)] != 0) return false;
    }
    return true;
  }

  void rewrite() {
    Emitter emitter(fn_, fn_.firstInsertionPoint(side_));
    const Value copy = emitter.emit(fn_.instr(object_), fn_.operands(object_));
    std::vector<Value> list(fn_.roots(object_).begin(), fn_.roots(object_).end());
    fn_.setRoots(copy, list);
    fn_.setInstr(copy, fn_.instr(object_));  // For its source location.
    for (const Value store : stores_) {
      list.assign(fn_.operands(store).begin(), fn_.operands(store).end());
      list[0] = copy;
      emitter.emit(fn_.instr(store), list);
    }
    const u32 latest = fn_.addVariable(Type::I32);
    emitter.setVariable(latest, copy);
    Emitter(fn_, fn_.next(object_)).setVariable(latest, object_);

    for (const ObjectUse& use : flow_.uses(name_)) {
      if (fn_.operand(use.user, use.index) != object_) continue;
      if (isOnSide(use)) {
        fn_.setOperand(use.user, use.index, copy);
      } else if (use.touch == Touch::Merge) {
        Emitter edge(fn_, fn_.terminator(placeOf(use)));
        fn_.setOperand(use.user, use.index, edge.getVariable(latest));
      } else if (isAfter_[placeOf(use)] != 0) {
        fn_.setOperand(use.user, use.index, Emitter(fn_, use.user).getVariable(latest));
      }
    }
  }

  Function& fn_;
  Context& context_;
  const Dominators& dominators_;
  const ObjectFlow& flow_;
  u32 name_ = 0, steps_ = 0;
  Value object_;
  Block side_;
  std::vector<Value> stores_;
  IdMap<Block, u8> isAfter_;
};

}  // namespace

void sinkAllocations(Function& fn, Context& context) {
  if (!mayReplaceObjectsIn(fn, context.program)) return;
  const std::vector<Value> allocations = findSmallAllocations(fn, *context.program.runtime);
  if (allocations.empty()) return;
  const ObjectFlow flow(fn, context, allocations);
  AllocationSinker sinker(fn, context, flow);
  bool hasSunk = false;
  // In program order: sinking one adds uses of earlier objects only, which are done by then.
  for (u32 name = 0; name < allocations.size(); ++name) hasSunk |= sinker.sink(name);
  if (hasSunk) promoteVariables(fn, context);
}

}  // namespace whittle
