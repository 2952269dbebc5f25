// Runs the first turn of a loop in a copy, so that the later turns can reuse what it has loaded:
//
//   loop { n = load a;  if (i >=u n) abort;  store (load a+4) + i }
//
//   =>  first: n = load a;  if (i >=u n) abort;  d = load a+4;  store d + i
//              if (the n bytes at d overlap the fields of a) goto first
//       loop { if (i >=u n) abort;  store d + i }
//
// The copy does everything in its old order, so no trap moves. Where a store might change a field,
// a test after the copy keeps the loop in the copy for as long as it might. So does a rare call,
// such as one that grows the array: a later turn that needs it starts again in the copy.
//
// Only short innermost loops are peeled, where that spares a good part of their work. Linear.

#include <algorithm>

#include "passes/loops/duplication.h"
#include "passes/loops/passes.h"
#include "passes/loops/shape.h"
#include "passes/loops/steady_state.h"
#include "ssa/emitter.h"
#include "ssa/ssa.h"

namespace whittle {
namespace {

constexpr u32 kMaxPeeledInsts = 160;
// The work of a turn is counted in instructions, and a call as this many.
constexpr u32 kPeeledCallWork = 40;
// Peeling must spare at least this share of it.
constexpr u32 kMinSparedPercent = 15;

struct PeelPlan {
  Block header;
  SteadyState state;
  Block turnEnd;
};

// None if the loop cannot be copied.
std::optional<u32> workOfTurn(const Function& fn, const Loops& loops, Loop loop) {
  if (!canDuplicate(fn, loops.blocks(loop))) return std::nullopt;
  u32 count = 0, work = 0;
  for (const Block block : loops.blocks(loop)) {
    for (const Value value : fn.insts(block)) {
      if (++count > kMaxPeeledInsts) return std::nullopt;
      if (!fn.isCold(block)) work += isCall(fn.op(value)) ? kPeeledCallWork : 1;
    }
  }
  return work;
}

std::vector<PeelPlan> planPeeling(const Function& fn, Context& context) {
  const Loops& loops = context.loops();
  const LoopWrites writes(fn, context.program, loops,
                          [&](Block block) { return isDetour(fn, context.program, block); });
  std::vector<PeelPlan> plans;
  for (u32 index = 0; index < loops.count(); ++index) {
    const Loop loop(index);
    if (!loops.isInnermost(loop) || fn.isCold(loops.header(loop))) continue;
    const std::optional<u32> work = workOfTurn(fn, loops, loop);
    if (!work || !preheaderOf(fn, loops, loop)) continue;
    SteadyState state = findSteadyState(fn, context, writes, loop);
    const size_t spared = state.invariants.size();
    if (spared > 1 && spared * 100 >= size_t{*work} * kMinSparedPercent) {
      plans.push_back({loops.header(loop), std::move(state)});
    }
  }
  return plans;
}

// Measured from the first written byte, the last kept byte must lie beyond both ranges' lengths.
Value emitAreApart(Function& fn, Emitter& emitter, const KeptBytes& kept,
                   const WrittenBytes& written) {
  const auto orZero = [&](Value base) { return base ? base : fn.i32(0); };
  const auto widen = [&](Value value) { return emitter.emit(Op::I64ExtendI32U, {value}); };
  const auto wide = [&](i64 number) { return fn.integer(Type::I64, static_cast<u64>(number)); };

  const Value gap = emitter.emit(Op::I32Sub, {orZero(kept.base), orZero(written.base)});
  const Value last = fn.i32(static_cast<u32>(kept.end - 1 - written.start));
  const Value distance = widen(emitter.emit(Op::I32Add, {gap, last}));
  const Value count = written.count ? widen(written.count) : wide(1);
  const Value bytes = emitter.emit(Op::I64Shl, {count, wide(written.scale)});
  const Value needed = emitter.emit(Op::I64Add, {bytes, wide(kept.end - kept.start - 1)});
  const Value areApart = emitter.emit(Op::I64GeU, {distance, needed});
  if (!written.signedIndex) return areApart;
  const Value isInside = emitter.emit(Op::I32GeS, {written.signedIndex, fn.i32(0)});
  return emitter.emit(Op::I32And, {areApart, isInside});
}

// None if the loop has no detours.
Value emitTookNoDetour(Function& fn, Emitter& emitter, const PeelPlan& plan) {
  if (plan.state.detours.empty()) return {};
  const u32 stayed = fn.addVariable(Type::I32);
  Emitter(fn, fn.first(plan.header)).setVariable(stayed, fn.i32(1));
  for (const SteadyState::Detour detour : plan.state.detours) {
    Emitter(fn, fn.terminator(detour.block)).setVariable(stayed, fn.i32(0));
  }
  return emitter.getVariable(stayed);
}

// Ends every turn in one block, whose first edge is taken when the loop is steady.
void addSteadyTest(Function& fn, const Loops& loops, PeelPlan& plan) {
  plan.turnEnd = addLatch(fn, loops, loops.loopOf(plan.header));
  if (plan.state.conditions.empty() && plan.state.detours.empty()) return;
  const std::vector<Value> carried = fn.arguments(plan.turnEnd, 0);
  fn.removeTerminator(plan.turnEnd);
  Emitter emitter(fn, plan.turnEnd, fn.loc(fn.terminator(plan.header)));
  Value isSteady = emitTookNoDetour(fn, emitter, plan);
  for (const auto& [kept, written] : plan.state.conditions) {
    const Value areApart = emitAreApart(fn, emitter, kept, written);
    isSteady = isSteady ? emitter.emit(Op::I32And, {isSteady, areApart}) : areApart;
  }
  emitter.branch(isSteady, plan.header, plan.header, carried, carried);
}

void peel(Function& fn, const Loops& loops, Cloner& copyOf, const PeelPlan& plan) {
  const Loop loop = loops.loopOf(plan.header);
  const Block preheader = preheaderOf(fn, loops, loop);
  copyOf.clone(loops.blocks(loop), preheader);
  moveEdge(fn, {preheader, 0}, copyOf[plan.header]);
  moveEdge(fn, {copyOf[plan.turnEnd], 0}, plan.header);
  fn.keepOnlyEdge(plan.turnEnd, 0);
  for (const auto [detour, isRuledOut] : plan.state.detours) {
    const Edge edge = fn.predecessors(detour)[0];
    if (isRuledOut) {
      fn.keepOnlyEdge(edge.block, 1 - edge.index);
    } else {
      fn.redirectEdge(edge.block, edge.index, copyOf[plan.header], fn.params(plan.header));
    }
  }
  for (const auto [value, leader] : plan.state.invariants) fn.replace(value, copyOf[leader]);
}

}  // namespace

void peelLoops(Function& fn, Context& context) {
  if (context.loops().count() == 0 || fn.hasHandlers()) return;
  addPreheaders(fn, context);
  std::vector<PeelPlan> plans = planPeeling(fn, context);
  if (!plans.empty()) duplicateLoops(fn, context, plans, addSteadyTest, peel);
}

}  // namespace whittle
