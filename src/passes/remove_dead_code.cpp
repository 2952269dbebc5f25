// Removes the instructions and block parameters that nothing observable depends on.
//
// An instruction that may trap, throw, write, call the host or never finish stays. So does every
// branch, and with it every loop. Linear.

#include <utility>

#include "passes/passes.h"

namespace whittle {

void removeDeadCode(Function& fn, Context& /*context*/) {
  IdMap<Value, u8> marks(fn.valueCount());
  // Going backwards meets users first, but for the arguments of back edges, which go by `late`.
  std::vector<Value> late;
  std::vector<Value> doubtful;
  constexpr u8 kPassed = 1, kNeeded = 2;
  const auto needUses = [&](Value user) {
    for (const Value used : fn.uses(user)) {
      if (std::exchange(marks[used], kNeeded) == kPassed) late.push_back(used);
    }
  };
  const auto visit = [&](Value value, bool mustStay) {
    if (mustStay || marks[value] == kNeeded) {
      marks[value] = kNeeded;
      needUses(value);
    } else {
      marks[value] = kPassed;
      doubtful.push_back(value);
    }
  };

  for (size_t i = fn.blocks().size(); i-- > 0;) {
    const Block block = fn.blocks()[i];
    visit(fn.terminator(block), true);
    for (Value value = fn.previous(fn.terminator(block)); value; value = fn.previous(value)) {
      visit(value, marks[value] == kNeeded || fn.effects(value).hasAny(kObservable));
    }
    for (const Value param : fn.params(block)) visit(param, i == 0);
  }
  while (!late.empty()) {
    const Value value = late.back();
    late.pop_back();
    needUses(value);
  }

  for (const Value value : doubtful) {
    const bool isProjection = fn.op(value) == Op::Result || fn.op(value) == Op::Caught;
    if (marks[isProjection ? fn.operand(value, 0) : value] != kNeeded) fn.remove(value);
  }
}

}  // namespace whittle
