// Keeps the old object of a `__renew` alive until it has been copied.
//
// `__renew` allocates and then copies, and roots nothing in between. Most callers hold the object,
// but asc's `util/uri.ts` has only a raw pointer to it. asc's build goes wrong only if a collection
// ends at that allocation, and the other passes change when collections end.
//
// Linear in the calls.

#include <algorithm>

#include "assemblyscript/stack_helpers.h"

namespace whittle {
namespace {

// An object that was read from a field, such as an array's buffer, lives by that field.
bool isFieldValue(const Program& program, const Function& fn, Value value) {
  if (fn.op(value) != Op::Call) return fn.op(value) == Op::I32Load;
  const Function* getter = program.body(fn.instr(value).a);
  if (getter == nullptr) return false;
  const Value exit = getter->terminator(Function::entry());
  return getter->op(exit) == Op::Return && getter->op(getter->operand(exit, 0)) == Op::I32Load;
}

}  // namespace

void holdRenewedObjects(Program& program, const CallGraph& graph) {
  const Runtime& runtime = *program.runtime;
  for (u32 function = 0; function < graph.callees.size(); ++function) {
    if (!std::ranges::contains(graph.callees[function], runtime.renew)) continue;
    Function& fn = *program.body(function);
    for (const Value call : fn.calls()) {
      if (!fn.isCallTo(call, runtime.renew)) continue;
      const Value object = fn.operand(call, 0);
      if (isFieldValue(program, fn, object)) continue;
      if (runtime.hasLiftedFrames) {
        std::vector<Value> roots(fn.roots(call).begin(), fn.roots(call).end());
        roots.push_back(object);
        fn.setRoots(call, roots);
      } else {
        emitValuePush(fn, call, {&object, 1}, runtime);
        Emitter(fn, fn.next(call)).call(runtime.popFrame, {fn.i32(kSlotBytes)});
      }
    }
  }
}

}  // namespace whittle
