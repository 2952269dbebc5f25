// Moves a loop's test from its top to its bottom, and puts a copy in front:
//
//   loop { if (i >= n) break;  body;  continue }   =>   if (i < n) do { body } while (i < n)
//
// An iteration then takes one branch, not two, and what starts the body is sure to run, so its
// loads can leave the loop. The copy runs exactly when the first test did, so it is always safe.
// For size, a loop is rotated only if the copy folds away.
//
// Linear, as the copied header is short.

#include <algorithm>

#include "passes/branches.h"
#include "passes/fold_constants.h"
#include "passes/loops/duplication.h"
#include "passes/loops/passes.h"
#include "passes/loops/shape.h"
#include "ssa/ssa.h"

namespace whittle {
namespace {

constexpr u32 kMaxRotatedHeaderBytes = 40;

// The successor by which a block's test ends the loop in the ordinary way, or kNone.
u32 exitOfTest(const Function& fn, const Loops& loops, Loop loop, Block block) {
  if (fn.op(fn.terminator(block)) != Op::BrIf) return kNone;
  for (u32 i = 0; i < 2; ++i) {
    const Block target = fn.successor(block, i);
    if (!loops.contains(loop, target) && !fn.isCold(target)) return i;
  }
  return kNone;
}

// Whether the header is only a test that is decided on entry.
bool firstTestFolds(Function& fn, Block header, Block preheader) {
  const Value branch = fn.terminator(header), test = fn.operand(branch, 0);
  const auto onEntry = [&](Value value) {
    const bool isParam = fn.op(value) == Op::Param && fn.blockOf(value) == header;
    return isParam ? fn.operand(value, fn.successors(preheader)[0].index) : value;
  };
  if (fn.first(header) == branch) return fn.isConstant(onEntry(test));
  if (fn.first(header) != test || fn.next(test) != branch) return false;
  std::vector<Value> operands;
  for (const Value operand : fn.operands(test)) operands.push_back(onEntry(operand));
  return static_cast<bool>(foldConstants(fn, fn.instr(test), operands));
}

bool isWorthRotating(Function& fn, const Context& context, const Loops& loops, Loop loop) {
  const Block header = loops.header(loop), preheader = preheaderOf(fn, loops, loop);
  if (!preheader || exitOfTest(fn, loops, loop, header) == kNone) return false;
  const auto testsAtBottom = [&](Edge edge) {
    return !isPlainBranch(fn.op(fn.terminator(edge.block))) ||
           exitOfTest(fn, loops, loop, edge.block) != kNone;
  };
  if (std::ranges::any_of(backEdgesOf(fn, loops, loop), testsAtBottom)) return false;
  if (firstTestFolds(fn, header, preheader)) return true;
  if (favorsSize(context.goal) || fn.isCold(header)) return false;
  if (context.program.summaries[fn.index()].heat + loops.depth(header) < kHot) return false;
  const Footprint test = measureFootprint(fn, {&header, 1});
  return test.bytes <= kMaxRotatedHeaderBytes && test.hotCalls == 0;
}

}  // namespace

void rotateLoops(Function& fn, Context& context) {
  if (context.loops().count() == 0 || fn.hasHandlers()) return;
  addPreheaders(fn, context);
  const Loops& loops = context.loops();
  std::vector<Loop> chosen;
  for (u32 index = 0; index < loops.count(); ++index) {
    if (isWorthRotating(fn, context, loops, Loop(index))) chosen.emplace_back(index);
  }
  if (chosen.empty()) return;

  Regions regions(fn.blockCount(), kNone);
  for (const Loop loop : chosen) regions[loops.header(loop)] = loop.index;
  routeThroughVariables(fn, regions);
  struct Rotation {
    Block header, preheader;
    u32 body;
  };
  std::vector<Rotation> rotations;
  for (const Loop loop : chosen) {
    const Block header = loops.header(loop);
    rotations.push_back(
        {header, preheaderOf(fn, loops, loop), 1 - exitOfTest(fn, loops, loop, header)});
  }
  Cloner copyOf(fn, fn);
  for (const auto [header, preheader, body] : rotations) {
    // The new header must not be that of an inner loop too.
    fn.splitEdge(header, body);
    const Block copy = copyOf.clone({&header, 1}, preheader);
    moveEdge(fn, {preheader, 0}, copy);
  }
  fn.orderBlocks();
  promoteVariables(fn, context);
}

}  // namespace whittle
