// Decides which objects can live in values, and what their fields are.

#pragma once

#include "assemblyscript/allocation/object_flow.h"

namespace whittle {

struct ObjectField {
  i32 offset;  // Negative for the class id and the size in the header.
  u32 bytes;
  Type type;
};

// What the allocations that meet in block parameters have in common.
struct ObjectShape {
  // kNone if no field starts there.
  u32 fieldAt(i32 offset) const;

  u32 classId = 0, size = 0;
  std::vector<ObjectField> fields;
  u32 pointerCount = 0;  // The first fields are those that the collector follows.
  const char* obstacle = nullptr;
};

enum class NameRole : u8 {
  Kept,
  Allocation,  // It goes, and its fields become variables.
  Merged,      // A block parameter that may hold such an object. It gains one for each field.
  OnlyRooted,  // The same, but only ever a root, so that it needs only the pointer fields.
};

class ReplacementPlan {
 public:
  // The flow's origins must be the first `allocationCount` names, and small allocations.
  ReplacementPlan(const Function& fn, Context& context, const ObjectFlow& flow,
                  u32 allocationCount);

  NameRole role(u32 name) const { return name == kNone ? NameRole::Kept : roles_[name]; }
  // For an Allocation or a Merged name.
  const ObjectShape& shape(u32 name) const { return shapes_[shapeOf_[name]]; }
  // Whether a Merged name may also hold null, or an object that stays in memory.
  bool mayBeInMemory(u32 name) const { return mayBeInMemory_[name] != 0; }
  // Why an allocation stays although nothing needs its address; else null.
  const char* obstacle(u32 name) const { return obstacles_[name]; }

 private:
  const char* findObstacle(u32 allocation) const;
  bool claimSlots(u32 allocation);
  bool comesBeforeMerge(Value store, Value allocation, const ObjectUse& merge) const;
  void spreadRoles();
  void findShapes();
  void addAllocation(ObjectShape& shape, Value allocation) const;
  void addUses(ObjectShape& shape, u32 name) const;
  void checkBulkStores(ObjectShape& shape, u32 name) const;
  void findMixedNames();

  const Function& fn_;
  Context& context_;
  const ObjectFlow& flow_;
  u32 allocationCount_;
  std::vector<NameRole> roles_;
  std::vector<const char*> obstacles_;
  std::vector<u32> shapeOf_;
  std::vector<ObjectShape> shapes_;
  std::vector<u8> mayBeInMemory_;
  IdMap<Value, u32> claimedSlots_;  // By call.
};

// Of the class of a small allocation, if they are known.
std::optional<PointerFields> pointerFieldsOf(const Function& fn, Value allocation,
                                             const Runtime& runtime);
// The calls for which isSmallAllocation holds.
std::vector<Value> findSmallAllocations(const Function& fn, const Runtime& runtime);

}  // namespace whittle
