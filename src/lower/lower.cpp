#include "lower/lower.h"

#include "lower/edges.h"
#include "lower/stages.h"
#include "ssa/users.h"

namespace whittle {

void reserveBlockTypes(const Function& fn, Module& module) {
  if (!fn.hasHandlers()) return;
  // A copy, because adding a type moves the others.
  const auto reserve = [&](const std::vector<Type>& results) {
    if (results.size() > 1) module.functionType({}, results);
  };
  for (const Block block : fn.blocks()) {
    if (fn.isPad(block) && !isLegacyPad(fn, block)) {
      for (const Edge edge : fn.successors(block)) reserve(incomingTypes(fn, edge.block));
    }
  }
  for (const Value inst : fn.calls()) {
    const std::span<const Type> results = calleeSignature(module, fn.instr(inst)).results;
    reserve({results.begin(), results.end()});
  }
}

Code lower(Function& fn, Context& context) {
  fn.propagateCopies();
  isolateSpecialEdges(fn);
  duplicateReturns(fn);
  delayUpdates(fn);
  UseCounts uses = countUses(fn);
  BlockResults results = chooseBlockResults(fn, uses);
  uses.resize(fn.valueCount());

  const Dominators& dominators = context.dominators();
  const Loops& loops = context.loops();
  if (favorsSize(context.goal)) repeatCheapValues(fn, loops, uses);
  if (context.goal == Goal::Smallest) shareLongConstants(fn, dominators, uses);
  Plan plan = structure(fn, Layout(fn, dominators, loops, context.goal), std::move(results), uses);
  stackify(fn, loops, plan);
  Lifetimes lifetimes(fn, plan, context);
  splitLoopParams(fn, plan, lifetimes);
  joinWebs(fn, plan, lifetimes, context.notes);
  hoistCopies(fn, dominators, plan, lifetimes);
  Code code = emitCode(fn, plan, assignLocals(fn, plan, lifetimes));
  repairNonNullableLocals(code, static_cast<u32>(fn.signature().params.size()));
  return code;
}

}  // namespace whittle
