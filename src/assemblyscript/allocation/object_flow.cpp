#include "assemblyscript/allocation/object_flow.h"

namespace whittle {
namespace {

// Keeps sums of offsets far from overflow; no field lies this far away.
constexpr i32 kMaxObjectOffset = 1 << 16;

bool isNearObject(i64 offset) { return offset > -kMaxObjectOffset && offset < kMaxObjectOffset; }

bool isPlainLoad(Op op) { return infoOf(op).operation == Operation::Load; }
bool isPlainStore(Op op) { return infoOf(op).operation == Operation::Store; }

// Follows `address + constant` and `address - constant`.
Touch classifySum(const Function& fn, Use use, i32& offset) {
  const bool subtracts = fn.op(use.user) == Op::I32Sub;
  const auto other = fn.asInteger(fn.operand(use.user, 1 - use.index));
  if (!other || (subtracts && use.index != 0)) return Touch::Escape;
  const i64 step = static_cast<i32>(*other);
  const i64 sum = subtracts ? offset - step : offset + step;
  if (!isNearObject(sum)) return Touch::Escape;
  offset = static_cast<i32>(sum);
  return Touch::Offset;
}

// Whether a memory.fill or memory.copy writes bytes that can be had field by field, with no trap.
bool writesKnownBytes(const Function& fn, Value bulk, const Runtime& runtime) {
  const auto source = fn.asInteger(fn.operand(bulk, 1));
  const auto bytes = fn.asInteger(fn.operand(bulk, 2));
  if (!source || !bytes || *bytes > kMaxReplacedBytes || fn.instr(bulk).memory != 0) return false;
  if (fn.op(bulk) == Op::MemoryFill) return *source == 0;
  return fn.instr(bulk).a == 0 && *source + *bytes <= runtime.dataEnd;
}

}  // namespace

bool isSmallAllocation(const Function& fn, Value value, const Runtime& runtime) {
  if (!fn.isCallTo(value, runtime.newObject)) return false;
  const auto size = fn.asInteger(fn.operand(value, 0));
  return size && *size <= kMaxReplacedBytes && fn.isConstant(fn.operand(value, 1));
}

const EscapeSummary* escapeSummaryOf(const Function& fn, Value call, const Context& context) {
  if (fn.op(call) != Op::Call) return nullptr;
  const u32 callee = fn.instr(call).a;
  const std::vector<EscapeSummary>& summaries = context.program.runtime->allocation->summaries;
  const bool isKnown = callee < summaries.size() && context.finishedBody(callee) != nullptr;
  return isKnown ? &summaries[callee] : nullptr;
}

u32 touchedBytes(const Function& fn, const ObjectUse& use) {
  const u32 bytes = infoOf(fn.op(use.user)).accessBytes;
  return bytes != 0 ? bytes : fn.instr(fn.operand(use.user, 2)).a;
}

ObjectFlow::ObjectFlow(const Function& fn, const Context& context, Values origins)
    : fn_(fn),
      context_(context),
      runtime_(*context.program.runtime),
      indices_(fn.valueCount(), kNone) {
  const Users users(fn);
  for (const Value origin : origins) addName(origin);
  for (u32 name = 0; name < names_.size(); ++name) collectUses(name, users);
  spreadFates();
}

void ObjectFlow::addName(Value value) {
  if (indices_[value] != kNone) return;
  indices_[value] = static_cast<u32>(names_.size());
  names_.push_back({.value = value});
}

void ObjectFlow::collectUses(u32 name, const Users& users) {
  const Value value = names_[name].value;
  const bool isMerged = fn_.op(value) == Op::Param;
  const auto first = static_cast<u32>(uses_.size());
  const auto addUsesOf = [&](Value address, i32 base) {
    for (const Use use : users[address]) {
      i32 offset = base;
      Touch touch = classify(use, offset);
      const bool allowsSum = touch == Touch::Load || touch == Touch::Store ||
                             touch == Touch::Offset || touch == Touch::Contained;
      if (address != value && !allowsSum) touch = Touch::Escape;
      if (isMerged && (touch == Touch::Store || touch == Touch::Link)) touch = Touch::LateStore;
      uses_.push_back({touch, use.user, use.index, offset});
    }
  };

  addUsesOf(value, 0);
  for (u32 i = first; i < uses_.size(); ++i) {
    const ObjectUse use = uses_[i];
    if (use.touch == Touch::Offset) addUsesOf(use.user, use.offset);
    if (use.touch == Touch::Merge || returnsArgument(use)) addName(use.user);
  }
  names_[name].firstUse = first;
  names_[name].useCount = static_cast<u32>(uses_.size()) - first;
}

Touch ObjectFlow::classify(Use use, i32& offset) const {
  if (use.index >= fn_.operands(use.user).size()) return Touch::Root;
  switch (fn_.op(use.user)) {
    case Op::Param: return Touch::Merge;
    case Op::Return: return Touch::Return;
    case Op::I32Eqz:
    case Op::BrIf: return Touch::NullTest;
    case Op::Select: return use.index == 2 ? Touch::NullTest : Touch::Escape;
    case Op::I32Eq:
    case Op::I32Ne: return Touch::Compare;
    case Op::I32Add:
    case Op::I32Sub: return classifySum(fn_, use, offset);
    case Op::MemoryFill:
    case Op::MemoryCopy:
      return writesKnownBytes(fn_, use.user, runtime_) ? Touch::Store : Touch::Escape;
    case Op::Call: return classifyCall(use);
    default: return classifyAccess(use, offset);
  }
}

Touch ObjectFlow::classifyAccess(Use use, i32& offset) const {
  const Instr& instr = fn_.instr(use.user);
  if (!isPlainLoad(instr.op) && !isPlainStore(instr.op)) return Touch::Escape;
  if (use.index == 1) return Touch::Contained;
  const i64 sum = offset + static_cast<i64>(instr.a);
  if (instr.memory != 0 || !isNearObject(sum)) return Touch::Escape;
  offset = static_cast<i32>(sum);
  return isPlainLoad(instr.op) ? Touch::Load : Touch::Store;
}

Touch ObjectFlow::classifyCall(Use use) const {
  if (fn_.isCallTo(use.user, runtime_.link)) return use.index == 0 ? Touch::Link : Touch::Contained;
  const EscapeSummary* summary = escapeSummaryOf(fn_, use.user, context_);
  const bool contains =
      summary != nullptr && use.index < 32 && ((summary->containedParams >> use.index) & 1) != 0;
  return contains ? Touch::Argument : Touch::Escape;
}

bool ObjectFlow::returnsArgument(const ObjectUse& use) const {
  return use.touch == Touch::Argument &&
         ((escapeSummaryOf(fn_, use.user, context_)->returnedParams >> use.index) & 1) != 0;
}

u32 ObjectFlow::targetOf(const ObjectUse& use) const {
  if (use.touch == Touch::Contained) {
    // What a caller passed in outlives the function, so nothing is contained by it.
    const Value parent = fn_.operand(use.user, 0);
    const bool isPassedIn = fn_.op(parent) == Op::Param && fn_.blockOf(parent) == Function::entry();
    return isPassedIn ? kNone : indexOf(parent);
  }
  return use.touch == Touch::Merge || returnsArgument(use) ? indexOf(use.user) : kNone;
}

void ObjectFlow::spreadFates() {
  const auto absorb = [](ObjectName& name, Touches fate, Value culprit) {
    const Touches added = fate - name.fate;
    if (added.has(Touch::Escape) || (!name.culprit && added.hasAny(kNeedsAddress))) {
      name.culprit = culprit;
    }
    name.fate |= fate;
    return !added.empty();
  };
  for (ObjectUse& use : uses_) {
    if (use.touch == Touch::Contained && targetOf(use) == kNone) use.touch = Touch::Escape;
  }

  const auto count = static_cast<u32>(names_.size());
  const Grouped<u32> sources(count, [&](auto add) {
    for (u32 name = 0; name < count; ++name) {
      for (const ObjectUse& use : uses(name)) {
        if (const u32 target = targetOf(use); target != kNone) add(target, name);
      }
    }
  });
  std::vector<u32> pending;
  for (u32 name = 0; name < count; ++name) {
    for (const ObjectUse& use : uses(name)) absorb(names_[name], use.touch, use.user);
    pending.push_back(name);
  }
  // A name comes back only when it gains a kind of touch, so a bounded number of times.
  while (!pending.empty()) {
    const u32 target = pending.back();
    pending.pop_back();
    for (const u32 source : sources[target]) {
      if (absorb(names_[source], names_[target].fate, names_[target].culprit)) {
        pending.push_back(source);
      }
    }
  }
}

}  // namespace whittle
