#include "assemblyscript/counting/counting.h"

namespace whittle {

bool CountedRuntime::isStatic(const Function& fn, Value value) const {
  const auto address = knownAddress(fn, value);
  return address && *address <= heapBase;
}

bool CountedRuntime::isAbort(const Function& fn, Value value) const {
  return fn.isCallTo(value, abort) && fn.next(value) && fn.op(fn.next(value)) == Op::Unreachable;
}

bool CountedRuntime::isDeadEnd(const Function& fn, Block block) const {
  if (fn.op(fn.terminator(block)) != Op::Unreachable) return false;
  const Value first = fn.first(block);
  return fn.isTerminator(first) || isAbort(fn, first);
}

}  // namespace whittle
