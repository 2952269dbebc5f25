// What inlining adds to the size of a module.

#pragma once

#include "ssa/program.h"

namespace whittle {

// A function's size, type index, count of locals and `end`.
inline constexpr u32 kFunctionOverheadBytes = 4;

// With its arguments.
inline u32 bytesOfCall(const Function& fn, Value call) {
  return 2 + 2 * static_cast<u32>(fn.operands(call).size());
}

// Of a copy, which needs no `return` at its end.
inline u32 bytesInlined(const Footprint& footprint) { return footprint.bytes - 1; }

inline bool mayInline(const Program& program, u32 callee) {
  return !program.directives[callee].isPinned && !program.directives[callee].neverInline;
}

}  // namespace whittle
