// Colours roots with slots. Two values conflict if one GC point lists both. A value keeps one slot
// throughout, so that it is stored once, and a block parameter prefers the slot of its arguments,
// so that it need not be stored at all.
//
// Linear in the root lists, times a word for each 64 slots.

#include <algorithm>

#include "assemblyscript/frame_plan.h"
#include "support/bit_set.h"
#include "support/union_find.h"

namespace whittle {
namespace {

// Joins each root that is a block parameter with its arguments, and so on through those.
UnionFind findWebs(const Function& fn, const FramePlan& plan, std::vector<Value>& params) {
  UnionFind webs(fn.valueCount());
  BitSet isSeen(fn.valueCount());
  const auto visit = [&](Value value) {
    if (fn.op(value) == Op::Param && isSeen.insert(value.index)) params.push_back(value);
  };
  for (const Root& root : plan.roots) visit(root.value);
  for (size_t next = 0; next < params.size(); ++next) {
    const Value param = params[next];
    for (const Value argument : fn.operands(param)) {
      if (fn.isConstant(argument)) continue;
      webs.unite(param.index, argument.index);
      visit(argument);
    }
  }
  return webs;
}

class SlotColoring {
 public:
  SlotColoring(const Function& fn, FramePlan& plan, u32 limit)
      : fn_(fn),
        plan_(plan),
        limit_(limit),
        webs_(findWebs(fn, plan, params_)),
        webSlots_(fn.valueCount(), kNone),
        taken_(plan.points.size(), BitSet(limit)),
        conflicts_(limit),
        pointsOf_(fn.valueCount(), [&](auto add) {
          for (u32 index = 0; index < plan.points.size(); ++index) {
            if (!plan.points[index].usesFrame) continue;
            for (const Root& root : plan.rootsOf(plan.points[index])) add(root.value.index, index);
          }
        }) {}

  void run() {
    IdMap<Value, u32>& slots = plan_.preferredSlots;
    slots.assign(fn_.valueCount(), kNone);
    BitSet isColored(fn_.valueCount());
    for (const GcPoint& point : plan_.points) {
      if (!point.usesFrame) continue;
      for (Root& root : plan_.rootsOf(point)) {
        if (isColored.insert(root.value.index)) slots[root.value] = color(root.value);
        root.slot = slots[root.value];
      }
    }
    for (const Value param : params_) {
      if (slots[param] == kNone) slots[param] = webSlots_[webs_.find(param.index)];
    }
    for (u32 index = 0; index < plan_.points.size(); ++index) fillFreeSlots(index);
  }

 private:
  u32 color(Value value) {
    conflicts_.clear();
    for (const u32 point : pointsOf_[value.index]) conflicts_.unite(taken_[point]);
    u32& webSlot = webSlots_[webs_.find(value.index)];
    const u32 slot = choose(value, webSlot);
    if (slot == kNone) return kNone;
    if (webSlot == kNone) webSlot = slot;
    for (const u32 point : pointsOf_[value.index]) taken_[point].insert(slot);
    plan_.slotCount = std::max(plan_.slotCount, slot + 1);
    return slot;
  }

  u32 choose(Value value, u32 webSlot) const {
    const auto isFree = [&](u32 slot) { return slot != kNone && !conflicts_.contains(slot); };
    if (fn_.op(value) == Op::Param) {
      for (const Value argument : fn_.operands(value)) {
        if (isFree(plan_.preferredSlots[argument])) return plan_.preferredSlots[argument];
      }
    }
    if (isFree(webSlot)) return webSlot;
    for (u32 slot = 0; slot < limit_; ++slot) {
      if (isFree(slot)) return slot;
    }
    return kNone;
  }

  // A point pushes a root only when it needs the whole frame for others, which keeps it in its
  // limit.
  void fillFreeSlots(u32 index) {
    GcPoint& point = plan_.points[index];
    if (!point.usesFrame && plan_.slotCount + point.rootCount <= point.slotLimit) return;
    point.usesFrame = true;
    u32 slot = 0;
    for (Root& root : plan_.rootsOf(point)) {
      while (slot < plan_.slotCount && taken_[index].contains(slot)) ++slot;
      if (root.slot == kNone && slot < plan_.slotCount) root.slot = slot++;
    }
  }

  const Function& fn_;
  FramePlan& plan_;
  u32 limit_;
  std::vector<Value> params_;
  UnionFind webs_;
  std::vector<u32> webSlots_;
  std::vector<BitSet> taken_;  // By point.
  BitSet conflicts_;
  Grouped<u32> pointsOf_;
};

}  // namespace

void assignSlots(const Function& fn, FramePlan& plan, u32 limit) {
  u32 mostRoots = 0;
  for (const GcPoint& point : plan.points) mostRoots = std::max(mostRoots, point.rootCount);
  // Colouring in order can need more slots than any one point has roots, but seldom many.
  SlotColoring(fn, plan, std::min(limit, 2 * mostRoots)).run();
}

}  // namespace whittle
