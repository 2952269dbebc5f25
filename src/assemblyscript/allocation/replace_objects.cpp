// Scalar replacement: an object that does not escape lives in values.
//
//   p = __new(8, id); store(p, x); store(p + 4, box); call f() roots(p); load(p)
//     =>  call f() roots(box); x
//
// A block parameter that may hold such an object gains one parameter for each field. It may also
// hold null or an object in memory, so it keeps that address (0 for a replaced object), and a flag
// chooses between the field's value and a load. replacement_plan.cpp has the conditions.
//
// An object that was stored in a replaced one may go in the next round. Each round is linear.

#include <algorithm>

#include "assemblyscript/allocation/allocation.h"
#include "assemblyscript/allocation/replacement_plan.h"
#include "ssa/emitter.h"
#include "ssa/ssa.h"

namespace whittle {
namespace {

// How deeply objects may nest and still all go in one run of the pass.
constexpr u32 kMaxReplacementRounds = 3;

// The load that gives the bits of a field.
Op loadOfField(const ObjectField& field) {
  const bool isWide = field.type == Type::I64;
  if (field.bytes == 1) return isWide ? Op::I64Load8U : Op::I32Load8U;
  if (field.bytes == 2) return isWide ? Op::I64Load16U : Op::I32Load16U;
  if (field.type == Type::F32) return Op::F32Load;
  if (field.type == Type::F64) return Op::F64Load;
  if (field.bytes == 4) return isWide ? Op::I64Load32U : Op::I32Load;
  return isWide ? Op::I64Load : Op::V128Load;
}

// What a load would give, had `stored` been written to the field.
Value truncateAsLoad(Function& fn, Emitter& emitter, Value load, Value stored) {
  const Op op = fn.op(load);
  const Type type = fn.type(load);
  const bool isWide = type == Type::I64;
  const u32 bits = 8U * infoOf(op).accessBytes;
  const u32 unused = type.isInteger() ? (isWide ? 64 : 32) - bits : 0;
  if (unused == 0) return stored;
  if (infoOf(op).from.kind == LaneType::Unsigned) {
    const Value mask = fn.integer(type, (u64{1} << bits) - 1);
    return emitter.emit(isWide ? Op::I64And : Op::I32And, {stored, mask});
  }
  const Value shift = fn.integer(type, unused);
  const Value raised = emitter.emit(isWide ? Op::I64Shl : Op::I32Shl, {stored, shift});
  return emitter.emit(isWide ? Op::I64ShrS : Op::I32ShrS, {raised, shift});
}

class ObjectReplacer {
 public:
  ObjectReplacer(Function& fn, const ObjectFlow& flow, const ReplacementPlan& plan)
      : fn_(fn), flow_(flow), plan_(plan), states_(flow.names().size()) {}

  // Returns how many allocations went.
  u32 run() {
    std::vector<u32> names;
    for (u32 name = 0; name < states_.size(); ++name) {
      if (plan_.role(name) != NameRole::Kept) names.push_back(name);
      if (plan_.role(name) != NameRole::Allocation) continue;
      mostPointers_ = std::max(mostPointers_, plan_.shape(name).pointerCount);
    }
    for (const u32 name : names) declare(name);
    for (const u32 name : names) connect(name);
    for (const u32 name : names) {
      for (const ObjectUse& use : flow_.uses(name)) rewrite(name, use);
    }
    u32 removed = 0;
    for (const u32 name : names) {
      if (plan_.role(name) != NameRole::Allocation) continue;
      fn_.replace(valueOf(name), fn_.i32(0));
      ++removed;
    }
    return removed;
  }

 private:
  struct State {
    u32 first = 0;     // An Allocation's first variable, or the first of another name's params_.
    Value isReplaced;  // Whether the name now holds a replaced object.
  };

  Value valueOf(u32 name) const { return flow_.names()[name].value; }

  u32 pointerCount(u32 name) const {
    return plan_.role(name) == NameRole::OnlyRooted ? mostPointers_
                                                    : plan_.shape(name).pointerCount;
  }
  u32 fieldCount(u32 name) const {
    if (plan_.role(name) == NameRole::OnlyRooted) return mostPointers_;
    return static_cast<u32>(plan_.shape(name).fields.size());
  }

  Value readField(u32 name, u32 field, Value before) {
    const u32 index = states_[name].first + field;
    if (plan_.role(name) != NameRole::Allocation) return params_[index];
    return Emitter(fn_, before).getVariable(index);
  }

  Value isReplaced(Value value) {
    const u32 name = flow_.indexOf(value);
    return plan_.role(name) == NameRole::Kept ? fn_.i32(0) : states_[name].isReplaced;
  }

  Value addZeroParam(Block block, Type type) {
    scratch_.assign(fn_.predecessors(block).size(), fn_.zero(type));
    return fn_.addParam(block, type, scratch_);
  }

  void declare(u32 name) {
    states_[name].isReplaced = fn_.i32(1);
    if (plan_.role(name) == NameRole::Allocation) {
      declareVariables(name);
      return;
    }
    const Block block = fn_.blockOf(valueOf(name));
    const bool isMerged = plan_.role(name) == NameRole::Merged;
    states_[name].first = static_cast<u32>(params_.size());
    for (u32 field = 0; field < fieldCount(name); ++field) {
      const Type type = isMerged ? plan_.shape(name).fields[field].type : Type(Type::I32);
      params_.push_back(addZeroParam(block, type));
    }
    if (plan_.mayBeInMemory(name)) states_[name].isReplaced = addZeroParam(block, Type::I32);
  }

  // They start afresh each time the allocation runs; its roots still see the previous object.
  void declareVariables(u32 name) {
    const ObjectShape& shape = plan_.shape(name);
    Emitter emitter(fn_, valueOf(name));
    states_[name].first = static_cast<u32>(fn_.variables().size());
    for (const ObjectField& field : shape.fields) {
      const u32 header = field.offset == -i32{kClassIdBefore} ? shape.classId : shape.size;
      const Value initial =
          field.offset < 0 ? fn_.integer(field.type, header) : fn_.zero(field.type);
      emitter.setVariable(fn_.addVariable(field.type), initial);
    }
  }

  // Passes the name's fields along each edge that passes the name.
  void connect(u32 name) {
    for (const ObjectUse& use : flow_.uses(name)) {
      if (use.touch != Touch::Merge) continue;
      const u32 target = flow_.targetOf(use);
      const Value jump = fn_.terminator(blockOfUse(fn_, {use.user, use.index}));
      const bool isMerged = plan_.role(target) == NameRole::Merged;
      for (u32 field = 0; field < (isMerged ? fieldCount(name) : pointerCount(name)); ++field) {
        const Value argument = readField(name, field, jump);
        fn_.setOperand(params_[states_[target].first + field], use.index, argument);
      }
      if (plan_.mayBeInMemory(target)) {
        fn_.setOperand(states_[target].isReplaced, use.index, states_[name].isReplaced);
      }
    }
  }

  void rewrite(u32 name, const ObjectUse& use) {
    // A comparison of two followed objects comes up twice.
    if (!fn_.blockOf(use.user)) return;
    switch (use.touch) {
      case Touch::Load: return rewriteLoad(name, use);
      case Touch::Store: return rewriteStore(name, use);
      case Touch::Link: return fn_.remove(use.user);
      case Touch::Root: return rootPointers(name, use.user);
      case Touch::NullTest: return rewriteNullTest(name, use);
      case Touch::Compare: return rewriteComparison(use.user);
      default: return;
    }
  }

  void rewriteLoad(u32 name, const ObjectUse& use) {
    const Value load = use.user;
    Emitter emitter(fn_, load);
    const Value field = readField(name, plan_.shape(name).fieldAt(use.offset), load);
    Value result = truncateAsLoad(fn_, emitter, load, field);
    if (plan_.mayBeInMemory(name)) {
      const Value flag = states_[name].isReplaced;
      if (fn_.module().memories[0].limits.initial == 0) return branchAroundLoad(load, result, flag);
      // For a replaced object, the load reads the first page of memory, to no effect.
      Value address = fn_.operand(load, 0);
      if (address != valueOf(name)) address = emitter.select(Type::I32, fn_.i32(0), address, flag);
      const Value loaded = emitter.emit(fn_.instr(load), {&address, 1});
      result = emitter.select(fn_.type(load), result, loaded, flag);
    }
    fn_.replace(load, result);
  }

  // A memory that starts empty may stay so, once its allocations are gone.
  void branchAroundLoad(Value load, Value field, Value isReplaced) {
    const Block block = fn_.blockOf(load);
    const Block rest = fn_.splitBlock(load);
    const Block inMemory = fn_.addBlock(block);
    const Value result = fn_.addParam(rest, fn_.type(load));
    Emitter(fn_, block, fn_.loc(load)).branch(isReplaced, rest, inMemory, {&field, 1});
    Emitter emitter(fn_, inMemory, fn_.loc(load));
    const Value loaded = emitter.emit(fn_.instr(load), fn_.operands(load));
    emitter.jump(rest, {&loaded, 1});
    fn_.replace(load, result);
  }

  void rewriteStore(u32 name, const ObjectUse& use) {
    const Value store = use.user;
    const ObjectShape& shape = plan_.shape(name);
    const u32 bytes = touchedBytes(fn_, use);
    Emitter emitter(fn_, store);
    for (u32 i = 0; i < shape.fields.size(); ++i) {
      const ObjectField& field = shape.fields[i];
      const auto distance = static_cast<u32>(field.offset - use.offset);
      if (distance >= bytes) continue;
      Value value = fn_.operand(store, 1);
      if (fn_.op(store) == Op::MemoryFill) value = fn_.zero(field.type);
      if (fn_.op(store) == Op::MemoryCopy)
        value = emitter.load(loadOfField(field), value, distance);
      emitter.setVariable(states_[name].first + i, value);
    }
    fn_.remove(store);
  }

  void rootPointers(u32 name, Value call) {
    if (pointerCount(name) == 0) return;
    scratch_.assign(fn_.roots(call).begin(), fn_.roots(call).end());
    for (u32 field = 0; field < pointerCount(name); ++field) {
      scratch_.push_back(readField(name, field, call));
    }
    fn_.setRoots(call, scratch_);
  }

  void rewriteNullTest(u32 name, const ObjectUse& use) {
    Value isNotNull = states_[name].isReplaced;
    if (plan_.mayBeInMemory(name)) {
      isNotNull = Emitter(fn_, use.user).emit(Op::I32Or, {isNotNull, valueOf(name)});
    }
    fn_.setOperand(use.user, use.index, isNotNull);
  }

  // Two names never hold the same replaced object, so only objects in memory can be equal.
  void rewriteComparison(Value comparison) {
    const Value left = fn_.operand(comparison, 0);
    const Value right = fn_.operand(comparison, 1);
    if (left == right) return;
    Emitter emitter(fn_, comparison);
    const Value eitherReplaced = emitter.emit(Op::I32Or, {isReplaced(left), isReplaced(right)});
    const Value ifReplaced = fn_.i32(fn_.op(comparison) == Op::I32Ne ? 1 : 0);
    const Value ifInMemory = emitter.emit(fn_.op(comparison), {left, right});
    fn_.replace(comparison, emitter.select(Type::I32, ifReplaced, ifInMemory, eitherReplaced));
  }

  Function& fn_;
  const ObjectFlow& flow_;
  const ReplacementPlan& plan_;
  std::vector<State> states_;
  std::vector<Value> params_, scratch_;
  u32 mostPointers_ = 0;
};

// Returns whether another round may find more.
bool replaceOutermostObjects(Function& fn, Context& context) {
  const std::vector<Value> allocations = findSmallAllocations(fn, *context.program.runtime);
  if (allocations.empty()) return false;
  const auto count = static_cast<u32>(allocations.size());
  const ObjectFlow flow(fn, context, allocations);
  const ReplacementPlan plan(fn, context, flow, count);
  const u32 removed = ObjectReplacer(fn, flow, plan).run();
  if (removed == 0) return false;
  context.notes.countRemoved(Subject::Allocation, removed);
  fn.orderBlocks();
  promoteVariables(fn, context);
  return removed < count;
}

}  // namespace

void replaceObjects(Function& fn, Context& context) {
  if (!mayReplaceObjectsIn(fn, context.program)) return;
  for (u32 round = 0; round < kMaxReplacementRounds; ++round) {
    if (!replaceOutermostObjects(fn, context)) break;
  }
}

}  // namespace whittle
