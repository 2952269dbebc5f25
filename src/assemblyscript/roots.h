// What the passes on root lists share.

#pragma once

#include "assemblyscript/runtime.h"

namespace whittle {

// Among its roots a call has a frame mark for each of the input's frames that lay between its
// function's entry and the call: one at first, and one more for each inlining. Their sum is how
// much of the shadow stack the call may have above it without making a recursion overflow sooner.
inline Value frameMark(Function& fn, u32 slotCount) {
  return fn.constant(Instr::of(Op::FrameMark, slotCount, fn.index()));
}
inline bool isFrameMark(const Function& fn, Value root) { return fn.op(root) == Op::FrameMark; }
inline u32 markedSlots(const Function& fn, Value mark) { return fn.instr(mark).a; }

// Marks a block parameter that stands for a slot of the input. Each of its arguments is null or a
// live object on its edge, which need not be so for another parameter that a call lists further on.
inline void markSlotJoin(Function& fn, Value param) {
  fn.setInstr(param, Instr::of(Op::Param, 0, 1));
}
inline bool isSlotJoin(const Function& fn, Value param) { return fn.instr(param).b != 0; }

inline bool isPermanent(const Function& fn, Value value, const Runtime& runtime) {
  return fn.op(value) == Op::I32Const && runtime.isPermanent(fn.instr(value).a);
}

// A call to `abort` after which no caller goes on, and which is therefore no GC point.
inline bool isFinalAbort(const Program& program, const Function& fn, Value call) {
  return fn.isCallTo(call, program.runtime->abort) && !isGcPoint(program, fn, call) &&
         fn.op(fn.next(call)) == Op::Unreachable;
}

inline Value afterResults(const Function& fn, Value call) {
  Value next = fn.next(call);
  while (fn.op(next) == Op::Result) next = fn.next(next);
  return next;
}

// By function: whether a call to it may go on to recurse. An indirect call or the host always may.
std::vector<u8> findPathsToRecursion(const Program& program, const CallGraph& graph);

// Adds the function that reports an overflow and the one that pops a frame. The latter also shows
// the general passes, while frames are lifted, that the stack pointer is no constant.
void addStackFunctions(Program& program);

// Follows the lifting of frames; see renewed_objects.cpp.
void holdRenewedObjects(Program& program, const CallGraph& graph);

// Follows the layout of frames; see host_entries.cpp.
void guardHostEntries(Program& program, bool hasFrames);

}  // namespace whittle
