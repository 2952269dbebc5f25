#pragma once

#include <algorithm>

#include "ssa/function.h"
#include "support/grouped.h"

namespace whittle {

struct Use {
  Value user;
  u32 index = 0;  // Into the user's uses(). For a parameter, that is the predecessor's index.
};

// A snapshot of who uses each value of an ordered function. Constants' users are left out.
class Users {
 public:
  explicit Users(const Function& fn);

  // Empty for a value newer than the snapshot.
  std::span<const Use> operator[](Value value) const {
    return value.index < uses_.keyCount() ? uses_[value.index] : std::span<const Use>();
  }

 private:
  Grouped<Use> uses_;
};

// How often each value of an ordered function is used.
IdMap<Value, u32> countUses(const Function& fn);

// Where the value must be available: for a parameter, at the end of the predecessor.
inline Block blockOfUse(const Function& fn, Use use) {
  const Block block = fn.blockOf(use.user);
  return fn.op(use.user) == Op::Param ? fn.predecessors(block)[use.index].block : block;
}

inline bool makesTailCall(const Function& fn) {
  return std::ranges::any_of(fn.calls(), [&](Value call) { return isTailCall(fn.op(call)); });
}

// Visits each instruction of an ordered function, definitions before their uses.
template <typename Visit>
void forEachInst(const Function& fn, Visit visit) {
  for (const Block block : fn.blocks()) {
    for (const Value value : fn.insts(block)) visit(value);
  }
}

// The same, with each block's parameters first.
template <typename Visit>
void forEachValue(const Function& fn, Visit visit) {
  for (const Block block : fn.blocks()) {
    for (const Value param : fn.params(block)) visit(param);
    for (const Value value : fn.insts(block)) visit(value);
  }
}

}  // namespace whittle
