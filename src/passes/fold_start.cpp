// Moves the constants that the start function first writes to globals into their initializers. asc
// initializes every global there whose value is not a literal, which hides that it never changes.
//
// Safe while nothing can have seen the old value: the write comes before any read of that global,
// call or trap, and the start function runs only at instantiation. A function could also run
// through an imported table after a segment has failed, so there must be none. Linear.

#include "passes/passes.h"

namespace whittle {

void foldStart(Program& program, const CallGraph& /*graph*/) {
  Module& module = program.module;
  Function* fn = module.start == kNone ? nullptr : program.body(module.start);
  if (fn == nullptr || module.importCountOf(ExternalKind::Table) > 0 ||
      !program.summaries[module.start].isOnlyStart) {
    return;
  }
  std::vector<u8> isAccessed(module.globals.size(), 0);
  for (const Value value : fn->insts(Function::entry())) {
    const Instr& instr = fn->instr(value);
    if (isCall(instr.op) || fn->effects(value).hasAny(Effect::Traps | Effect::Host)) return;
    if (instr.op != Op::GlobalGet && instr.op != Op::GlobalSet) continue;
    Global& global = module.globals[instr.a];
    const bool setsNumber = instr.op == Op::GlobalSet && !global.type.isReference() &&
                            fn->isConstant(fn->operand(value, 0));
    if (setsNumber && !global.import && !global.isPinned && isAccessed[instr.a] == 0) {
      global.initializer = {fn->instr(fn->operand(value, 0))};
      fn->remove(value);
    } else {
      isAccessed[instr.a] = 1;
    }
  }
}

}  // namespace whittle
