// Moves the retain of a returned reference into the callers, where it can meet their release:
//
//   get() { return retain(load p); }  ...  a = get()
//   get() { return load p; }          ...  a = retain(get())
//
// Every return must be reached from its retain by straight code that neither calls nor stores and
// can only leave by aborting, and every call must be known. Then no count is read between the old
// place and the new. Callees go first, so a retain can rise through several functions. Linear.

#include <algorithm>

#include "assemblyscript/counting/counting.h"
#include "ssa/emitter.h"
#include "ssa/users.h"

namespace whittle {
namespace {

// How many instructions may lie between a retain and its return.
constexpr u32 kMaxReturnDistance = 32;

// The instruction that always runs right before this one, and that goes on to it unless it aborts.
Value onlyWayInto(const Function& fn, Value inst, const CountedRuntime& runtime) {
  if (fn.previous(inst)) return fn.previous(inst);
  const Block block = fn.blockOf(inst);
  if (fn.predecessors(block).size() != 1) return {};
  const Block before = fn.predecessors(block)[0].block;
  const bool isStraight = std::ranges::all_of(fn.successors(before), [&](Edge edge) {
    return edge.block == block || runtime.isDeadEnd(fn, edge.block);
  });
  return isStraight ? fn.terminator(before) : Value();
}

bool leadsStraightTo(const Function& fn, Value retain, Value exit, const CountedRuntime& runtime) {
  Value inst = exit;
  for (u32 distance = 0; distance < kMaxReturnDistance; ++distance) {
    inst = onlyWayInto(fn, inst, runtime);
    if (inst == retain) return true;
    if (!inst || isCall(fn.op(inst)) || fn.effects(inst).hasAny(kWritesState)) return false;
  }
  return false;
}

// Empty unless all of them can move.
std::vector<Value> findReturnedRetains(const Function& fn, const CountedRuntime& runtime,
                                       const std::vector<u8>& hasMoved) {
  std::vector<Value> retains;
  if (fn.signature().results.size() != 1) return {};
  for (const Block block : fn.blocks()) {
    const Value exit = fn.terminator(block);
    if (isTailCall(fn.op(exit))) return {};
    if (fn.op(exit) != Op::Return || runtime.isStatic(fn, fn.operand(exit, 0))) continue;
    const Value retain = fn.operand(exit, 0);
    if (!runtime.isRetain(fn, retain) || !leadsStraightTo(fn, retain, exit, runtime)) return {};
    // The first count of a new object cancels with nothing, so moving it would only repeat it.
    const Value object = fn.operand(retain, 0);
    if (isCall(fn.op(object)) && !(fn.op(object) == Op::Call && hasMoved[fn.instr(object).a])) {
      return {};
    }
    retains.push_back(retain);
  }
  return retains;
}

// The call becomes the retain, so its users need no change.
void retainResults(Function& fn, const CountedRuntime& runtime, const std::vector<u8>& hasMoved) {
  forEachInst(fn, [&](Value call) {
    if (fn.op(call) != Op::Call || !hasMoved[fn.instr(call).a]) return;
    const std::vector<Value> arguments(fn.operands(call).begin(), fn.operands(call).end());
    const Value result = Emitter(fn, call).emit(fn.instr(call), arguments);
    fn.rewrite(call, Instr::of(Op::Call, runtime.retain), {&result, 1});
  });
}

}  // namespace

void moveReturnedRetains(Program& program, const CallGraph& graph, const CountedRuntime& runtime) {
  std::vector<u8> isFixed(program.functionCount()), hasMoved(program.functionCount());
  // No instruction can follow a tail call, or a call that has a handler.
  forEachBodyBottomUp(program, graph, [&](const Function& fn) {
    for (const Block block : fn.blocks()) {
      const Value exit = fn.terminator(block);
      if (isDirectCall(fn.op(exit))) isFixed[fn.instr(exit).a] = 1;
    }
  });
  forEachBodyBottomUp(program, graph, [&](Function& fn) {
    retainResults(fn, runtime, hasMoved);
    const u32 function = fn.index();
    const Summary& summary = program.summaries[function];
    if (isFixed[function] || summary.isAddressTaken || summary.isRecursive ||
        program.directives[function].isPinned) {
      return;
    }
    for (const Value retain : findReturnedRetains(fn, runtime, hasMoved)) {
      fn.replace(retain, fn.operand(retain, 0));
      hasMoved[function] = 1;
    }
  });
}

}  // namespace whittle
