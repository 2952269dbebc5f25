// Replaces each function's shadow-stack frame with root lists on its GC points:
//
//   sp -= 8; stack_check(); zero the frame        a = call f()
//   sp[0] = a = call f()                    =>    b = call g(a) roots a
//   sp[4] = b = call g(a)                         call h() roots a, b
//   call h(); sp += 8
//
// A call lists whatever the slots hold there, whether or not the code uses it again, because raw
// pointers into an object live by its owner's slot. If any function uses the stack pointer in
// another way, the module keeps all its frames.
//
// Linear in the code and in the root lists, which have a budget.

#include <algorithm>

#include "assemblyscript/host_returns.h"
#include "assemblyscript/roots.h"
#include "assemblyscript/tracing.h"
#include "ssa/emitter.h"
#include "ssa/ssa.h"
#include "ssa/users.h"

namespace whittle {
namespace {

// Slots times GC points. A function past it keeps the frame that asc gave it.
constexpr u64 kMaxRootEntries = 300'000;

// An instruction that sets up, fills or pops the frame, or a GC point while the frame stands.
struct FrameEvent {
  enum class Kind : u8 { Upkeep, Store, GcPoint };
  Kind kind;
  Value inst;
  u32 slot = 0;  // Counted from the top.
};

struct FrameShape {
  bool isUnderstood = true;
  u32 slotCount = 0, gcPointCount = 0, storeCount = 0;
  std::vector<FrameEvent> events;  // In the order of the blocks.
};

// Follows the stack pointer and the addresses made from it, as bytes below its value on entry.
class FrameReader {
 public:
  FrameReader(const Function& fn, const Program& program)
      : fn_(fn),
        program_(program),
        runtime_(*program.runtime),
        depths_(fn.valueCount(), kNone),
        entryDepths_(fn.blockCount(), kNone) {}

  FrameShape read() {
    entryDepths_[Function::entry()] = 0;
    for (const Block block : fn_.blocks()) {
      depth_ = entryDepths_[block];
      for (const Value value : fn_.insts(block)) shape_.isUnderstood &= readInst(value);
      for (const Edge edge : fn_.successors(block)) shape_.isUnderstood &= readEdge(edge);
    }
    return std::move(shape_);
  }

 private:
  bool isAddress(Value value) const { return depths_[value] != kNone; }
  bool record(FrameEvent::Kind kind, Value value, u32 slot = 0) {
    shape_.events.push_back({kind, value, slot});
    return true;
  }

  bool readEdge(Edge edge) {
    u32& depth = entryDepths_[edge.block];
    if (depth == kNone) depth = depth_;
    return depth == depth_ && std::ranges::none_of(fn_.params(edge.block), [&](Value param) {
             return isAddress(fn_.operand(param, edge.index));
           });
  }

  bool readInst(Value value) {
    const Instr& instr = fn_.instr(value);
    if (instr.op == Op::GlobalGet && instr.a == runtime_.stackPointer) {
      depths_[value] = depth_;
      return record(FrameEvent::Kind::Upkeep, value);
    }
    if (instr.op == Op::GlobalSet && instr.a == runtime_.stackPointer) return readMove(value);
    if (fn_.isCallTo(value, runtime_.stackCheck)) return record(FrameEvent::Kind::Upkeep, value);

    const Values operands = fn_.operands(value);
    const auto addresses =
        std::ranges::count_if(operands, [&](Value used) { return isAddress(used); });
    if (addresses != 0) return addresses == 1 && isAddress(operands[0]) && readAddressUse(value);
    if (depth_ != 0 && isCall(instr.op) && isGcPoint(program_, fn_, value)) {
      ++shape_.gcPointCount;
      record(FrameEvent::Kind::GcPoint, value);
    }
    return instr.op != Op::Return || depth_ == 0;
  }

  // One push, in the entry block, and pops of the whole frame.
  bool readMove(Value set) {
    const u32 depth = depths_[fn_.operand(set, 0)];
    if (depth != 0) {
      if (shape_.slotCount != 0 || fn_.blockOf(set) != Function::entry()) return false;
      if (depth % kSlotBytes != 0 || depth > runtime_.heapBase) return false;
      shape_.slotCount = depth / kSlotBytes;
    }
    depth_ = depth;
    return record(FrameEvent::Kind::Upkeep, set);
  }

  bool readAddressUse(Value value) {
    const Instr& instr = fn_.instr(value);
    const Values operands = fn_.operands(value);
    if (operands.size() < 2) return false;
    const u32 address = depths_[operands[0]];
    const std::optional<u64> second = fn_.asInteger(operands[1]);
    switch (instr.op) {
      case Op::I32Add:
      case Op::I32Sub: {
        const u32 bytes = static_cast<u32>(second.value_or(0));
        depths_[value] = instr.op == Op::I32Add ? address - bytes : address + bytes;
        return second && isAddress(value) && record(FrameEvent::Kind::Upkeep, value);
      }
      case Op::I32Store:
        if (second == 0U && shape_.storeCount == 0) return readZeroing(value, address - instr.a, 4);
        return readStore(value, address - instr.a);
      case Op::I64Store: return second == 0U && readZeroing(value, address - instr.a, 8);
      case Op::MemoryFill:
        return second == 0U &&
               readZeroing(value, address, fn_.asInteger(operands[2]).value_or(kNone));
      default: return false;
    }
  }

  bool isInFrame(u32 address, u64 bytes) const {
    return address <= depth_ && bytes <= address && address % kSlotBytes == 0;
  }
  bool readStore(Value store, u32 address) {
    ++shape_.storeCount;
    return isInFrame(address, kSlotBytes) &&
           record(FrameEvent::Kind::Store, store, (address / kSlotBytes) - 1);
  }
  bool readZeroing(Value value, u32 address, u64 bytes) {
    return shape_.storeCount == 0 && isInFrame(address, bytes) &&
           record(FrameEvent::Kind::Upkeep, value);
  }

  const Function& fn_;
  const Program& program_;
  const Runtime& runtime_;
  IdMap<Value, u32> depths_;
  IdMap<Block, u32> entryDepths_;
  u32 depth_ = 0;
  FrameShape shape_;
};

// Makes each slot a variable, which the GC points read.
void listRoots(Function& fn, const FrameShape& shape) {
  const u32 firstVariable = static_cast<u32>(fn.variables().size());
  for (u32 slot = 0; slot < shape.slotCount; ++slot) fn.addVariable(Type::I32);
  // What each slot is known to hold in the current block, and then the mark.
  std::vector<Value> roots(shape.slotCount + 1, frameMark(fn, shape.slotCount));
  std::vector<Block> knownIn(shape.slotCount);
  for (const FrameEvent& event : shape.events) {
    Emitter emitter(fn, event.inst);
    const Block block = fn.blockOf(event.inst);
    if (event.kind == FrameEvent::Kind::Store) {
      roots[event.slot] = fn.operand(event.inst, 1);
      knownIn[event.slot] = block;
      emitter.setVariable(firstVariable + event.slot, roots[event.slot]);
    } else if (event.kind == FrameEvent::Kind::GcPoint) {
      for (u32 slot = 0; slot < shape.slotCount; ++slot) {
        if (knownIn[slot] != block) roots[slot] = emitter.getVariable(firstVariable + slot);
        knownIn[slot] = block;
      }
      fn.setRoots(event.inst, roots);
    }
  }
}

bool isOverBudget(const FrameShape& shape) {
  return u64{shape.slotCount} * shape.gcPointCount > kMaxRootEntries;
}

void liftFrame(Function& fn, const FrameShape& shape, const Program& program) {
  const bool hasOnlySlots = fn.variables().empty();
  if (shape.gcPointCount != 0) listRoots(fn, shape);
  for (const FrameEvent& event : shape.events) {
    if (event.kind != FrameEvent::Kind::GcPoint) fn.remove(event.inst);
  }
  Context context(program, fn);
  const u32 firstJoin = fn.valueCount();
  if (shape.gcPointCount != 0) promoteVariables(fn, context);
  for (u32 index = firstJoin; hasOnlySlots && index < fn.valueCount(); ++index) {
    if (fn.op(Value(index)) == Op::Param) markSlotJoin(fn, Value(index));
  }
  context.notes.countRemoved(Subject::Root, shape.storeCount);
}

bool isStackPointerExported(const Module& module, const Runtime& runtime) {
  return std::ranges::any_of(module.exports, [&](const Export& exported) {
    return exported.kind == ExternalKind::Global && exported.index == runtime.stackPointer;
  });
}

// Returns false if the module must keep its frames.
bool tryLiftFrames(Program& program) {
  Runtime* runtime = program.runtime.get();
  if (isStackPointerExported(program.module, *runtime)) return false;

  const u32 count = program.functionCount();
  std::vector<FrameShape> shapes(count);
  program.workers.forEach(count, [&](u32 function) {
    const Function* fn = program.body(function);
    if (fn == nullptr || function == runtime->visitStack || function == runtime->stackCheck) return;
    shapes[function] = FrameReader(*fn, program).read();
  });
  for (u32 function = 0; function < count; ++function) {
    if (shapes[function].isUnderstood) continue;
    program.warnings.push_back(
        program.module.functions[function].name +
        " uses __stack_pointer itself, so the shadow stack was left as it is.");
    return false;
  }

  for (u32 function = 0; function < count; ++function) {
    if (!isOverBudget(shapes[function])) continue;
    shapes[function].events.clear();
    runtime->unliftedFunctions.push_back(function);
    program.directives[function].neverInline = true;
    program.notes[function].overBudget("too many slots and calls to lift its frame");
  }
  program.workers.forEach(count, [&](u32 function) {
    if (!shapes[function].events.empty())
      liftFrame(*program.body(function), shapes[function], program);
  });
  return true;
}

}  // namespace

void liftFrames(Program& program, const CallGraph& graph) {
  Runtime* runtime = runtimeOf(program, RuntimeKind::Incremental);
  if (runtime == nullptr || runtime->stackOverflow != kNone) return;
  runtime->hasLiftedFrames = tryLiftFrames(program);
  if (runtime->hasLiftedFrames) prepareForSuspension(program);
  addStackFunctions(program);
  holdRenewedObjects(program, graph);
}

}  // namespace whittle
