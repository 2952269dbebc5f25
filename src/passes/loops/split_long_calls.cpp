// Lets a function that the host calls once reach the engine's optimized code while it runs.
//
// V8 starts every function in baseline code and replaces that only for later calls. So the main
// loop of an entry point, and all that follows it, move to a function that calls itself anew
// whenever the count of its iterations reaches a power of two:
//
//   run(n): setup;  loop { body };  rest    =>   run(n): setup;  return resume(state)
//                                                resume(state):
//                                                  loop { body;  if (isPowerOfTwo(++count))
//                                                                  return resume(state) };  rest
//
// The same instructions run in the same order. The count is an i64 in a global, where it takes no
// register, so an instance makes fewer than 64 such calls in its life. A tail call would no longer
// release the entry point's frame, so a function with one is left alone. Linear.

#include <algorithm>
#include <bit>

#include "analysis/frequencies.h"
#include "passes/branches.h"
#include "passes/loops/passes.h"
#include "passes/loops/shape.h"
#include "ssa/emitter.h"
#include "ssa/ssa.h"
#include "ssa/users.h"

namespace whittle {
namespace {

// What an iteration must run, in bytes, for the count to cost little beside it.
constexpr float kMinBytesPerIteration = 160;
// What the first call of the new function runs. A short loop thus ends without a second.
constexpr float kBytesBeforeFirstResume = 32768;
constexpr size_t kMaxResumedValues = 32;
// The blocks that are also reached around the loop stay in both functions.
constexpr u32 kMaxRepeatedTailBytes = 120;

struct LongLoop {
  Block header;
  float bytesPerIteration = 0;
};

// peel-loops leaves a first iteration that can repeat itself, and that the later ones can go back
// to. It looks like an outer loop, but seldom runs twice.
bool isPeeledCopy(const Function& fn, const Loops& loops, Loop loop) {
  const std::vector<Edge> edges = backEdgesOf(fn, loops, loop);
  return edges.size() > 1 &&
         std::ranges::any_of(edges, [&](Edge edge) { return loops.loopOf(edge.block) != loop; });
}

// The first of the outermost loops that does about as much work as any.
LongLoop findMainLoop(const Function& fn, const Loops& loops) {
  const IdMap<Block, float> frequencies = estimateFrequencies(fn, loops);
  LongLoop main;
  for (u32 index = 0; index < loops.count(); ++index) {
    const Block header = loops.header(Loop(index));
    if (loops.parent(Loop(index)) || frequencies[header] == 0 ||
        isPeeledCopy(fn, loops, Loop(index)))
      continue;
    float bytes = 0;
    for (const Block block : loops.blocks(Loop(index))) {
      bytes += frequencies[block] / frequencies[header] *
               static_cast<float>(measureFootprint(fn, {&block, 1}).bytes);
    }
    if (bytes > 2 * main.bytesPerIteration) main = {header, bytes};
  }
  return main;
}

// The blocks that the header leads to, in their order, and the other values that they use.
struct Continuation {
  std::vector<Block> blocks;
  std::vector<Value> inputs;
};

Continuation continuationFrom(const Function& fn, Block header) {
  IdMap<Block, u8> isReached(fn.blockCount(), 0);
  isReached[header] = 1;
  Continuation rest;
  // The loop is an outermost one, so no back edge leads to a block that this order would miss.
  for (const Block block : fn.blocks().subspan(fn.orderOf(header))) {
    if (isReached[block] == 0) continue;
    rest.blocks.push_back(block);
    for (const Edge edge : fn.successors(block)) isReached[edge.block] = 1;
  }
  forEachValue(fn, [&](Value user) {
    for (u32 i = 0; i < fn.uses(user).size(); ++i) {
      const Value used = fn.uses(user)[i];
      if (isReached[blockOfUse(fn, {user, i})] && !fn.isConstant(used) &&
          !isReached[fn.blockOf(used)]) {
        rest.inputs.push_back(used);
      }
    }
  });
  std::ranges::sort(rest.inputs);
  rest.inputs.erase(std::ranges::unique(rest.inputs).begin(), rest.inputs.end());
  return rest;
}

bool isCheapToSplit(const Function& fn, Block header, const Continuation& rest) {
  const Dominators dominators(fn);
  std::vector<Block> repeated;
  for (const Block block : rest.blocks) {
    if (!dominators.dominates(header, block)) repeated.push_back(block);
  }
  return rest.inputs.size() + fn.params(header).size() <= kMaxResumedValues &&
         measureFootprint(fn, repeated).bytes <= kMaxRepeatedTailBytes;
}

// Ends an open block by calling `callee` and returning its result.
void continueIn(Function& fn, Block block, u32 callee, Values inputs, Values state, SourceLoc loc) {
  std::vector<Value> arguments(inputs.begin(), inputs.end());
  arguments.insert(arguments.end(), state.begin(), state.end());
  Emitter emitter(fn, block, loc);
  const Value result = emitter.emit(Instr::of(Op::Call, callee), arguments);
  emitter.leave({&result, fn.signature().results.size()});
}

u32 addIterationCount(Module& module, const LongLoop& loop) {
  const auto first = static_cast<u32>(kBytesBeforeFirstResume / loop.bytesPerIteration);
  Global& count = module.globals.emplace_back();
  count.name = "~iterations";
  count.type = Type::I64;
  count.isMutable = true;
  count.initializer = {Instr::ofWide(Op::I64Const, std::bit_ceil(first))};
  return static_cast<u32>(module.globals.size() - 1);
}

void countIterations(Function& fn, Block header, Block latch, size_t inputCount, u32 count) {
  const Values params = fn.params(Function::entry());
  const SourceLoc loc = fn.loc(fn.terminator(header));
  Emitter(fn, Function::entry(), loc).jump(header, params.subspan(inputCount));

  const std::vector<Value> state = fn.arguments(latch, 0);
  fn.removeTerminator(latch);
  const Block again = fn.addBlock(latch);
  fn.setCold(again);
  Emitter emitter(fn, latch, loc);
  const Value before = emitter.getGlobal(count);
  const Value after = emitter.emit(Op::I64Add, {before, fn.integer(Type::I64, 1)});
  emitter.setGlobal(count, after);
  const Value isPowerOfTwo = emitter.emit(Op::I64Eqz, {emitter.emit(Op::I64And, {before, after})});
  emitter.branch(isPowerOfTwo, again, header, {}, state);
  continueIn(fn, again, fn.index(), params.first(inputCount), state, loc);
}

void splitAt(Program& program, Function& fn, const LongLoop& loop, Block latch, Block preheader) {
  const Continuation rest = continuationFrom(fn, loop.header);
  std::vector<Type> types;
  for (const Value input : rest.inputs) types.push_back(fn.type(input));
  for (const Value param : fn.params(loop.header)) types.push_back(fn.type(param));
  const std::string name = program.module.functions[fn.index()].name;
  const Signature signature = fn.signature();
  const std::vector<Type> results(signature.results.begin(), signature.results.end());
  const u32 index = program.addFunction(name.empty() ? name : name + "~resume", types, results);
  program.directives[index].neverInline = true;

  Function& resumed = *program.body(index);
  Cloner copyOf(fn, resumed);
  for (size_t i = 0; i < rest.inputs.size(); ++i)
    copyOf.map(rest.inputs[i], resumed.params(Function::entry())[i]);
  copyOf.clone(rest.blocks, Function::entry());
  countIterations(resumed, copyOf[loop.header], copyOf[latch], rest.inputs.size(),
                  addIterationCount(program.module, loop));

  const std::vector<Value> state = fn.arguments(preheader, 0);
  const SourceLoc loc = fn.loc(fn.terminator(loop.header));
  fn.removeTerminator(preheader);
  continueIn(fn, preheader, index, rest.inputs, state, loc);
}

bool mayRunOnceAndLong(const Program& program, u32 index) {
  const Function* fn = liveBody(program, index);
  const Summary& summary = program.summaries[index];
  return fn != nullptr && summary.heat == kWarm && !summary.isRecursive && !fn->hasHandlers() &&
         fn->variables().empty() && fn->signature().results.size() <= 1 &&
         program.module.functions[index].effects.has(Effect::Diverges) && !makesTailCall(*fn);
}

}  // namespace

void splitLongCalls(Program& program, const CallGraph& /*graph*/) {
  // Other compilers' entry points are libraries' routines far more often than whole programs.
  if (!program.awaitsInlining) return;
  for (u32 index = 0, count = program.functionCount(); index < count; ++index) {
    if (!mayRunOnceAndLong(program, index)) continue;
    Function& fn = *program.body(index);
    Context context(program, fn);
    addPreheaders(fn, context);
    const Loops& loops = context.loops();
    const LongLoop loop = findMainLoop(fn, loops);
    if (loop.bytesPerIteration < kMinBytesPerIteration) continue;
    const Block preheader = preheaderOf(fn, loops, loops.loopOf(loop.header));
    const auto isPlain = [&](Edge edge) { return isPlainBranch(fn.op(fn.terminator(edge.block))); };
    if (!preheader || !std::ranges::all_of(fn.predecessors(loop.header), isPlain) ||
        !isCheapToSplit(fn, loop.header, continuationFrom(fn, loop.header))) {
      continue;
    }
    const Block latch = addLatch(fn, loops, loops.loopOf(loop.header));
    fn.orderBlocks();
    fn.propagateCopies();
    splitAt(program, fn, loop, latch, preheader);
  }
}

}  // namespace whittle
