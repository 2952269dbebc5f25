// Follows what the slots hold, to find the stores that a frame needs.
//
// A slot holds a value at the start of a block if it does so at the end of every predecessor. It
// holds a parameter if each edge's argument is in that slot; a parameter that is only a root then
// has no use left, and costs no copies.
//
// A slot can outlast its root, as when the frame of an inlined function would have been popped.
// One object can hold any amount of garbage, and any GC point may be the one that marks it. So such
// a slot is cleared before the next GC point, or before the loop that has that point.
//
// A few passes over the region, each linear in blocks times slots.

#include <algorithm>

#include "assemblyscript/frame_plan.h"

namespace whittle {
namespace {

// Loops are first assumed to change nothing. If that has not settled by then, they change
// everything.
constexpr u32 kMaxSlotRounds = 6;

class SlotContents {
 public:
  SlotContents(Function& fn, FramePlan& plan, Context& context)
      : fn_(fn),
        plan_(plan),
        program_(context.program),
        loops_(context.loops()),
        null_(fn.i32(0)),
        rows_(fn.blockCount(), kNone),
        atEnd_(plan.region.size() * plan.slotCount),
        slots_(plan.slotCount),
        stamps_(fn.valueCount()),
        slotStamps_(plan.slotCount),
        firstPoints_(loops_.count(), kNone),
        pointsIn_(fn.blockCount(), [&](auto add) {
          for (u32 index = 0; index < plan.points.size(); ++index) {
            add(fn.blockOf(plan.points[index].call).index, index);
          }
        }) {
    for (u32 index = 0; index < plan.points.size(); ++index) {
      Loop loop = loops_.loopOf(fn.blockOf(plan.points[index].call));
      for (; loop && firstPoints_[loop] == kNone; loop = loops_.parent(loop)) {
        firstPoints_[loop] = index;
      }
    }
  }

  void run() {
    u32 round = 0;
    while (sweep() && hasLoop_ && !distrustsLoops_) distrustsLoops_ = ++round == kMaxSlotRounds;
    for (const Block block : plan_.region) listEdgeStores(block);
  }

 private:
  std::span<Value> atEnd(Block block) {
    return std::span(atEnd_).subspan(size_t{rows_[block]} * plan_.slotCount, plan_.slotCount);
  }

  // What a slot must hold for an argument of a parameter.
  Value slotValueOf(Value argument) const {
    return isPermanent(fn_, argument, *program_.runtime) ? null_ : argument;
  }

  // Returns whether anything changed.
  bool sweep() {
    bool hasChanged = false;
    plan_.clears.clear();
    for (u32 row = 0; row < plan_.region.size(); ++row) {
      const Block block = plan_.region[row];
      enter(block);
      for (const u32 point : pointsIn_[block.index]) pass(plan_.points[point]);
      clearBeforeLoops(block);
      hasChanged |= rows_[block] == kNone || !std::ranges::equal(slots_, atEnd(block));
      rows_[block] = row;
      std::ranges::copy(slots_, atEnd(block).begin());
    }
    return hasChanged;
  }

  void enter(Block block) {
    std::ranges::fill(slots_, block == plan_.home ? null_ : Value());
    const bool isHeader = loops_.isHeader(block);
    hasLoop_ |= isHeader;
    if (block != plan_.home && !(isHeader && distrustsLoops_)) meet(block);
    for (const Value param : fn_.params(block)) {
      if (plan_.isResident[param] != 0) slots_[plan_.slots[param]] = param;
    }
  }

  void meet(Block block) {
    bool isFirst = true;
    for (const Edge edge : fn_.predecessors(block)) {
      if (rows_[edge.block] == kNone) continue;
      const std::span<const Value> incoming = atEnd(edge.block);
      for (u32 slot = 0; slot < slots_.size(); ++slot) {
        slots_[slot] = isFirst || slots_[slot] == incoming[slot] ? incoming[slot] : Value();
      }
      isFirst = false;
    }
    for (const Value param : fn_.params(block)) {
      const u32 slot = plan_.slots[param];
      if (slot != kNone && arrivesIn(slot, param)) slots_[slot] = param;
    }
  }

  bool arrivesIn(u32 slot, Value param) {
    const std::span<const Edge> edges = fn_.predecessors(fn_.blockOf(param));
    for (u32 index = 0; index < edges.size(); ++index) {
      const Block from = edges[index].block;
      if (rows_[from] != kNone && atEnd(from)[slot] != slotValueOf(fn_.operand(param, index))) {
        return false;
      }
    }
    return true;
  }

  void pass(const GcPoint& point) {
    const std::span<Root> roots = plan_.rootsOf(point);
    for (Root& root : roots) {
      if (root.slot == kNone) continue;
      root.action = slots_[root.slot] == root.value ? Root::Action::None : Root::Action::Store;
      slots_[root.slot] = root.value;
    }
    clearBefore(point.call, point, {});

    ++clock_;
    for (const Value held : slots_) {
      if (held) stamps_[held] = clock_;
    }
    for (Root& root : roots) {
      if (root.slot != kNone) continue;
      root.action = stamps_[root.value] == clock_ ? Root::Action::None : Root::Action::Push;
    }
  }

  void clearBeforeLoops(Block block) {
    for (const Edge edge : fn_.successors(block)) {
      if (!loops_.isHeader(edge.block) || isBackEdge(fn_, block, edge.block)) continue;
      const u32 first = firstPoints_[loops_.loopOf(edge.block)];
      if (first != kNone)
        clearBefore(fn_.terminator(block), plan_.points[first], fn_.params(edge.block));
    }
  }

  // Clears the slots that neither the coming point nor these parameters use.
  void clearBefore(Value position, const GcPoint& coming, Values params) {
    ++clock_;
    for (const Root& root : plan_.rootsOf(coming)) {
      stamps_[root.value] = clock_;
      if (root.slot != kNone) slotStamps_[root.slot] = clock_;
    }
    for (const Value param : params) {
      if (plan_.slots[param] != kNone) slotStamps_[plan_.slots[param]] = clock_;
    }
    for (u32 slot = 0; slot < slots_.size(); ++slot) {
      const Value held = slots_[slot];
      if (held == null_ || slotStamps_[slot] == clock_ || (held && stamps_[held] == clock_))
        continue;
      plan_.clears.push_back({position, slot});
      slots_[slot] = null_;
    }
  }

  void listEdgeStores(Block block) {
    for (u32 index = 0; index < fn_.predecessors(block).size(); ++index) {
      const Edge from = fn_.predecessors(block)[index];
      for (const Value param : fn_.params(block)) {
        if (plan_.isResident[param] == 0) continue;
        const Value value = slotValueOf(fn_.operand(param, index));
        const u32 slot = plan_.slots[param];
        if (atEnd(from.block)[slot] != value) plan_.edgeStores.push_back({from, value, slot});
      }
    }
  }

  const Function& fn_;
  FramePlan& plan_;
  const Program& program_;
  const Loops& loops_;
  Value null_;
  IdMap<Block, u32> rows_;            // kNone until the block has been visited.
  std::vector<Value> atEnd_, slots_;  // None stands for anything.
  // Scratch sets of values and of slots: the members have the current clock.
  IdMap<Value, u32> stamps_;
  std::vector<u32> slotStamps_;
  IdMap<Loop, u32> firstPoints_;
  Grouped<u32> pointsIn_;
  u32 clock_ = 0;
  bool hasLoop_ = false, distrustsLoops_ = false;
};

}  // namespace

void findStores(Function& fn, FramePlan& plan, Context& context) {
  SlotContents(fn, plan, context).run();
}

}  // namespace whittle
