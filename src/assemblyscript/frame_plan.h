// How one function will keep its roots on the shadow stack.
//
// A function has at most one frame, which stands in the blocks that `home` dominates. A GC point
// stores the roots that the frame lacks in slots, or pushes them just for the call. Pushing costs
// the rest of the function nothing, so cold calls do that.

#pragma once

#include "assemblyscript/roots.h"

namespace whittle {

struct Root {
  enum class Action : u8 { Push, Store, None };
  Value value;
  u32 slot = kNone;
  Action action = Action::Push;
};

struct GcPoint {
  Value call;
  u32 firstRoot = 0, rootCount = 0;
  // The most slots that the function may have on the stack during the call.
  u32 slotLimit = kNone;
  bool usesFrame = false;
};

struct EdgeStore {
  Edge from;
  Value value;
  u32 slot;
};

struct SlotClear {
  Value position;
  u32 slot;
};

struct FramePlan {
  std::span<Root> rootsOf(const GcPoint& point) {
    return std::span(roots).subspan(point.firstRoot, point.rootCount);
  }
  std::span<const Root> rootsOf(const GcPoint& point) const {
    return std::span(roots).subspan(point.firstRoot, point.rootCount);
  }

  std::vector<GcPoint> points;  // In the order of the blocks.
  std::vector<Root> roots;
  u32 slotCount = 0;
  Block home;               // None without a frame. It is in no loop.
  IdMap<Value, u32> slots;  // kNone for a value without one of its own.
  // Whether the code needs a block parameter for more than roots.
  IdMap<Value, u8> isUsed;
  // Whether a block parameter lives in its slot alone: each edge stores its argument there, as the
  // input did, and no local carries it.
  IdMap<Value, u8> isResident;
  std::vector<EdgeStore> edgeStores;  // Those of one edge are together.
  std::vector<SlotClear> clears;
  // The blocks in which the frame stands, in order.
  std::vector<Block> region;
};

// Takes the root lists off the calls. `mayRecurse` tells which functions can lead into a recursion.
FramePlan planFrame(Function& fn, Context& context, const std::vector<u8>& mayRecurse);

// Gives the roots of the points that use the frame slots, as few as it can and at most `limit`.
void assignSlots(const Function& fn, FramePlan& plan, u32 limit);

// Decides each root's action, by following what the slots hold through the region.
void findStores(Function& fn, FramePlan& plan, Context& context);

}  // namespace whittle
