// Replaces one call with the body of its callee.
//
// Safe when the call is not inside a try, whose handlers the copy would not reach, and when the
// callee makes no tail call from what is not itself a tail call, since that would leave the caller.

#include "ssa/emitter.h"
#include "ssa/ssa.h"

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

void inheritRoots(Function& fn, Block block, Values inherited) {
  for (const Value value : fn.insts(block)) {
    if (!isCall(fn.op(value)) || !fn.effects(value).has(Effect::Collects)) continue;
    std::vector<Value> roots(inherited.begin(), inherited.end());
    for (Value& root : roots) root = fn.resolve(root);
    roots.insert(roots.end(), fn.roots(value).begin(), fn.roots(value).end());
    std::sort(roots.begin(), roots.end());
    roots.erase(std::unique(roots.begin(), roots.end()), roots.end());
    fn.setRoots(value, roots);
  }
}

// Code that a compiler made up, such as a constructor's allocation, belongs to the line that calls
// it.
void inheritLocation(Function& fn, Block block, SourceLoc loc) {
  for (const Value value : fn.insts(block)) {
    if (fn.loc(value) == 0) fn.setInstr(value, fn.instr(value).at(loc));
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

Block inlineCall(Function& fn, Value call, const Function& callee) {
  const Block head = fn.blockOf(call);
  const SourceLoc loc = fn.loc(call);
  const Values arguments = fn.operands(call);
  const Values roots = fn.roots(call);
  Block rest;
  if (fn.op(call) == Op::ReturnCall) {
    fn.removeTerminator(head);
  } else {
    rest = splitAfterCall(fn, call, callee.signature().results);
  }

  const u32 firstVariable = static_cast<u32>(fn.variables().size());
  Cloner cloner(callee, fn);
  const Values params = callee.params(Function::entry());
  for (u32 i = 0; i < params.size(); ++i) cloner.map(params[i], arguments[i]);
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
    if (loc != 0) inheritLocation(fn, block, loc);
    if (!roots.empty()) inheritRoots(fn, block, roots);
    const Value last = fn.terminator(block);
    if (!rest || fn.op(last) != Op::Return) continue;
    fn.addEdge(block, rest, fn.operands(last));
    fn.rewrite(last, Instr::of(Op::Br), {});
  }
  return rest;
}

}  // namespace whittle
