// Inlines the common case of the retains and releases that remain, when optimizing for speed:
//
//   retain(allocate(...))  =>  count = 1
//   retain(x)              =>  if (x > heapBase) count + 1 overflows ? retain(x) : ++count
//   release(x)             =>  if (x > heapBase) count > 1 ? --count : decrement(header of x)
//
// With cycles, a release must also buffer its object as a candidate, so the short way is only for
// an object that is buffered already. The runtime's assertion that the object is not freed is left
// to the long way. Linear.

#include "assemblyscript/counting/counting.h"
#include "ssa/emitter.h"
#include "ssa/users.h"

namespace whittle {
namespace {

Value emitHeader(Emitter& emit, Function& fn, Value object, const CountedRuntime& runtime) {
  return emit.emit(Op::I32Sub, {object, fn.i32(runtime.headerSize)});
}

void setFirstCount(Function& fn, Value retain, const CountedRuntime& runtime) {
  const Value object = fn.operand(retain, 0);
  Emitter emit(fn, retain);
  emit.store(Op::I32Store, emitHeader(emit, fn, object, runtime), fn.i32(1), kCountOffsetInHeader);
  fn.replace(retain, object);
}

void inlineCount(Function& fn, Value call, const CountedRuntime& runtime) {
  const bool isRetain = runtime.isRetain(fn, call);
  const Value object = fn.operand(call, 0);
  const SourceLoc loc = fn.loc(call);
  const Block head = fn.blockOf(call);
  const Block rest = fn.splitBlock(fn.next(call));
  const Block counted = fn.addBlock(head), shortWay = fn.addBlock(counted);
  const Block longWay = fn.addBlock(shortWay);
  if (isRetain) {
    fn.replace(call, object);
  } else {
    fn.remove(call);
  }

  Emitter emit(fn, head, loc);
  emit.branch(emit.emit(Op::I32GtU, {object, fn.i32(runtime.heapBase)}), counted, rest);

  emit = Emitter(fn, counted, loc);
  const Value header = emitHeader(emit, fn, object, runtime);
  const Value word = emit.load(Op::I32Load, header, kCountOffsetInHeader);
  const Value updated = emit.emit(isRetain ? Op::I32Add : Op::I32Sub, {word, fn.i32(1)});
  const u32 lastCount = (runtime.hasCycles ? kCycleCandidateFlags : 0) | 1;
  emit.branch(isRetain ? emit.emit(Op::I32And, {updated, fn.i32(kCountMask)})
                       : emit.emit(Op::I32GtU, {word, fn.i32(lastCount)}),
              shortWay, longWay);

  emit = Emitter(fn, shortWay, loc);
  emit.store(Op::I32Store, header, updated, kCountOffsetInHeader);
  emit.jump(rest);

  emit = Emitter(fn, longWay, loc);
  emit.call(isRetain ? runtime.retain : runtime.decrement, {isRetain ? object : header});
  emit.jump(rest);
  fn.setCold(longWay, isRetain);
}

}  // namespace

void inlineCounts(Function& fn, Context& context) {
  const CountedRuntime* recognised = countedRuntimeOf(context.program);
  if (!recognised || favorsSize(context.goal)) return;
  const CountedRuntime& runtime = *recognised;

  std::vector<Value> calls;
  forEachInst(fn, [&](Value call) {
    if (!runtime.isCount(fn, call)) return;
    const Block block = fn.blockOf(call);
    if (fn.isCold(block)) return;
    const Value object = fn.operand(call, 0);
    if (runtime.isRetain(fn, call) && runtime.isAllocation(fn, object) &&
        fn.previous(call) == object) {
      setFirstCount(fn, call, runtime);
    } else if (context.goal == Goal::Fastest || context.loops().depth(block) > 0) {
      calls.push_back(call);
    }
  });
  // From the last, so that each split moves only the instructions up to the next call.
  for (; !calls.empty(); calls.pop_back()) inlineCount(fn, calls.back(), runtime);
}

}  // namespace whittle
