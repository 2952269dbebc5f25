// Moves the slow path of a short function into a function of its own, so that the rest is worth
// inlining:
//
//   set(a, i, x):                                set(a, i, x):
//     if (i >= a.length) { check; grow; ... } =>   if (i >= a.length) set~slow(a, i)
//     store a.data + i, x                          store a.data + i, x
//
// A slow path lies behind one edge, holds all that may allocate or grow memory, and hands no
// value to the code after it. It runs as before, one frame deeper. Linear, as only short functions
// qualify.

#include <algorithm>

#include "passes/branches.h"
#include "passes/cold/passes.h"
#include "passes/loops/shape.h"
#include "ssa/emitter.h"
#include "ssa/ssa.h"
#include "ssa/users.h"

namespace whittle {
namespace {

constexpr size_t kMaxSplitBlocks = 32;
constexpr u32 kMaxFastPathBytes = 90;
// A shorter path costs about as much as the call that would replace it.
constexpr u32 kMinSlowPathBytes = 28;
constexpr size_t kMaxSlowPathInputs = 6;

constexpr Effects kSlowEffects = Effect::Allocates | Effect::Collects;

struct SlowPath {
  std::vector<Block> blocks;  // The first dominates the others.
  std::vector<Edge> exits;
  std::vector<Value> inputs;
  std::vector<Value> roots;  // Of its calls, as far as they exist outside it.
};

// The block closest to the entry that is behind a branch and dominates every slow call.
Block findSlowStart(const Function& fn, const Dominators& dominators) {
  Block start;
  forEachInst(fn, [&](Value value) {
    const Block block = fn.blockOf(value);
    if (fn.successors(block).empty() && fn.op(fn.terminator(block)) == Op::Unreachable) return;
    if (fn.op(value) == Op::MemoryGrow || fn.effects(value).hasAny(kSlowEffects))
      start = start ? dominators.common(start, block) : block;
  });
  while (start && fn.predecessors(start).size() > 1) start = dominators.parent(start);
  if (!start || start == Function::entry()) return {};
  // Climb past checks, whose other arm only fails.
  while (dominators.parent(start) != Function::entry() && fn.predecessors(start).size() == 1 &&
         fn.successors(dominators.parent(start)).size() == 2) {
    const Edge edge = fn.predecessors(start)[0];
    if (fn.op(fn.terminator(fn.successor(edge.block, 1 - edge.index))) != Op::Unreachable) break;
    start = edge.block;
  }
  if (fn.predecessors(start).size() != 1 || !fn.params(start).empty()) return {};
  return fn.op(fn.terminator(fn.predecessors(start)[0].block)) == Op::BrIf ? start : Block();
}

void addOnce(std::vector<Value>& values, Value value) {
  if (!std::ranges::contains(values, value)) values.push_back(value);
}

SlowPath describeSlowPath(const Function& fn, const Dominators& dominators, Block start) {
  SlowPath path;
  const auto isInput = [&](Value value) {
    return !fn.isConstant(value) && !dominators.dominates(start, fn.blockOf(value));
  };
  const auto noteUses = [&](Value user) {
    for (const Value used : fn.uses(user)) {
      if (isInput(used)) addOnce(path.inputs, used);
    }
    for (const Value root : fn.roots(user)) {
      if (fn.isConstant(root) || isInput(root)) addOnce(path.roots, root);
    }
  };
  for (const Block block : fn.blocks()) {
    if (!dominators.dominates(start, block)) continue;
    path.blocks.push_back(block);
    for (const Value param : fn.params(block)) noteUses(param);
    for (const Value value : fn.insts(block)) noteUses(value);

    for (u32 i = 0; i < fn.successors(block).size(); ++i) {
      if (!dominators.dominates(start, fn.successor(block, i))) path.exits.push_back({block, i});
    }
  }
  return path;
}

bool isWorthSplitting(const Function& fn, const SlowPath& path) {
  if (path.inputs.size() > kMaxSlowPathInputs || path.exits.empty()) return false;
  for (const Edge exit : path.exits) {
    const Block target = fn.successor(exit.block, exit.index);
    if (!isPlainBranch(fn.op(fn.terminator(exit.block))) || !fn.params(target).empty() ||
        target != fn.successor(path.exits[0].block, path.exits[0].index)) {
      return false;
    }
  }
  u32 slowBytes = 0;
  for (const Block block : path.blocks) {
    const Op last = fn.op(fn.terminator(block));
    if (last == Op::Return || isTailCall(last)) return false;
    for (const Value param : fn.params(block)) slowBytes += estimateBytes(fn, param);
    for (const Value value : fn.insts(block)) slowBytes += estimateBytes(fn, value);
  }
  return slowBytes >= kMinSlowPathBytes && estimateBytes(fn) - slowBytes <= kMaxFastPathBytes;
}

u32 makeSlowFunction(Program& program, const Function& fn, const SlowPath& path) {
  std::vector<Type> params;
  for (const Value input : path.inputs) params.push_back(fn.type(input));

  const std::string name = program.module.functions[fn.index()].name;
  const u32 index = program.addFunction(name.empty() ? name : name + "~slow", params, {});
  program.directives[index].neverInline = true;
  program.directives[index].isCold = true;

  Function& slow = *program.body(index);
  Cloner copyOf(fn, slow);
  for (u32 i = 0; i < params.size(); ++i)
    copyOf.map(path.inputs[i], slow.params(Function::entry())[i]);
  copyOf.clone(path.blocks, Function::entry());
  for (const Block block : path.blocks) slow.setCold(copyOf[block], false);
  Emitter(slow, Function::entry(), 0).jump(copyOf[path.blocks[0]]);
  return index;
}

void split(Program& program, Function& fn, SlowPath& path) {
  const Edge entry = fn.predecessors(path.blocks[0])[0];
  const SourceLoc loc = fn.loc(fn.first(path.blocks[0]));
  const Block after = fn.successor(path.exits[0].block, path.exits[0].index);
  path.blocks.push_back(gatherEdges(fn, after, path.exits));
  fn.removeTerminator(path.blocks.back());
  Emitter(fn, path.blocks.back(), loc).leave();
  const u32 slow = makeSlowFunction(program, fn, path);

  const Block caller = fn.addBlock(path.blocks[0]);
  Emitter emitter(fn, caller, loc);
  const Value call = emitter.emit(Instr::of(Op::Call, slow), path.inputs);
  fn.setRoots(call, path.roots);
  emitter.jump(after);
  fn.redirectEdge(entry.block, entry.index, caller);
}

bool maySplit(const Program& program, u32 index) {
  const Function* fn = program.body(index);
  const Directives& directives = program.directives[index];
  const Summary& summary = program.summaries[index];
  return fn != nullptr && summary.isLive && summary.callCount > 0 && !summary.isRecursive &&
         !directives.isPinned && !directives.neverInline && !directives.isCold &&
         program.module.functions[index].effects.hasAny(kSlowEffects | Effect::WritesMemory) &&
         fn->blocks().size() <= kMaxSplitBlocks && !fn->hasHandlers() && fn->variables().empty();
}

}  // namespace

void splitSlowPaths(Program& program, const CallGraph& /*graph*/) {
  for (u32 index = 0, count = program.functionCount(); index < count; ++index) {
    if (!maySplit(program, index)) continue;
    Function& fn = *program.body(index);
    fn.propagateCopies();
    const Dominators dominators(fn);
    const Block start = findSlowStart(fn, dominators);
    if (!start) continue;
    SlowPath path = describeSlowPath(fn, dominators, start);
    if (isWorthSplitting(fn, path)) split(program, fn, path);
  }
}

}  // namespace whittle
