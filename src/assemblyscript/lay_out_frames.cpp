// Turns root lists back into shadow-stack code; see frame_plan.h.
//
// The collector scans every slot, also of a frame that a trap left behind, so each must hold 0 or a
// live object from the moment the frame stands. Setting up therefore writes all slots, and a root
// is stored only where the input had it in a slot too: before a GC point that lists it, or on an
// edge into a slot's join. An object that stays in a slot after that stays alive by it.

#include <algorithm>
#include <atomic>

#include "assemblyscript/frame_plan.h"
#include "assemblyscript/source_names.h"
#include "assemblyscript/stack_helpers.h"
#include "assemblyscript/tracing.h"

namespace whittle {
namespace {

class FrameWriter {
 public:
  FrameWriter(Function& fn, Context& context, const StackHelpers& helpers, FramePlan plan)
      : fn_(fn),
        context_(context),
        runtime_(*context.program.runtime),
        helpers_(helpers),
        plan_(std::move(plan)),
        isSmall_(favorsSize(context.goal)) {}

  void write() {
    report();
    if (plan_.home) {
      const std::vector<Value> exits = findExits();
      const std::vector<Value> edgeEnds = findEdgeEnds();
      setUp();
      for (const SlotClear clear : plan_.clears) store(clear.position, fn_.i32(0), clear.slot);
      for (size_t index = 0; index < edgeEnds.size(); ++index) {
        store(edgeEnds[index], plan_.edgeStores[index].value, plan_.edgeStores[index].slot);
      }
      for (const Value exit : exits) pop(exit, frame_, frameBytes());
    }
    for (const GcPoint& point : plan_.points) writeRoots(point);
  }

 private:
  Value frameBytes() { return fn_.i32(plan_.slotCount * kSlotBytes); }

  void report() {
    u32 kept = static_cast<u32>(plan_.edgeStores.size());
    for (const GcPoint& point : plan_.points) {
      const auto count = std::ranges::count_if(
          plan_.rootsOf(point), [](const Root& root) { return root.action != Root::Action::None; });
      kept += static_cast<u32>(count);
      const Block block = fn_.blockOf(point.call);
      if (count == 0 || fn_.isCold(block) || !context_.program.explains) continue;
      context_.notes.explainKept(Subject::Root, fn_.loc(point.call), context_.loops().depth(block),
                                 reasonFor(point.call));
    }
    u32& removed = context_.notes.removed[static_cast<size_t>(Subject::Root)];
    removed -= std::min(removed, kept);
  }

  std::string reasonFor(Value call) const {
    if (fn_.op(call) != Op::Call) return "an indirect call may collect garbage";
    const u32 callee = fn_.instr(call).a;
    const FunctionDefinition& function = context_.module.functions[callee];
    if (function.import) return "the host may call back in during " + function.import->name;
    if (callee == runtime_.newObject) return "an allocation may collect garbage";
    return shortName(function.name) + " may collect garbage";
  }

  // The instructions before which the frame is popped. A path that only traps leaves it standing.
  std::vector<Value> findExits() {
    const Dominators& dominators = context_.dominators();
    std::vector<Value> exits;
    for (const Block block : plan_.region) {
      if (fn_.op(fn_.terminator(block)) == Op::Return) exits.push_back(fn_.terminator(block));
      const u32 count = static_cast<u32>(fn_.successors(block).size());
      for (u32 index = 0; index < count; ++index) {
        const Block target = fn_.successor(block, index);
        if (dominators.dominates(plan_.home, target)) continue;
        if (fn_.op(fn_.terminator(target)) == Op::Unreachable && fn_.isCold(target)) continue;
        exits.push_back(endOfEdge({block, index}));
      }
    }
    return exits;
  }

  // An instruction that runs exactly when the edge is taken.
  Value endOfEdge(Edge from) {
    const bool isOnly = fn_.successors(from.block).size() == 1;
    return fn_.terminator(isOnly ? from.block : fn_.splitEdge(from.block, from.index));
  }

  // For each edge store.
  std::vector<Value> findEdgeEnds() {
    std::vector<Value> ends;
    Edge last;
    for (const EdgeStore& store : plan_.edgeStores) {
      const bool isSame = store.from.block == last.block && store.from.index == last.index;
      ends.push_back(isSame ? ends.back() : endOfEdge(store.from));
      last = store.from;
    }
    return ends;
  }

  void store(Value position, Value value, u32 slot) {
    Emitter(fn_, position).store(Op::I32Store, frame_, value, slot * kSlotBytes);
  }

  void setUp() {
    const auto first = std::ranges::find_if(plan_.points, &GcPoint::usesFrame);
    const bool startsAtPoint = fn_.blockOf(first->call) == plan_.home;
    const Value position = startsAtPoint ? first->call : fn_.terminator(plan_.home);
    if (isSmall_) {
      frame_ = Emitter(fn_, position).call(helpers_.pushZeros, {frameBytes()});
      return;
    }
    frame_ = emitFramePush(fn_, position, frameBytes(), runtime_);
    std::vector<u8> isWritten(plan_.slotCount + 1);
    isWritten.back() = 1;
    for (const Root& root : startsAtPoint ? plan_.rootsOf(*first) : std::span<Root>()) {
      if (root.action == Root::Action::Store) isWritten[root.slot] = 1;
    }
    Emitter emitter(fn_, position);
    for (u32 slot = 0; slot < plan_.slotCount; ++slot) {
      if (isWritten[slot] != 0) continue;
      if (isWritten[slot + 1] != 0) {
        emitter.store(Op::I32Store, frame_, fn_.i32(0), slot * kSlotBytes);
      } else {
        emitter.store(Op::I64Store, frame_, fn_.zero(Type::I64), slot++ * kSlotBytes);
      }
    }
  }

  void pop(Value position, Value address, Value bytes) {
    Emitter emitter(fn_, position);
    if (address && !isSmall_) {
      emitter.setGlobal(runtime_.stackPointer, emitter.emit(Op::I32Add, {address, bytes}));
    } else {
      emitter.call(runtime_.popFrame, {bytes});
    }
  }

  void writeRoots(const GcPoint& point) {
    std::vector<Value> pushed;
    for (const Root& root : plan_.rootsOf(point)) {
      if (root.action == Root::Action::Push) pushed.push_back(root.value);
      if (root.action == Root::Action::Store) store(point.call, root.value, root.slot);
    }
    if (pushed.empty()) return;
    const Value next = afterResults(fn_, point.call);
    const Value bytes = fn_.i32(static_cast<u32>(pushed.size()) * kSlotBytes);
    Value address;
    if (isSmall_ || fn_.isCold(fn_.blockOf(point.call))) {
      helpers_.emitPush(Emitter(fn_, point.call), pushed);
    } else {
      address = emitValuePush(fn_, point.call, pushed, runtime_);
    }
    if (fn_.op(next) != Op::Unreachable) pop(next, address, bytes);
  }

  Function& fn_;
  Context& context_;
  const Runtime& runtime_;
  const StackHelpers& helpers_;
  FramePlan plan_;
  bool isSmall_;
  Value frame_;
};

}  // namespace

std::vector<u8> findPathsToRecursion(const Program& program, const CallGraph& graph) {
  std::vector<u8> mayRecurse(program.functionCount());
  for (u32 component = 0; component < graph.components.keyCount(); ++component) {
    for (const u32 function : graph.components[component]) {
      if (!program.module.functions[function].effects.has(Effect::Collects)) continue;
      const Function* fn = program.body(function);
      bool may = fn == nullptr || function == program.runtime->returningAbort ||
                 program.summaries[function].isRecursive;
      for (const u32 callee : graph.callees[function]) may |= mayRecurse[callee] != 0;
      if (!may) {
        for (const Value value : fn->calls()) {
          may |= fn->op(value) != Op::Call && isGcPoint(program, *fn, value);
        }
      }
      mayRecurse[function] = may ? 1 : 0;
    }
  }
  return mayRecurse;
}

void layOutFrames(Program& program, const CallGraph& graph) {
  if (!program.runtime || !program.runtime->hasLiftedFrames) return;
  trimRoots(program, graph);
  const std::vector<u8> mayRecurse = findPathsToRecursion(program, graph);
  const u32 count = program.functionCount();
  const StackHelpers helpers(program);
  std::atomic<bool> hasFrames = false;
  program.workers.forEach(count, [&](u32 function) {
    Function* fn = liveBody(program, function);
    if (fn == nullptr) return;
    Context context(program, *fn);
    FramePlan plan = planFrame(*fn, context, mayRecurse);
    if (!plan.roots.empty()) hasFrames = true;
    FrameWriter(*fn, context, helpers, std::move(plan)).write();
  });
  guardHostEntries(program, hasFrames);
  program.runtime->hasLiftedFrames = false;
}

}  // namespace whittle
