#include "ssa/call_graph.h"

namespace whittle {
namespace {

const CallEffects* knownIndirectEffects(const Program& program, const Instr& instr) {
  if (instr.op != Op::CallIndirect) return nullptr;
  const u32 type = program.module.types[instr.a].canonical;
  return type < program.indirectEffects.size() ? &program.indirectEffects[type] : nullptr;
}

}  // namespace

Effects effectsOf(const Program& program, const Function& fn, Value value) {
  const CallEffects* known = knownIndirectEffects(program, fn.instr(value));
  return known != nullptr ? known->effects : fn.effects(value);
}

Effects effectsOnReturn(const Program& program, const Function& fn, Value value) {
  if (fn.op(value) == Op::Call) return program.summaries[fn.instr(value).a].onReturn;
  const CallEffects* known = knownIndirectEffects(program, fn.instr(value));
  return known != nullptr ? known->onReturn : fn.effects(value);
}

GlobalSet globalsWrittenOnReturn(const Program& program, const Function& fn, Value value) {
  const Instr& instr = fn.instr(value);
  if (instr.op == Op::Call) return program.summaries[instr.a].writtenGlobals;
  if (const CallEffects* known = knownIndirectEffects(program, instr)) return known->writtenGlobals;
  return fn.effects(value).has(Effect::WritesGlobal) ? globalsWrittenBy(program.module, instr)
                                                     : GlobalSet();
}

}  // namespace whittle
