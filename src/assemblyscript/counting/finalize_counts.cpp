// post-assemblyscript-finalize: removes the counting that other passes have laid bare.
//
//   retain(static), release(static)        =>  static, nothing
//   release(retain(x))                     =>  nothing, if x has a count; else the pair frees it
//   release(retain(allocate(size, id)))    =>  nothing
//
// An allocation also goes when it is only used as plain numbers at fixed offsets, which then live
// in values. Its size and id are still computed, and a size that the allocator refuses still
// aborts. Linear.

#include <algorithm>

#include "assemblyscript/counting/call_facts.h"
#include "ssa/emitter.h"
#include "ssa/ssa.h"
#include "ssa/users.h"

namespace whittle {
namespace {

// How many fields of one object may become values.
constexpr size_t kMaxUnboxedFields = 16;

// Takes back the explanation of a call that post-assemblyscript kept.
void removeExplainedCall(Function& fn, Value call, const CountedRuntime& runtime, Notes& notes) {
  const Subject subject = runtime.isRetain(fn, call) ? Subject::Retain : Subject::Release;
  const auto remark = std::ranges::find_if(notes.remarks, [&](const Remark& each) {
    return each.subject == subject && each.loc == fn.loc(call) && each.reason == kFirstCountReason;
  });
  if (remark != notes.remarks.end()) notes.remarks.erase(remark);
  removeCountCall(fn, call, runtime, notes);
}

void removeAdjacentPairs(Function& fn, const CountedRuntime& runtime, const CallFacts& facts,
                         Notes& notes) {
  const Origins origins = facts.originsOf(fn);
  forEachInst(fn, [&](Value release) {
    if (!runtime.isRelease(fn, release)) return;
    const Value retain = fn.operand(release, 0);
    if (!runtime.isRetain(fn, retain) || fn.previous(release) != retain) return;
    if (facts.mayBeUncounted(fn, origins[fn.operand(retain, 0)])) return;
    removeCountCall(fn, release, runtime, notes);
    removeCountCall(fn, retain, runtime, notes);
  });
}

// An allocation that only its own function sees, and that holds no reference.
class LocalObject {
 public:
  LocalObject(Function& fn, const CountedRuntime& runtime, Value allocation)
      : fn_(fn), runtime_(runtime), allocation_(allocation) {}

  bool findUses(const Users& users, const Origins& origins) {
    std::vector<Value> aliases{allocation_};
    while (!aliases.empty()) {
      const Value alias = aliases.back();
      aliases.pop_back();
      for (const Use use : users[alias]) {
        const bool isRetain = runtime_.isRetain(fn_, use.user);
        if (isRetain || runtime_.isRelease(fn_, use.user)) {
          counts_.push_back(use.user);
          if (isRetain) aliases.push_back(use.user);
        } else if (use.index != 0 || !addAccess(use.user, origins)) {
          return false;
        }
      }
    }
    return !counts_.empty();
  }

  void remove(Notes& notes) {
    Emitter atStart(fn_, allocation_);
    for (FieldSlot& field : fields_) {
      field.variable = fn_.addVariable(field.type);
      // A new object's bytes are unspecified. This keeps the variable from living around a loop.
      atStart.setVariable(field.variable, fn_.zero(field.type));
    }
    for (const auto& [access, field] : accesses_) {
      Emitter emit(fn_, access);
      if (isValueStore(fn_, access)) {
        emit.setVariable(fields_[field].variable, fn_.operand(access, 1));
        fn_.remove(access);
      } else {
        fn_.replace(access, emit.getVariable(fields_[field].variable));
      }
    }
    for (const Value call : counts_) removeExplainedCall(fn_, call, runtime_, notes);
    removeAllocation();
    notes.countRemoved(Subject::Allocation);
  }

 private:
  struct FieldSlot {
    u64 offset;
    u32 bytes;
    Type type;
    u32 variable = kNone;
  };

  // The type of a load or store of a whole number, else Void.
  static Type accessedType(Op op) {
    if (op == Op::I32Load || op == Op::I32Store) return Type::I32;
    if (op == Op::I64Load || op == Op::I64Store) return Type::I64;
    if (op == Op::F32Load || op == Op::F32Store) return Type::F32;
    if (op == Op::F64Load || op == Op::F64Store) return Type::F64;
    return Type::Void;
  }

  bool addAccess(Value access, const Origins& origins) {
    const Type type = accessedType(fn_.op(access));
    if (type == Type::Void || fn_.instr(access).memory != 0) return false;
    // Freeing the object would release a reference in it.
    if (type.isInteger() && isValueStore(fn_, access) &&
        origins[fn_.operand(access, 1)].mayBeReference()) {
      return false;
    }
    const FieldSlot slot{fn_.instr(access).wide(), infoOf(fn_.op(access)).accessBytes, type};
    const auto size = fn_.asInteger(fn_.operand(allocation_, 0));
    if (!size || slot.offset + slot.bytes > *size) return false;

    const auto overlapping = std::ranges::find_if(fields_, [&](const FieldSlot& field) {
      return field.offset < slot.offset + slot.bytes && slot.offset < field.offset + field.bytes;
    });
    accesses_.emplace_back(access, overlapping - fields_.begin());
    if (overlapping != fields_.end()) {
      return overlapping->offset == slot.offset && overlapping->type == type;
    }
    fields_.push_back(slot);
    return fields_.size() <= kMaxUnboxedFields;
  }

  // The allocator is still asked for a size so large that it may abort.
  void removeAllocation() {
    const Value size = fn_.operand(allocation_, 0);
    if (fn_.asInteger(size).value_or(kNone) <= kLargestSafeAllocation) {
      return fn_.remove(allocation_);
    }
    const SourceLoc loc = fn_.loc(allocation_);
    const Block head = fn_.blockOf(allocation_);
    const Block rest = fn_.splitBlock(fn_.next(allocation_));
    const Block huge = fn_.addBlock(head);
    fn_.setCold(huge);
    fn_.append(huge, allocation_);
    Emitter inHuge(fn_, huge, loc), inHead(fn_, head, loc);
    inHuge.call(runtime_.release, {inHuge.call(runtime_.retain, {allocation_})});
    inHuge.jump(rest);
    inHead.branch(inHead.emit(Op::I32GtU, {size, fn_.i32(kLargestSafeAllocation)}), huge, rest);
  }

  Function& fn_;
  const CountedRuntime& runtime_;
  Value allocation_;
  std::vector<Value> counts_;
  std::vector<FieldSlot> fields_;
  std::vector<std::pair<Value, size_t>> accesses_;  // With the index of the field.
};

void removeLocalObjects(Function& fn, const CountedRuntime& runtime, const CallFacts& facts,
                        Context& context) {
  std::vector<LocalObject> objects;
  const Users users(fn);
  const Origins origins = facts.originsOf(fn);
  forEachInst(fn, [&](Value inst) {
    if (!runtime.isAllocation(fn, inst)) return;
    LocalObject object(fn, runtime, inst);
    if (object.findUses(users, origins)) objects.push_back(std::move(object));
  });
  if (objects.empty()) return;
  // From the last, so that splitting a block never moves an instruction twice.
  for (; !objects.empty(); objects.pop_back()) objects.back().remove(context.notes);
  fn.orderBlocks();
  promoteVariables(fn, context);
}

}  // namespace

void removeCountCall(Function& fn, Value call, const CountedRuntime& runtime, Notes& notes) {
  if (runtime.isRetain(fn, call)) {
    notes.countRemoved(Subject::Retain);
    fn.replace(call, fn.operand(call, 0));
  } else {
    notes.countRemoved(Subject::Release);
    fn.remove(call);
  }
}

void removeStaticCounts(Function& fn, const CountedRuntime& runtime, Notes& notes) {
  forEachInst(fn, [&](Value call) {
    if (!runtime.isCount(fn, call)) return;
    if (runtime.isStatic(fn, fn.operand(call, 0))) removeCountCall(fn, call, runtime, notes);
  });
}

void finalizeCounts(Program& program, const CallGraph& graph) {
  const CountedRuntime* runtime = countedRuntimeOf(program);
  if (!runtime) return;
  const CallFacts facts(program, graph, *runtime);
  forEachLiveBody(program, [&](Function& fn) {
    Context context(program, fn);
    removeStaticCounts(fn, *runtime, context.notes);
    removeAdjacentPairs(fn, *runtime, facts, context.notes);
    removeLocalObjects(fn, *runtime, facts, context);
  });
}

}  // namespace whittle
