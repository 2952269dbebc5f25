// An allocation can go when all of these hold:
//
// - Nothing needs its address, here or through the block parameters that it reaches.
// - The collector's view of its class is known, so that its pointer fields can stand in as roots.
// - Its accesses lie within it, and any two touch the same field or share no byte.
// - It is not written once it has a second name. A block parameter gets a copy of the fields, and
//   would miss such a write.
// - The allocations that it meets are of its class, and it is not compared with one that may be
//   itself under another name.
// - At a call that may recurse, its pointer fields fit the slots that the input had there.

#include "assemblyscript/allocation/replacement_plan.h"

#include <algorithm>
#include <bit>

#include "assemblyscript/roots.h"
#include "support/union_find.h"

namespace whittle {
namespace {

// Each costs a block parameter wherever objects meet.
constexpr u32 kMaxObjectFields = 16;
// Pairs of a store and a merge to check for one allocation.
constexpr u32 kMaxStoreMergePairs = 1024;
// Block parameters through which to follow the roots of one allocation.
constexpr size_t kMaxRootedNames = 64;

constexpr const char* kWrittenWhileShared = "is written while two variables may hold it";
constexpr const char* kIrregularAccess = "is accessed other than field by field";

bool overlaps(const ObjectField& field, i32 offset, u32 bytes) {
  return offset < field.offset + static_cast<i32>(field.bytes) &&
         field.offset < offset + static_cast<i32>(bytes);
}

void addField(ObjectShape& shape, ObjectField added) {
  for (const ObjectField& field : shape.fields) {
    if (!overlaps(field, added.offset, added.bytes)) continue;
    const bool isSame =
        field.offset == added.offset && field.bytes == added.bytes && field.type == added.type;
    if (!isSame) shape.obstacle = kIrregularAccess;
    return;
  }
  if (shape.fields.size() == kMaxObjectFields) {
    shape.obstacle = "has too many fields";
  } else {
    shape.fields.push_back(added);
  }
}

bool isBulkStore(const Function& fn, const ObjectUse& use) {
  return fn.op(use.user) == Op::MemoryFill || fn.op(use.user) == Op::MemoryCopy;
}

bool readsHeader(const ObjectUse& use, u32 bytes) {
  return use.touch == Touch::Load && bytes == 4 &&
         (use.offset == -i32{kClassIdBefore} || use.offset == -i32{kObjectSizeBefore});
}

bool mayRecurse(const Function& fn, Value call, const AllocationFacts& facts) {
  const u32 callee = fn.instr(call).a;
  return fn.op(call) != Op::Call || callee >= facts.mayRecurse.size() ||
         facts.mayRecurse[callee] != 0;
}

// The slots that the input had at a call, less those that its roots need.
u32 spareSlots(const Function& fn, Value call) {
  u32 slots = 0;
  u32 needed = 0;
  for (const Value root : fn.roots(call)) {
    if (isFrameMark(fn, root)) {
      slots += markedSlots(fn, root);
    } else if (!fn.isInteger(root, 0)) {
      ++needed;
    }
  }
  return slots - std::min(slots, needed);
}

}  // namespace

u32 ObjectShape::fieldAt(i32 offset) const {
  for (u32 i = 0; i < fields.size(); ++i) {
    if (fields[i].offset == offset) return i;
  }
  return kNone;
}

std::optional<PointerFields> pointerFieldsOf(const Function& fn, Value allocation,
                                             const Runtime& runtime) {
  // The other runtimes collect only while no function of the program is running.
  if (runtime.kind != RuntimeKind::Incremental) return 0;
  const u32 classId = fn.instr(fn.operand(allocation, 1)).a;
  const auto& layouts = runtime.allocation->layouts;
  return classId < layouts.size() ? layouts[classId] : std::nullopt;
}

std::vector<Value> findSmallAllocations(const Function& fn, const Runtime& runtime) {
  std::vector<Value> allocations;
  for (const Value value : fn.calls()) {
    if (isSmallAllocation(fn, value, runtime)) allocations.push_back(value);
  }
  return allocations;
}

ReplacementPlan::ReplacementPlan(const Function& fn, Context& context, const ObjectFlow& flow,
                                 u32 allocationCount)
    : fn_(fn),
      context_(context),
      flow_(flow),
      allocationCount_(allocationCount),
      roles_(flow.names().size(), NameRole::Kept),
      obstacles_(allocationCount) {
  for (u32 name = 0; name < allocationCount; ++name) {
    if (flow.names()[name].fate.hasAny(kNeedsAddress)) continue;
    obstacles_[name] = findObstacle(name);
    if (obstacles_[name] == nullptr && !claimSlots(name)) {
      obstacles_[name] = "holds several references during a call that may recurse";
    }
    if (obstacles_[name] == nullptr) roles_[name] = NameRole::Allocation;
  }
  spreadRoles();
  findShapes();
  for (u32 name = 0; name < allocationCount; ++name) {
    if (roles_[name] != NameRole::Allocation || shape(name).obstacle == nullptr) continue;
    obstacles_[name] = shape(name).obstacle;
    roles_[name] = NameRole::Kept;
  }
  spreadRoles();
  findMixedNames();
}

const char* ReplacementPlan::findObstacle(u32 allocation) const {
  const ObjectName& name = flow_.names()[allocation];
  const auto pointers = pointerFieldsOf(fn_, name.value, *context_.program.runtime);
  if (!pointers) return "holds a varying number of references";
  if (name.fate.has(Touch::LateStore)) return kWrittenWhileShared;

  u32 pairs = 0;
  for (const ObjectUse& merge : flow_.uses(allocation)) {
    if (merge.touch != Touch::Merge) continue;
    if (*pointers == 0 && flow_.isOnlyRooted(flow_.targetOf(merge))) continue;
    for (const ObjectUse& store : flow_.uses(allocation)) {
      if (++pairs > kMaxStoreMergePairs) return "has too many uses";
      if (store.touch == Touch::Store && !comesBeforeMerge(store.user, name.value, merge)) {
        return kWrittenWhileShared;
      }
    }
  }
  return nullptr;
}

// One root becomes one for each pointer field. Returns whether a recursion has room for those.
bool ReplacementPlan::claimSlots(u32 allocation) {
  const Runtime& runtime = *context_.program.runtime;
  const Value object = flow_.names()[allocation].value;
  const auto pointers =
      static_cast<u32>(std::popcount(pointerFieldsOf(fn_, object, runtime).value_or(0)));
  if (pointers < 2) return true;
  if (!claimedSlots_.covers(object)) claimedSlots_.assign(fn_.valueCount());
  std::vector<u32> names{allocation};
  for (size_t next = 0; next < names.size(); ++next) {
    for (const ObjectUse& use : flow_.uses(names[next])) {
      const u32 target = flow_.targetOf(use);
      if (target != kNone && !std::ranges::contains(names, target)) names.push_back(target);
      if (names.size() > kMaxRootedNames) return false;
      if (use.touch != Touch::Root || !mayRecurse(fn_, use.user, *runtime.allocation)) continue;
      claimedSlots_[use.user] += pointers - 1;
      if (claimedSlots_[use.user] > spareSlots(fn_, use.user)) return false;
    }
  }
  return true;
}

// Whether every path from the merge to the store passes the allocation, and so makes a new object.
bool ReplacementPlan::comesBeforeMerge(Value store, Value allocation,
                                       const ObjectUse& merge) const {
  const Loops& loops = context_.loops();
  const Block stored = fn_.blockOf(store);
  const Block merged = blockOfUse(fn_, {merge.user, merge.index});
  if (loops.loopOf(stored) != loops.loopOf(fn_.blockOf(allocation))) return false;
  const Loop around = loops.loopOf(merged);
  if (!around || loops.contains(around, stored)) return fn_.orderOf(stored) <= fn_.orderOf(merged);
  return context_.dominators().dominates(stored, merged);
}

// Gives a role to exactly the block parameters that an Allocation reaches.
void ReplacementPlan::spreadRoles() {
  std::fill(roles_.begin() + allocationCount_, roles_.end(), NameRole::Kept);
  std::vector<u32> pending;
  for (u32 name = 0; name < allocationCount_; ++name) {
    if (roles_[name] == NameRole::Allocation) pending.push_back(name);
  }
  while (!pending.empty()) {
    const u32 name = pending.back();
    pending.pop_back();
    for (const ObjectUse& use : flow_.uses(name)) {
      const u32 target = flow_.targetOf(use);
      if (target == kNone || roles_[target] != NameRole::Kept) continue;
      roles_[target] = flow_.isOnlyRooted(target) ? NameRole::OnlyRooted : NameRole::Merged;
      pending.push_back(target);
    }
  }
}

void ReplacementPlan::findShapes() {
  const auto count = static_cast<u32>(roles_.size());
  std::vector<u32> shaped;
  UnionFind groups(count);
  for (u32 name = 0; name < count; ++name) {
    if (roles_[name] != NameRole::Allocation && roles_[name] != NameRole::Merged) continue;
    shaped.push_back(name);
    for (const ObjectUse& use : flow_.uses(name)) {
      const u32 target = flow_.targetOf(use);
      if (role(target) == NameRole::Merged) groups.unite(name, target);
    }
  }

  // Allocations come first, so each group has a shape by the time its parameters are reached.
  shapeOf_.assign(count, kNone);
  for (const u32 name : shaped) {
    u32& shared = shapeOf_[groups.find(name)];
    if (shared == kNone) {
      shared = static_cast<u32>(shapes_.size());
      addAllocation(shapes_.emplace_back(), flow_.names()[name].value);
    }
    shapeOf_[name] = shared;
  }
  for (const u32 name : shaped) addUses(shapes_[shapeOf_[name]], name);
  for (const u32 name : shaped) checkBulkStores(shapes_[shapeOf_[name]], name);
}

void ReplacementPlan::addAllocation(ObjectShape& shape, Value allocation) const {
  shape.size = fn_.instr(fn_.operand(allocation, 0)).a;
  shape.classId = fn_.instr(fn_.operand(allocation, 1)).a;
  const PointerFields pointers =
      pointerFieldsOf(fn_, allocation, *context_.program.runtime).value_or(0);
  for (u32 word = 0; word < kMaxReplacedBytes / 4; ++word) {
    if (((pointers >> word) & 1) != 0) addField(shape, {static_cast<i32>(4 * word), 4, Type::I32});
  }
  shape.pointerCount = static_cast<u32>(shape.fields.size());
}

void ReplacementPlan::addUses(ObjectShape& shape, u32 name) const {
  const Value value = flow_.names()[name].value;
  if (name < allocationCount_ && (!fn_.isInteger(fn_.operand(value, 0), shape.size) ||
                                  !fn_.isInteger(fn_.operand(value, 1), shape.classId))) {
    shape.obstacle = "shares a variable with an object of another class or size";
  }
  for (const ObjectUse& use : flow_.uses(name)) {
    if (shape.obstacle != nullptr) return;
    if (use.touch == Touch::Compare && name >= allocationCount_) {
      const u32 other = flow_.indexOf(fn_.operand(use.user, 1 - use.index));
      if (other != kNone && other != name && shapeOf_[other] == shapeOf_[name]) {
        shape.obstacle = "is compared with an object that may be itself";
      }
    }
    if (use.touch != Touch::Load && use.touch != Touch::Store) continue;
    const u32 bytes = touchedBytes(fn_, use);
    const bool isInside = use.offset >= 0 && static_cast<u32>(use.offset) + bytes <= shape.size;
    if (!isInside && !readsHeader(use, bytes)) {
      shape.obstacle = kIrregularAccess;
    } else if (!isBulkStore(fn_, use)) {
      const Value moved = use.touch == Touch::Load ? use.user : fn_.operand(use.user, 1);
      addField(shape, {use.offset, bytes, fn_.type(moved)});
    }
  }
}

// A fill or a copy must cover each field wholly or not at all.
void ReplacementPlan::checkBulkStores(ObjectShape& shape, u32 name) const {
  for (const ObjectUse& use : flow_.uses(name)) {
    if (use.touch != Touch::Store || !isBulkStore(fn_, use)) continue;
    const i32 end = use.offset + static_cast<i32>(touchedBytes(fn_, use));
    for (const ObjectField& field : shape.fields) {
      // An empty range overlaps a field only if it lies strictly inside it.
      if (overlaps(field, use.offset, 0) || overlaps(field, end, 0)) {
        shape.obstacle = kIrregularAccess;
      }
    }
  }
}

void ReplacementPlan::findMixedNames() {
  mayBeInMemory_.assign(roles_.size(), 0);
  std::vector<u32> pending;
  const auto mark = [&](u32 name) {
    if (role(name) != NameRole::Merged || mayBeInMemory_[name] != 0) return;
    mayBeInMemory_[name] = 1;
    pending.push_back(name);
  };
  for (u32 name = allocationCount_; name < roles_.size(); ++name) {
    for (const Value argument : fn_.operands(flow_.names()[name].value)) {
      if (role(flow_.indexOf(argument)) == NameRole::Kept) mark(name);
    }
  }
  while (!pending.empty()) {
    const u32 name = pending.back();
    pending.pop_back();
    for (const ObjectUse& use : flow_.uses(name)) mark(flow_.targetOf(use));
  }
}

}  // namespace whittle
