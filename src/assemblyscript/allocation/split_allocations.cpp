// Takes the collector off the path of an allocation that finds room in the current region:
//
//   p = __new(24, id) roots(a, b)   =>   p = tryNew(24, id); if (!p) p = __new(24, id) roots(a, b)
//
// The second call is cold, so its roots are stored only when it runs, and a function with no other
// GC point needs no frame. A failed tryNew changes nothing. Linear.

#include "assemblyscript/allocation/allocation.h"
#include "assemblyscript/allocation/facts.h"
#include "ssa/emitter.h"

namespace whittle {
namespace {

void splitAllocation(Function& fn, Value call, u32 tryNew) {
  const Value size = fn.operand(call, 0);
  const Value id = fn.operand(call, 1);
  const std::vector<Value> roots(fn.roots(call).begin(), fn.roots(call).end());
  const Block block = fn.blockOf(call);
  const Block rest = fn.splitBlock(call);
  const Block retry = fn.addBlock(block);
  fn.setCold(retry);
  const Value object = fn.addParam(rest, Type::I32);

  Emitter hot(fn, block, fn.loc(call));
  const Value attempt = hot.call(tryNew, {size, id});
  hot.branch(attempt, rest, retry, {&attempt, 1});
  Emitter cold(fn, retry, fn.loc(call));
  const Value retried = cold.call(fn.instr(call).a, {size, id});
  fn.setRoots(retried, roots);
  cold.jump(rest, {&retried, 1});
  fn.replace(call, object);
}

}  // namespace

void splitAllocations(Function& fn, Context& context) {
  const Runtime* runtime = context.program.runtime.get();
  if (runtime == nullptr || !runtime->allocation || runtime->allocation->tryNew == kNone) return;
  if (fn.hasHandlers()) return;
  std::vector<Value> calls;
  for (const Value value : fn.calls()) {
    if (!fn.isCallTo(value, runtime->newObject) || fn.isCold(fn.blockOf(value))) continue;
    const auto size = fn.asInteger(fn.operand(value, 0));
    if (size && *size <= kMaxRegionObjectBytes) calls.push_back(value);
  }
  // Backwards, so that splitting a block moves each instruction once.
  for (auto call = calls.rbegin(); call != calls.rend(); ++call) {
    splitAllocation(fn, *call, runtime->allocation->tryNew);
  }
}

}  // namespace whittle
