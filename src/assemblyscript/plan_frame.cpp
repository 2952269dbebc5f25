// Decides whether a function gets a frame, where it stands and how big it may be.
//
// The frame is set up in the nearest block outside loops that dominates the hot GC points with
// roots. At a call that may lead into a recursion, the function uses no more of the shadow stack
// than the input did there, so a depth that fitted still fits.
//
// A call that the host may suspend keeps its roots in the frame. The host can make it lose them
// (see host_returns.cpp), and a later push would then show the collector an object that it has
// freed.

#include <algorithm>
#include <utility>

#include "assemblyscript/frame_plan.h"
#include "ssa/ssa.h"
#include "ssa/users.h"

namespace whittle {
namespace {

// Slots times blocks, which bounds findStores. Roots past it are pushed.
constexpr u32 kMaxSlotCells = 8'000'000;

// The bytes that it takes to set up and pop a frame, to store in a slot, to push and pop around a
// call, and to push one more root.
constexpr u32 kFrameBytes = 12, kSlotStoreBytes = 7, kPushAndPopBytes = 6, kPushedRootBytes = 3;

class FramePlanner {
 public:
  FramePlanner(Function& fn, Context& context, const std::vector<u8>& mayRecurse)
      : fn_(fn), context_(context), runtime_(*context.program.runtime), mayRecurse_(mayRecurse) {}

  FramePlan plan() {
    listedBy_.assign(fn_.valueCount());
    for (const Value value : fn_.calls()) addPoint(value);
    // A function that kept asc's frame addresses it from the stack pointer.
    if (plan_.roots.empty() || std::ranges::contains(runtime_.unliftedFunctions, fn_.index())) {
      return std::move(plan_);
    }
    FramePlan pushing = favorsSize(context_.goal) ? plan_ : FramePlan();
    markColdBlocks(fn_, context_.program);
    placeFrame();
    if (plan_.home) fillFrame();
    const bool mayPush =
        favorsSize(context_.goal) &&
        std::ranges::none_of(plan_.points, [&](const GcPoint& point) { return needsFrame(point); });
    const bool pushes = mayPush && estimateBytes(pushing) <= estimateBytes(plan_);
    return std::move(pushes ? pushing : plan_);
  }

 private:
  void addPoint(Value call) {
    GcPoint point{.call = call, .firstRoot = static_cast<u32>(plan_.roots.size())};
    const auto add = [&](Value value) {
      if (listedBy_[value] == call || isPermanent(fn_, value, runtime_)) return;
      listedBy_[value] = call;
      plan_.roots.push_back({.value = value});
      ++point.rootCount;
    };
    u32 inputSlots = 0;
    const bool mayCollect = isGcPoint(context_.program, fn_, call);
    if (mayCollect) {
      for (const Value root : fn_.roots(call)) {
        if (isFrameMark(fn_, root)) {
          inputSlots += markedSlots(fn_, root);
        } else {
          add(root);
        }
      }
      const bool isDeep = fn_.op(call) != Op::Call || mayRecurse_[fn_.instr(call).a] != 0;
      if (isDeep) point.slotLimit = std::max(inputSlots, point.rootCount);
    } else if (fn_.isCallTo(call, runtime_.abort) && !isFinalAbort(context_.program, fn_, call) &&
               fn_.index() != runtime_.returningAbort) {
      // The message and the file name. guardHostEntries holds those of a final abort, and the
      // callers of the stand-in hold theirs.
      for (const Value text : fn_.operands(call).first(2)) {
        if (!fn_.isConstant(text)) add(text);
      }
    }
    if (!fn_.roots(call).empty()) fn_.setRoots(call, {});
    if (point.rootCount != 0 || mayCollect) plan_.points.push_back(point);
  }

  bool needsFrame(const GcPoint& point) {
    if (point.rootCount == 0 || fn_.isCallTo(point.call, runtime_.newObject)) return false;
    const bool isLast =
        &point == &plan_.points.back() && !context_.loops().loopOf(fn_.blockOf(point.call));
    return !isLast && effectsOnReturn(context_.program, fn_, point.call).has(Effect::Host);
  }

  void placeFrame() {
    const Dominators& dominators = context_.dominators();
    for (GcPoint& point : plan_.points) {
      const Block block = fn_.blockOf(point.call);
      point.usesFrame = (point.rootCount != 0 && !fn_.isCold(block)) || needsFrame(point);
      if (point.usesFrame) plan_.home = plan_.home ? dominators.common(plan_.home, block) : block;
    }
    if (!plan_.home) return;
    const Loops& loops = context_.loops();
    while (const Loop loop = loops.loopOf(plan_.home)) {
      plan_.home = dominators.parent(loops.header(loop));
    }
    for (const Block block : fn_.blocks()) {
      if (dominators.dominates(plan_.home, block)) plan_.region.push_back(block);
    }
  }

  void fillFrame() {
    u32 limit = kMaxSlotCells / static_cast<u32>(plan_.region.size());
    bool hasStarted = false;
    for (GcPoint& point : plan_.points) {
      const Block block = fn_.blockOf(point.call);
      hasStarted |= point.usesFrame;
      const bool isInside =
          block == plan_.home ? hasStarted : context_.dominators().dominates(plan_.home, block);
      if (!isInside) point.slotLimit = kNone;
      limit = std::min(limit, point.slotLimit);
    }
    findUsedParams();
    assignSlots(fn_, plan_, limit);
    if (plan_.slotCount == 0) {
      plan_.home = Block();
      plan_.region.clear();
      return;
    }
    chooseResidents();
    findStores(fn_, plan_, context_);
  }

  void findUsedParams() {
    plan_.isUsed.assign(fn_.valueCount());
    std::vector<Value> pending;
    const auto useOperands = [&](Value user) {
      for (const Value used : fn_.operands(user)) {
        if (fn_.op(used) == Op::Param && std::exchange(plan_.isUsed[used], 1) == 0)
          pending.push_back(used);
      }
    };
    forEachInst(fn_, useOperands);
    while (!pending.empty()) {
      const Value param = pending.back();
      pending.pop_back();
      useOperands(param);
    }
  }

  // In a loop without hot GC points, a copy between locals is cheaper than a store.
  void chooseResidents() {
    const Loops& loops = context_.loops();
    IdMap<Loop, u8> collects(loops.count(), favorsSize(context_.goal) ? 1 : 0);
    for (const GcPoint& point : plan_.points) {
      Loop loop = point.usesFrame ? loops.loopOf(fn_.blockOf(point.call)) : Loop();
      while (loop && std::exchange(collects[loop], 1) == 0) loop = loops.parent(loop);
    }
    plan_.isResident.assign(fn_.valueCount());
    std::vector<Block> claimedBy(plan_.slotCount);
    for (const Block block : std::span(plan_.region).subspan(1)) {
      if (loops.loopOf(block) && collects[loops.loopOf(block)] == 0) continue;
      for (const Value param : fn_.params(block)) {
        const u32 slot = plan_.slots[param];
        if (slot == kNone || plan_.isUsed[param] != 0 || !isSlotJoin(fn_, param)) continue;
        plan_.isResident[param] = std::exchange(claimedBy[slot], block) != block ? 1 : 0;
      }
    }
  }

  u32 estimateBytes(const FramePlan& plan) const {
    u32 bytes = plan.home ? kFrameBytes : 0;
    bytes += kSlotStoreBytes * static_cast<u32>(plan.edgeStores.size() + plan.clears.size());
    for (const GcPoint& point : plan.points) {
      u32 pushed = 0;
      for (const Root& root : plan.rootsOf(point)) {
        if (root.action == Root::Action::Store) bytes += kSlotStoreBytes;
        if (root.action == Root::Action::Push) ++pushed;
      }
      if (pushed != 0) bytes += kPushAndPopBytes + (pushed * kPushedRootBytes);
    }
    return bytes;
  }

  Function& fn_;
  Context& context_;
  const Runtime& runtime_;
  const std::vector<u8>& mayRecurse_;
  IdMap<Value, Value> listedBy_;
  FramePlan plan_;
};

}  // namespace

FramePlan planFrame(Function& fn, Context& context, const std::vector<u8>& mayRecurse) {
  return FramePlanner(fn, context, mayRecurse).plan();
}

}  // namespace whittle
