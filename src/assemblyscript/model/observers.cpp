// Finds the code that could notice what the passes change: a visitor with effects, which the
// collector runs, and a reader of the memory's size. Linear.

#include <atomic>
#include <utility>

#include "assemblyscript/model/steps.h"
#include "ssa/users.h"

namespace whittle {
namespace {

bool isFrameAccess(const Function& fn, Value value, const RuntimeModel& model) {
  Value address = fn.operand(value, 0);
  const bool isOffset = fn.op(address) == Op::I32Add || fn.op(address) == Op::I32Sub;
  if (isOffset) address = fn.operand(address, 0);
  return fn.op(address) == Op::GlobalGet && fn.instr(address).a == model.stackPointer;
}

// For an instruction other than a direct call.
bool isVisibleEffect(const Function& fn, Value value, const RuntimeModel& model) {
  if (fn.op(value) == Op::GlobalSet) return fn.instr(value).a != model.stackPointer;
  if (isCall(fn.op(value)) || fn.effects(value).has(Effect::WritesTable)) return true;
  return fn.effects(value).has(Effect::WritesMemory) && !isFrameAccess(fn, value, model);
}

}  // namespace

bool visitorsHaveEffects(const Program& program, const RuntimeModel& model) {
  std::vector<u8> isSeen(program.functionCount());
  std::vector<u32> pending = {model.visitMembers, model.visitGlobals};
  bool hasEffects = false;
  while (!pending.empty() && !hasEffects) {
    const u32 function = pending.back();
    pending.pop_back();
    if (function == kNone || function == model.visit || function == model.abort) continue;
    if (std::exchange(isSeen[function], 1) != 0) continue;
    const Function* fn = program.body(function);
    if (fn == nullptr) return true;
    forEachInst(*fn, [&](Value value) {
      if (fn->op(value) == Op::Call) {
        pending.push_back(fn->instr(value).a);
      } else {
        hasEffects |= isVisibleEffect(*fn, value, model);
      }
    });
  }
  return hasEffects;
}

bool watchesMemorySize(const Program& program, const RuntimeModel& model) {
  std::atomic<bool> watches = false;
  program.workers.forEach(program.functionCount(), [&](u32 function) {
    const Function* fn = program.body(function);
    const FunctionDefinition& definition = program.module.functions[function];
    if (fn == nullptr || isRuntimeName(definition)) return;
    // The start function reads it once, to set the collector's first threshold.
    u32 allowed = definition.name == "~start" && model.state != kNone ? 1 : 0;
    forEachInst(*fn, [&](Value value) {
      if (fn->op(value) == Op::MemorySize && allowed-- == 0) watches = true;
    });
  });
  return watches;
}

}  // namespace whittle
