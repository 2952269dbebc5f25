// Replaces one call with the body of its callee.
//
// Safe when the call is not inside a try, whose handlers the copy would not reach, and when the
// callee makes no tail call from what is not itself a tail call, since that would leave the caller.

#include "ssa/emitter.h"
#include "ssa/ssa.h"
#include "support/inlined_calls.h"

namespace whittle {
namespace {

// Splits the block after the call, and makes the call's results the parameters of the rest.
Block splitAfterCall(Function& fn, Value call, std::span<const Type> resultTypes) {
  const Block rest = fn.splitBlock(fn.next(call));
  if (resultTypes.size() == 1) {
    fn.replace(call, fn.addParam(rest, resultTypes[0]));
    return rest;
  }
  for (const Type type : resultTypes) fn.replace(fn.first(rest), fn.addParam(rest, type));
  fn.remove(call);
  return rest;
}

// Gives a copied instruction what it takes over from the call.
void inherit(Function& fn, Value copy, u32 callee, SourceLoc loc, Values inheritedRoots) {
  if (InlinedCalls* calls = fn.module().inlinedCalls) {
    fn.setInstr(copy, fn.instr(copy).at(calls->chain(fn.loc(copy), callee, loc)));
  } else if (loc != 0 && fn.loc(copy) == 0) {
    // Code that a compiler made up, such as a constructor's allocation, belongs to the calling
    // line.
    fn.setInstr(copy, fn.instr(copy).at(loc));
  }
  if (inheritedRoots.empty() || !isCall(fn.op(copy)) || !fn.effects(copy).has(Effect::Collects))
    return;
  std::vector<Value> roots(inheritedRoots.begin(), inheritedRoots.end());
  for (Value& root : roots) root = fn.resolve(root);
  roots.insert(roots.end(), fn.roots(copy).begin(), fn.roots(copy).end());
  std::sort(roots.begin(), roots.end());
  roots.erase(std::unique(roots.begin(), roots.end()), roots.end());
  fn.setRoots(copy, roots);
}

bool isStraightLine(const Function& callee) {
  return callee.op(callee.terminator(Function::entry())) == Op::Return &&
         callee.variables().empty() && callee.signature().results.size() <= 1;
}

// Most inlined callees are accessors. This leaves the caller's graph, and its analyses, as they
// are.
void inlineStraightLine(Function& fn, Value call, const Function& callee, Cloner& cloner) {
  const Values roots = fn.roots(call);
  cloner.cloneInPlace(Function::entry(), [&](Value copy) {
    fn.insertBefore(call, copy);
    inherit(fn, copy, callee.index(), fn.loc(call), roots);
  });
  const Values results = callee.operands(callee.terminator(Function::entry()));
  if (results.empty()) {
    fn.remove(call);
  } else {
    fn.replace(call, cloner[results[0]]);
  }
}

}  // namespace

bool canInline(const Function& fn, Value call, const Function& callee) {
  if (&fn == &callee) return false;
  if (fn.op(call) == Op::ReturnCall) return true;
  if (fn.isTerminator(call)) return false;
  if (!fn.module().features.has(Feature::TailCalls)) return true;
  return std::none_of(callee.blocks().begin(), callee.blocks().end(),
                      [&](Block block) { return isTailCall(callee.op(callee.terminator(block))); });
}

void inlineCall(Function& fn, Value call, const Function& callee) {
  const u32 firstVariable = static_cast<u32>(fn.variables().size());
  Cloner cloner(callee, fn);
  const Values params = callee.params(Function::entry());
  for (u32 i = 0; i < params.size(); ++i) cloner.map(params[i], fn.operand(call, i));
  if (fn.op(call) == Op::Call && isStraightLine(callee))
    return inlineStraightLine(fn, call, callee, cloner);

  const Block head = fn.blockOf(call);
  const SourceLoc loc = fn.loc(call);
  const Values roots = fn.roots(call);
  Block rest;
  if (fn.op(call) == Op::ReturnCall) {
    fn.removeTerminator(head);
  } else {
    rest = splitAfterCall(fn, call, callee.signature().results);
  }
  cloner.clone(callee.blocks(), head);

  // The call may be in a loop, and each run of the callee starts afresh.
  Emitter entering(fn, head, loc);
  for (u32 variable = firstVariable; variable < fn.variables().size(); ++variable) {
    const Type type = fn.variables()[variable];
    if (type.isDefaultable()) entering.setVariable(variable, fn.zero(type));
  }
  entering.jump(cloner[Function::entry()]);

  for (const Block original : callee.blocks()) {
    const Block block = cloner[original];
    if (fn.isCold(head)) fn.setCold(block);
    for (const Value copy : fn.insts(block)) inherit(fn, copy, callee.index(), loc, roots);
    const Value last = fn.terminator(block);
    if (!rest || fn.op(last) != Op::Return) continue;
    fn.addEdge(block, rest, fn.operands(last));
    fn.rewrite(last, Instr::of(Op::Br), {});
  }
}

}  // namespace whittle
