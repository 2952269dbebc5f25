// Finds the roots that a slot already holds, and that therefore need no store.
//
// A slot holds a value at the start of a block if it does so at the end of every predecessor. It
// holds a parameter if each edge's argument is in that slot or is permanent; a parameter that is
// only a root then has no use left, and costs no copies.
//
// A few passes over the region, each linear in blocks times slots.

#include <algorithm>

#include "assemblyscript/frame_plan.h"
#include "ssa/loops.h"

namespace whittle {
namespace {

// Loops are first assumed to change nothing. If that has not settled by then, they change
// everything.
constexpr u32 kMaxSlotRounds = 6;

class SlotContents {
 public:
  SlotContents(const Function& fn, FramePlan& plan, const Runtime& runtime)
      : fn_(fn),
        plan_(plan),
        runtime_(runtime),
        rows_(fn.blockCount(), kNone),
        atEnd_(plan.region.size() * plan.slotCount),
        slots_(plan.slotCount),
        heldAt_(fn.valueCount()),
        pointsIn_(fn.blockCount(), [&](auto add) {
          for (u32 index = 0; index < plan.points.size(); ++index) {
            add(fn.blockOf(plan.points[index].call).index, index);
          }
        }) {}

  void run() {
    u32 round = 0;
    while (sweep() && hasLoop_ && !distrustsLoops_) distrustsLoops_ = ++round == kMaxSlotRounds;
    for (const Block block : plan_.region) listEdgeStores(block);
  }

 private:
  std::span<Value> atEnd(Block block) {
    return std::span(atEnd_).subspan(size_t{rows_[block]} * plan_.slotCount, plan_.slotCount);
  }

  // Returns whether anything changed.
  bool sweep() {
    bool hasChanged = false;
    for (u32 row = 0; row < plan_.region.size(); ++row) {
      const Block block = plan_.region[row];
      enter(block);
      for (const u32 point : pointsIn_[block.index]) pass(plan_.points[point]);
      hasChanged |= rows_[block] == kNone || !std::ranges::equal(slots_, atEnd(block));
      rows_[block] = row;
      std::ranges::copy(slots_, atEnd(block).begin());
    }
    return hasChanged;
  }

  void enter(Block block) {
    std::ranges::fill(slots_, Value());
    const std::span<const Edge> edges = fn_.predecessors(block);
    const bool isHeader =
        std::ranges::any_of(edges, [&](Edge edge) { return isBackEdge(fn_, edge.block, block); });
    hasLoop_ |= isHeader;
    if (block != plan_.home && !(isHeader && distrustsLoops_)) meet(block, edges);
    for (const Value param : fn_.params(block)) {
      if (plan_.isResident[param] != 0) slots_[plan_.slots[param]] = param;
    }
  }

  void listEdgeStores(Block block) {
    for (u32 index = 0; index < fn_.predecessors(block).size(); ++index) {
      const Edge from = fn_.predecessors(block)[index];
      for (const Value param : fn_.params(block)) {
        if (plan_.isResident[param] == 0) continue;
        const Value argument = fn_.operand(param, index);
        const u32 slot = plan_.slots[param];
        if (atEnd(from.block)[slot] == argument || isPermanent(fn_, argument, runtime_)) continue;
        plan_.edgeStores.push_back({from, argument, slot});
      }
    }
  }

  void meet(Block block, std::span<const Edge> edges) {
    bool isFirst = true;
    for (const Edge edge : edges) {
      if (rows_[edge.block] == kNone) continue;
      const std::span<const Value> incoming = atEnd(edge.block);
      for (u32 slot = 0; slot < slots_.size(); ++slot) {
        slots_[slot] = isFirst || slots_[slot] == incoming[slot] ? incoming[slot] : Value();
      }
      isFirst = false;
    }
    for (const Value param : fn_.params(block)) {
      const u32 slot = plan_.slots[param];
      if (slot != kNone && arrivesIn(slot, param, edges)) slots_[slot] = param;
    }
  }

  bool arrivesIn(u32 slot, Value param, std::span<const Edge> edges) {
    for (u32 index = 0; index < edges.size(); ++index) {
      const Value argument = fn_.operand(param, index);
      const Block from = edges[index].block;
      if (rows_[from] == kNone || isPermanent(fn_, argument, runtime_)) continue;
      if (atEnd(from)[slot] != argument) return false;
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
    ++clock_;
    for (const Value held : slots_) {
      if (held) heldAt_[held] = clock_;
    }
    for (Root& root : roots) {
      if (root.slot != kNone) continue;
      root.action = heldAt_[root.value] == clock_ ? Root::Action::None : Root::Action::Push;
    }
  }

  const Function& fn_;
  FramePlan& plan_;
  const Runtime& runtime_;
  IdMap<Block, u32> rows_;  // kNone until the block has been visited.
  std::vector<Value> atEnd_, slots_;
  IdMap<Value, u32> heldAt_;
  Grouped<u32> pointsIn_;
  u32 clock_ = 0;
  bool hasLoop_ = false, distrustsLoops_ = false;
};

}  // namespace

void findStores(const Function& fn, FramePlan& plan, const Runtime& runtime) {
  SlotContents(fn, plan, runtime).run();
}

}  // namespace whittle
