// A check is a branch to a failure: a block that reports an error by a call, and then traps.

#pragma once

#include "ssa/function.h"
#include "wasm/sections/source_map.h"

namespace whittle {

inline bool failsCheck(const Function& fn, Block block) {
  const Value last = fn.terminator(block);
  return last && fn.op(last) == Op::Unreachable && fn.previous(last) &&
         fn.op(fn.previous(last)) == Op::Call;
}

// The call of a failure that does nothing else and passes only constants, or none.
inline Value constantFailureOf(const Function& fn, Block block) {
  if (!failsCheck(fn, block) || fn.next(fn.first(block)) != fn.terminator(block)) return {};
  for (const Value used : fn.uses(fn.first(block))) {
    if (!fn.isConstant(used)) return {};
  }
  return fn.first(block);
}

// The callee, source position and arguments of such a call, in a form that compares across
// functions.
inline std::vector<u64> describeFailure(const Function& fn, Value call) {
  std::vector<u64> words{fn.instr(call).a};
  for (const u32 word : sourcePlaceOf(fn.module(), fn.instr(call))) words.push_back(word);
  for (const Value argument : fn.operands(call)) words.push_back(fn.instr(argument).wide());
  return words;
}

}  // namespace whittle
