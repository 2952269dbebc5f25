// Makes the collector mark depth first. It scans its list of reached objects in order, and adds
// each new one at the end, so that a large heap's objects leave the processor's cache before their
// turn.
//
// While `step` scans one object, what that reaches now goes next to it: after it if it needs
// scanning, and else before it, where it is not met again. So every gray object still lies after
// `iter`. The scans of the roots, and the last one that does not advance `iter`, add at the end as
// before.

#include "assemblyscript/allocation/facts.h"
#include "assemblyscript/allocation/routine.h"
#include "ssa/users.h"

namespace whittle {
namespace {

// The call to __visit_members that follows `iter = obj`. It is the one after which `step` returns.
Value findSingleScan(const Function& step, u32 visitMembers) {
  Value scan;
  u32 count = 0;
  forEachInst(step, [&](Value value) {
    if (!step.isCallTo(value, visitMembers)) return;
    if (step.op(step.terminator(step.blockOf(value))) != Op::Return) return;
    scan = value;
    ++count;
  });
  return count == 1 ? scan : Value();
}

// placeOf(color): the object or list before which to link a newly reached object.
u32 addPlaceRoutine(Program& program, const HeapParts& parts, u32 scanned) {
  const u32 function = addRoutine(program, "~whittle/placeOf", 1, 1);
  Routine code(program, function);
  const Word parent = code.global(scanned);
  code.when(parent == 0, [&] { code.leave(code.global(parts.toSpace)); });
  code.when(code.param(0) != kGray, [&] { code.leave(parent); });
  code.leave(code.load(parent, kNextAt) & kWithoutFlags);
  code.finish();
  return function;
}

}  // namespace

void markDepthFirst(Program& program) {
  const HeapParts& parts = program.runtime->parts;
  Function& step = *program.body(program.runtime->step);
  const Value scan = findSingleScan(step, program.runtime->visitMembers);
  if (!scan) return;
  const u32 scanned = addWordGlobal(program.module, "~whittle/scanned");
  Emitter before(step, scan);
  before.setGlobal(scanned, before.getGlobal(parts.iter));
  Emitter(step, step.next(scan)).setGlobal(scanned, step.i32(0));

  const u32 placeOf = addPlaceRoutine(program, parts, scanned);
  Function& makeGray = *program.body(parts.makeGray);
  forEachInst(makeGray, [&](Value value) {
    if (!makeGray.isCallTo(value, parts.linkTo)) return;
    const Value place = Emitter(makeGray, value).call(placeOf, {makeGray.operand(value, 2)});
    makeGray.setOperand(value, 1, place);
  });
}

}  // namespace whittle
