// Colours roots with slots. Two values conflict if one GC point lists both. A value keeps one slot
// throughout, so that it is stored once. Block parameters that feed each other go first, as one web
// with their arguments, so that most edges find their value in place.
//
// Linear in the root lists, times a word for each 64 slots.

#include <algorithm>

#include "assemblyscript/frame_plan.h"
#include "support/bit_set.h"
#include "support/union_find.h"

namespace whittle {
namespace {

class SlotColoring {
 public:
  SlotColoring(const Function& fn, FramePlan& plan, u32 limit)
      : fn_(fn),
        plan_(plan),
        limit_(limit),
        taken_(plan.points.size(), BitSet(limit)),
        conflicts_(limit),
        pointsOf_(fn.valueCount(), [&](auto add) {
          for (u32 index = 0; index < plan.points.size(); ++index) {
            if (!plan.points[index].usesFrame) continue;
            for (const Root& root : plan.rootsOf(plan.points[index])) add(root.value.index, index);
          }
        }) {}

  void run() {
    plan_.slots.assign(fn_.valueCount(), kNone);
    colorWebs();
    BitSet isTried(fn_.valueCount());
    for (const GcPoint& point : plan_.points) {
      if (!point.usesFrame) continue;
      for (Root& root : plan_.rootsOf(point)) {
        if (isTried.insert(root.value.index) && plan_.slots[root.value] == kNone) {
          tryAssign(root.value, firstFreeSlot({&root.value, 1}));
        }
        root.slot = plan_.slots[root.value];
      }
    }
    for (u32 index = 0; index < plan_.points.size(); ++index) fillFreeSlots(index);
  }

 private:
  // The parameters that are roots, and those that feed them. A parameter that is only a root joins
  // no web with one that the code uses, since several slots may hold copies of the latter.
  std::vector<Value> findWebs(UnionFind& webs) const {
    std::vector<Value> params;
    BitSet isSeen(fn_.valueCount());
    const auto visit = [&](Value value) {
      if (fn_.isJoin(value) && isSeen.insert(value.index)) params.push_back(value);
    };
    for (const Root& root : plan_.roots) {
      if (!pointsOf_[root.value.index].empty()) visit(root.value);
    }
    for (size_t next = 0; next < params.size(); ++next) {
      const Value param = params[next];
      for (const Value argument : fn_.operands(param)) {
        if (!fn_.isJoin(argument) || plan_.isUsed[argument] != plan_.isUsed[param]) continue;
        webs.unite(param.index, argument.index);
        visit(argument);
      }
    }
    return params;
  }

  void colorWebs() {
    UnionFind webs(fn_.valueCount());
    const std::vector<Value> params = findWebs(webs);
    if (params.empty()) return;
    const Grouped<Value> members(fn_.valueCount(), [&](auto add) {
      for (const Value param : params) add(webs.find(param.index), param);
    });
    for (const Value leader : params) {
      const Values web = members[leader.index];
      const u32 slot = web.empty() ? kNone : firstFreeSlot(web);
      for (const Value param : web) tryAssign(param, slot);
      for (const Value param : web) {
        for (const Value argument : fn_.operands(param)) {
          if (!fn_.isJoin(argument) && !pointsOf_[argument.index].empty())
            tryAssign(argument, slot);
        }
      }
    }
  }

  u32 firstFreeSlot(Values values) {
    conflicts_.clear();
    for (const Value value : values) {
      for (const u32 point : pointsOf_[value.index]) conflicts_.unite(taken_[point]);
    }
    for (u32 slot = 0; slot < limit_; ++slot) {
      if (!conflicts_.contains(slot)) return slot;
    }
    return kNone;
  }

  void tryAssign(Value value, u32 slot) {
    const std::span<const u32> points = pointsOf_[value.index];
    const auto isTaken = [&](u32 point) { return taken_[point].contains(slot); };
    if (slot == kNone || plan_.slots[value] != kNone || std::ranges::any_of(points, isTaken))
      return;
    plan_.slots[value] = slot;
    for (const u32 point : points) taken_[point].insert(slot);
    plan_.slotCount = std::max(plan_.slotCount, slot + 1);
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
