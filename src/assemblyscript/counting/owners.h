#pragma once

#include "assemblyscript/counting/origins.h"

namespace whittle {

// Answers whether one of a set of holds is on the same object as a value.
class Owners {
 public:
  Owners(const Function& fn, const CountedRuntime& runtime);

  void clear() { ++generation_; }
  void add(Value hold) { added_[objects_[hold]] = generation_; }

  // The parameters, as in Origin, that the callers must own for the value to have an owner. None if
  // that would not be enough.
  std::optional<u32> paramsNeededBy(Value value) const;

 private:
  bool collectParams(Value value, u32& params, u32& budget) const;

  const Function& fn_;
  const CountedRuntime& runtime_;
  IdMap<Value, Value> objects_;  // Each value, seen through retains.
  IdMap<Value, u32> added_;
  u32 generation_ = 1;
};

}  // namespace whittle
