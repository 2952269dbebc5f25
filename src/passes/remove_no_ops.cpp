// Replaces an operation that returns an operand, or undoes the one before it, with that value:
//
//   x + 0    x * 1    x << 32    (load8_u p) & 255    wrap (extend x)    select x, x, c
//
// These are the rules of src/rules/rules.def that make nothing new. Linear.

#include "passes/passes.h"
#include "passes/rewriter.h"
#include "ssa/users.h"

namespace whittle {

void removeNoOps(Function& fn, Context& /*context*/) {
  Rewriter rewriter(fn, Rewriter::OnlyNoOps());
  forEachInst(fn, [&](Value value) { rewriter.rewrite(value); });
}

}  // namespace whittle
