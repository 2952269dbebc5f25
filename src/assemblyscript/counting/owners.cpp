#include "assemblyscript/counting/owners.h"

#include <algorithm>

#include "ssa/users.h"

namespace whittle {
namespace {

// How many values one query may look at, through joins and selects.
constexpr u32 kMaxOwnerSteps = 12;

}  // namespace

Owners::Owners(const Function& fn, const CountedRuntime& runtime)
    : fn_(fn), runtime_(runtime), objects_(fn.valueCount()), added_(fn.valueCount()) {
  for (u32 index = 0; index < objects_.size(); ++index) objects_[Value(index)] = Value(index);
  forEachInst(fn, [&](Value value) {
    if (runtime.isRetain(fn, value)) objects_[value] = objects_[fn.operand(value, 0)];
  });
}

std::optional<u32> Owners::paramsNeededBy(Value value) const {
  u32 params = 0, budget = kMaxOwnerSteps;
  if (!collectParams(value, params, budget)) return std::nullopt;
  return params;
}

bool Owners::collectParams(Value value, u32& params, u32& budget) const {
  if (budget == 0) return false;
  --budget;
  const Value object = objects_[value];
  if (added_[object] == generation_ || runtime_.isStatic(fn_, object)) return true;
  if (fn_.op(object) == Op::Select) {
    return collectParams(fn_.operand(object, 0), params, budget) &&
           collectParams(fn_.operand(object, 1), params, budget);
  }
  if (fn_.op(object) != Op::Param) return false;

  if (!fn_.isJoin(object)) {
    const Values all = fn_.params(Function::entry());
    const auto index = static_cast<u32>(std::ranges::find(all, object) - all.begin());
    if (index >= Origin::kMaxParams) return false;
    params |= 1U << index;
    return true;
  }
  const u32 order = fn_.orderOf(fn_.blockOf(object));
  return std::ranges::all_of(fn_.operands(object), [&](Value argument) {
    if (objects_[argument] == object) return true;
    // A value from inside the loop has since been computed anew, and its hold is on another object.
    const Block home = fn_.blockOf(objects_[argument]);
    return (!home || fn_.orderOf(home) < order) && collectParams(argument, params, budget);
  });
}

}  // namespace whittle
