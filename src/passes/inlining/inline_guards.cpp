// Copies the test that lets a function return at once to its hot callers, when the function itself
// is too large or recursive to inline:
//
//   height(t): if (!t) return 0; ...        h = height(left)   =>   h = !left ? 0 : height(left)
//
// The callee repeats the test, so the test must have no effect but a trap, which would have come
// first anyway. Linear, with a bound on the copies in each caller.

#include <algorithm>

#include "passes/inlining/costs.h"
#include "passes/inlining/passes.h"
#include "ssa/emitter.h"
#include "ssa/ssa.h"

namespace whittle {
namespace {

constexpr u32 kMaxGuardBytes = 28;
constexpr u32 kMaxGuardsPerCaller = 8;

// The entry block, and the successor of its test that leads straight to a return.
struct Guard {
  u32 successor;
  std::vector<Block> blocks;
};

bool onlyComputes(const Function& fn, Block block) {
  for (const Value value : fn.insts(block)) {
    const Effects effects = fn.effects(value) - Effect::Traps - kReadsState;
    if (!fn.isTerminator(value) && (!effects.empty() || isCall(fn.op(value)))) return false;
  }
  return true;
}

std::optional<Guard> findGuard(const Function& fn) {
  const Block entry = Function::entry();
  if (fn.op(fn.terminator(entry)) != Op::BrIf || !fn.variables().empty()) return std::nullopt;
  for (u32 successor = 0; successor < 2; ++successor) {
    std::vector<Block> blocks{entry, fn.successor(entry, successor)};
    if (fn.op(fn.terminator(blocks[1])) == Op::Br) blocks.push_back(fn.successor(blocks[1], 0));
    u32 bytes = 0;
    for (const Block block : blocks) {
      for (Value value = fn.first(block); value && bytes <= kMaxGuardBytes; value = fn.next(value))
        bytes += estimateBytes(fn, value);
    }
    if (fn.op(fn.terminator(blocks.back())) == Op::Return && bytes <= kMaxGuardBytes &&
        std::ranges::all_of(blocks, [&](Block block) { return onlyComputes(fn, block); })) {
      return Guard{successor, blocks};
    }
  }
  return std::nullopt;
}

// A function that does what the callee does: it runs the guard, and calls the callee if that fails.
void buildGuardedCall(Function& guarded, const Function& callee, const Guard& guard) {
  Cloner copyOf(callee, guarded);
  const Block entry = Function::entry(), quick = guarded.addBlock(entry);
  const Block calling = guarded.addBlock(quick);
  const auto params = listOf(guarded.params(entry));

  // Each copy forgets the one before, so what is known so far is mapped anew.
  std::vector<std::pair<Value, Value>> known;
  const auto copyInto = [&](Block target, Block original) {
    for (const auto [from, to] : known) copyOf.map(from, to);
    copyOf.cloneInPlace(original, [&](Value copy) { guarded.append(target, copy); });
    for (const Value value : callee.insts(original)) {
      if (!callee.isTerminator(value)) known.emplace_back(value, copyOf[value]);
    }
  };
  for (size_t i = 0; i < params.size(); ++i) known.emplace_back(callee.params(entry)[i], params[i]);
  copyInto(entry, entry);
  const Value branch = callee.terminator(entry);
  Emitter(guarded, entry, callee.loc(branch))
      .branch(copyOf[callee.operand(branch, 0)], guard.successor == 0 ? quick : calling,
              guard.successor == 0 ? calling : quick);

  for (size_t i = 1; i < guard.blocks.size(); ++i) {
    const Edge edge = callee.successors(guard.blocks[i - 1])[i == 1 ? guard.successor : 0];
    for (const Value param : callee.params(edge.block))
      known.emplace_back(param, copyOf[callee.operand(param, edge.index)]);
    copyInto(quick, edge.block);
  }
  std::vector<Value> results;
  for (const Value result : callee.operands(callee.terminator(guard.blocks.back())))
    results.push_back(copyOf[result]);
  Emitter(guarded, quick, 0).leave(results);

  Emitter emitter(guarded, calling, 0);
  const Value result = emitter.emit(Instr::of(Op::Call, callee.index()), params);
  emitter.leave({&result, results.size()});
  guarded.orderBlocks();
}

}  // namespace

void inlineGuards(Function& fn, Context& context) {
  const Program& program = context.program;
  if (!program.awaitsInlining && !program.summaries[fn.index()].isRecursive) return;
  std::vector<std::pair<Value, std::unique_ptr<Function>>> sites;
  for (const Value call : fn.calls()) {
    if (fn.op(call) != Op::Call || fn.isTerminator(call)) continue;
    const u32 index = fn.instr(call).a;
    const Block block = fn.blockOf(call);
    const Function* callee = index == fn.index() ? &fn : context.finishedBody(index);
    if (callee == nullptr || !mayInline(program, index) || fn.isCold(block) ||
        callee->signature().results.size() > 1 ||
        program.summaries[fn.index()].heat + context.loops().depth(block) < kHot) {
      continue;
    }
    const std::optional<Guard> guard = findGuard(*callee);
    if (!guard) continue;
    sites.emplace_back(call, std::make_unique<Function>(fn.module(), index));
    buildGuardedCall(*sites.back().second, *callee, *guard);
    if (sites.size() == kMaxGuardsPerCaller) break;
  }
  for (const auto& [call, guarded] : sites) inlineCall(fn, call, *guarded);
}

}  // namespace whittle
