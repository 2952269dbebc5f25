// Replaces a short loop that has a constant trip count with a copy of its body for each iteration:
//
//   for (i = 0; i < 3; i++) f(i)     =>  f(0); f(1); f(2)
//
// The counter is then a constant, so indices become offsets, checks fold and small arrays can live
// in locals. Safe because each copy keeps every exit but the counting test, whose outcome is known.
//
// Inner loops go first, a bounded number of levels. Linear, as growth has a budget.

#include "analysis/induction.h"
#include "passes/loops/duplication.h"
#include "passes/loops/passes.h"
#include "passes/loops/shape.h"
#include "passes/passes.h"
#include "ssa/ssa.h"

namespace whittle {
namespace {

constexpr u32 kMaxUnrolledTrips = 16;
constexpr u32 kMaxUnrolledLoopBytes = 900;
constexpr u32 kMaxUnrolledFunctionBytes = 2400;
constexpr int kMaxUnrolledLevels = 3;

struct UnrollPlan {
  Block header, latch;
  TripCount trips;
};

std::vector<UnrollPlan> planUnrolling(const Function& fn, Context& context, u32& bytesLeft) {
  const Loops& loops = context.loops();
  const u32 heat = context.program.summaries[fn.index()].heat;
  std::vector<UnrollPlan> plans;
  for (u32 index = 0; index < loops.count(); ++index) {
    const Loop loop(index);
    const Block header = loops.header(loop);
    // A loop that is entered once spends too little time to repay its copies.
    const bool isEnteredOften = heat + loops.depth(header) > kHot && !fn.isCold(header);
    if (!loops.isInnermost(loop) || !isEnteredOften || !preheaderOf(fn, loops, loop)) continue;
    const auto trips = findTripCount(fn, loops, context.dominators(), loop, kMaxUnrolledTrips);
    if (!trips || !canDuplicate(fn, loops.blocks(loop))) continue;
    const Footprint body = measureFootprint(fn, loops.blocks(loop));
    const u64 growth = u64{body.bytes} * trips->backEdges;
    if (body.hotCalls > 0 || growth > std::min(kMaxUnrolledLoopBytes, bytesLeft)) continue;
    bytesLeft -= growth;
    plans.push_back({header, {}, *trips});
  }
  return plans;
}

void unroll(Function& fn, const Loops& loops, Cloner& copyOf, const UnrollPlan& plan) {
  const Loop loop = loops.loopOf(plan.header);
  const Edge exit = plan.trips.exit;
  Block entering = preheaderOf(fn, loops, loop), last = entering;
  for (u32 copy = 0; copy < plan.trips.backEdges; ++copy) {
    last = copyOf.clone(loops.blocks(loop), last);
    moveEdge(fn, {entering, 0}, copyOf[plan.header]);
    fn.keepOnlyEdge(copyOf[exit.block], 1 - exit.index);
    entering = copyOf[plan.latch];
    moveEdge(fn, {entering, 0}, plan.header);
  }
  // The original is the last iteration.
  fn.keepOnlyEdge(exit.block, exit.index);
}

void addLatchTo(Function& fn, const Loops& loops, UnrollPlan& plan) {
  plan.latch = addLatch(fn, loops, loops.loopOf(plan.header));
}

}  // namespace

void unrollLoops(Function& fn, Context& context) {
  if (context.loops().count() == 0 || fn.hasHandlers()) return;
  u32 bytesLeft = kMaxUnrolledFunctionBytes;
  for (int level = 0; level < kMaxUnrolledLevels; ++level) {
    addPreheaders(fn, context);
    std::vector<UnrollPlan> plans = planUnrolling(fn, context, bytesLeft);
    if (plans.empty()) return;
    duplicateLoops(fn, context, plans, addLatchTo, unroll);
    // The next level is judged by what is left of the copies.
    runInOrder({simplifyArithmetic, removeDeadCode, mergeBlocks}, fn, context);
  }
}

}  // namespace whittle
