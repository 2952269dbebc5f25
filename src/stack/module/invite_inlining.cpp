// Adds empty functions until half of the module's functions are small, so that V8 inlines freely.
//
// V8 inlines by the call counts that it sees at run time, which no optimizer can match. It takes a
// module with few small functions to be inlined already, and cuts its budget to as little as a
// tenth
// (`BudgetScaleFactor` in its src/wasm/inlining-tree.h). Inlining every accessor would therefore
// make the calls that remain slower than in asc's output.
//
// Nothing refers to the new functions, so they change no behaviour. Each takes four bytes, which
// compress to almost nothing. Linear.

#include <algorithm>

#include "stack/passes.h"
#include "wasm/binary.h"

namespace whittle {
namespace {

constexpr u32 kSmallFunctionBytes = 50;

bool isSmallForV8(const Module& module, const FunctionDefinition& function) {
  return function.code.instrs.size() < kSmallFunctionBytes &&
         encodedSize(module, function) < kSmallFunctionBytes;
}

}  // namespace

void inviteInlining(Module& module, const ModuleContext& /*context*/) {
  if (std::ranges::none_of(module.functions, &FunctionDefinition::isCalledOften)) return;
  int missing = 0;
  for (const FunctionDefinition& function : module.functions) {
    if (!function.import) missing += isSmallForV8(module, function) ? -1 : 1;
  }
  for (; missing > 0; --missing) {
    const u32 type = module.functionType({}, {});
    FunctionDefinition& empty = module.functions.emplace_back();
    empty.type = type;
    empty.code.instrs = {Instr::of(Op::End)};
    empty.isPadding = true;
  }
}

}  // namespace whittle
