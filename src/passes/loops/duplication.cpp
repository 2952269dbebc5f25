#include "passes/loops/duplication.h"

#include <algorithm>

#include "ssa/emitter.h"
#include "ssa/users.h"

namespace whittle {

Value firstPointAfter(const Function& fn, Value value) {
  if (fn.op(value) == Op::Param) return fn.firstInsertionPoint(fn.blockOf(value));
  Value point = fn.next(value);
  while (fn.op(point) == Op::Result) point = fn.next(point);
  return point;
}

void routeThroughVariables(Function& fn, const Regions& regions) {
  std::vector<Use> escapes;
  forEachValue(fn, [&](Value user) {
    const Values uses = fn.uses(user);
    for (u32 i = 0; i < uses.size(); ++i) {
      const Block home = fn.blockOf(uses[i]);
      if (home && regions[home] != kNone && regions[home] != regions[blockOfUse(fn, {user, i})]) {
        escapes.push_back({user, i});
      }
    }
  });
  IdMap<Value, u32> variables(fn.valueCount(), kNone);
  for (const Use use : escapes) {
    const Value value = fn.operand(use.user, use.index);
    if (variables[value] == kNone) {
      variables[value] = fn.addVariable(fn.type(value));
      Emitter(fn, firstPointAfter(fn, value)).setVariable(variables[value], value);
    }
    const Value point =
        fn.op(use.user) == Op::Param ? fn.terminator(blockOfUse(fn, use)) : use.user;
    fn.setOperand(use.user, use.index, Emitter(fn, point).getVariable(variables[value]));
  }
}

void routeLoopsThroughVariables(Function& fn, const Loops& loops, std::span<const Block> headers) {
  Regions regions(fn.blockCount(), kNone);
  for (const Block header : headers) {
    for (const Block block : loops.blocks(loops.loopOf(header))) regions[block] = header.index;
  }
  routeThroughVariables(fn, regions);
}

bool canDuplicate(const Function& fn, std::span<const Block> blocks) {
  return std::ranges::all_of(
      blocks, [&](Block block) { return isPlainBranch(fn.op(fn.terminator(block))); });
}

}  // namespace whittle
