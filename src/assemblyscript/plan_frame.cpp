// Decides whether a function gets a frame, where it stands and how big it may be.
//
// The frame is set up in the nearest block outside loops that dominates the hot GC points with
// roots. At a call that may lead into a recursion, the function uses no more of the shadow stack
// than the input did there, so a depth that fitted still fits.

#include <algorithm>

#include "assemblyscript/frame_plan.h"
#include "ssa/ssa.h"
#include "ssa/users.h"

namespace whittle {
namespace {

// Slots times blocks, which bounds findStores. Roots past it are pushed.
constexpr u32 kMaxSlotCells = 8'000'000;

// The bytes of a call to a helper with a constant argument, and of a store to a slot.
constexpr u32 kHelperCallBytes = 4, kSlotStoreBytes = 7;

class FramePlanner {
 public:
  FramePlanner(Function& fn, Context& context, const std::vector<u8>& mayRecurse)
      : fn_(fn), context_(context), runtime_(*context.program.runtime), mayRecurse_(mayRecurse) {}

  FramePlan plan() {
    listedBy_.assign(fn_.valueCount());
    forEachInst(fn_, [&](Value value) {
      if (isCall(fn_.op(value))) addPoint(value);
    });
    // A function that kept asc's frame addresses it from the stack pointer.
    if (plan_.roots.empty() || std::ranges::contains(runtime_.unliftedFunctions, fn_.index())) {
      return std::move(plan_);
    }
    FramePlan pushing = favorsSize(context_.goal) ? plan_ : FramePlan();
    markColdBlocks(fn_, context_.program);
    placeFrame();
    if (plan_.home) fillFrame();
    const bool pushes = favorsSize(context_.goal) && estimateBytes(pushing) <= estimateBytes(plan_);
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
    if (isGcPoint(context_.program, fn_, call)) {
      for (const Value root : fn_.roots(call)) {
        if (isFrameMark(fn_, root)) {
          inputSlots += markedSlots(fn_, root);
        } else {
          add(root);
        }
      }
      const bool isDeep = fn_.op(call) != Op::Call || mayRecurse_[fn_.instr(call).a] != 0;
      if (isDeep) point.slotLimit = std::max(inputSlots, point.rootCount);
    } else if (fn_.isCallTo(call, runtime_.abort)) {
      // The message and the file name.
      for (const Value text : fn_.operands(call).first(2)) {
        if (!fn_.isConstant(text)) add(text);
      }
    }
    fn_.setRoots(call, {});
    if (point.rootCount != 0 || point.slotLimit != kNone) plan_.points.push_back(point);
  }

  void placeFrame() {
    const Dominators& dominators = context_.dominators();
    for (GcPoint& point : plan_.points) {
      const Block block = fn_.blockOf(point.call);
      point.usesFrame = point.rootCount != 0 && !fn_.isCold(block);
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
    assignSlots(fn_, plan_, limit);
    if (plan_.slotCount == 0) {
      plan_.home = Block();
      plan_.region.clear();
      return;
    }
    findStores(fn_, plan_, runtime_);
  }

  u32 estimateBytes(const FramePlan& plan) const {
    u32 bytes = plan.home ? 2 * kHelperCallBytes : 0;
    for (const GcPoint& point : plan.points) {
      u32 pushed = 0;
      for (const Root& root : plan.rootsOf(point)) {
        if (root.action == Root::Action::Store) bytes += kSlotStoreBytes;
        if (root.action == Root::Action::Push) ++pushed;
      }
      if (pushed != 0) bytes += kHelperCallBytes + 2 + (pushed * 5 / 2);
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
