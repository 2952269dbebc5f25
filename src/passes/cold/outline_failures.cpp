// Moves a failure that several functions share into a function of its own:
//
//   abort(1248, 1536, 114, 42); unreachable   =>   fail(); unreachable
//
// The same call is made with the same constants, one frame deeper. It is done where it saves bytes,
// and last, because other passes know a failure by what it calls. Takes the time to sort them.

#include <algorithm>

#include "passes/cold/checks.h"
#include "passes/cold/passes.h"
#include "ssa/emitter.h"
#include "ssa/ssa.h"

namespace whittle {
namespace {

// Its entry in the function section, its size, its locals, the call and `end`.
constexpr u32 kOutlinedFunctionBytes = 6;

struct FailureSite {
  auto operator<=>(const FailureSite&) const = default;

  std::vector<u64> description;
  u32 function;
  Value call;
};

std::vector<FailureSite> findFailureSites(const Program& program) {
  std::vector<FailureSite> sites;
  for (u32 index = 0; index < program.functionCount(); ++index) {
    const Function* fn = program.body(index);
    if (fn == nullptr || !program.summaries[index].isLive) continue;
    for (const Block block : fn->blocks()) {
      const Value call = constantFailureOf(*fn, block);
      if (call && fn->type(call) == Type::Void && !fn->operands(call).empty()) {
        sites.push_back({describeFailure(*fn, call), index, call});
      }
    }
  }
  return sites;
}

void outlineIfSmaller(Program& program, std::span<const FailureSite> sites) {
  const Function& model = *program.body(sites[0].function);
  const Value call = sites[0].call;
  u32 argumentBytes = 0;
  for (const Value argument : model.operands(call)) argumentBytes += estimateBytes(model, argument);
  if ((sites.size() - 1) * argumentBytes <= kOutlinedFunctionBytes + sites.size()) return;

  const u32 outlined =
      program.addFunction("~fail" + std::to_string(program.functionCount()), {}, {});
  program.directives[outlined].neverInline = true;
  program.directives[outlined].isCold = true;
  Function& body = *program.body(outlined);
  std::vector<Value> arguments;
  for (const Value argument : model.operands(call)) {
    arguments.push_back(body.constant(model.instr(argument)));
  }
  Emitter emitter(body, Function::entry(), model.loc(call));
  emitter.emit(Instr::of(Op::Call, model.instr(call).a), arguments);
  emitter.leave();
  for (const FailureSite& site : sites) {
    program.body(site.function)->rewrite(site.call, Instr::of(Op::Call, outlined), {});
  }
}

}  // namespace

void outlineFailures(Program& program, const CallGraph& /*graph*/) {
  std::vector<FailureSite> sites = findFailureSites(program);
  std::ranges::sort(sites);
  for (auto first = sites.begin(); first != sites.end();) {
    const auto end = std::find_if(first, sites.end(), [&](const FailureSite& site) {
      return site.description != first->description;
    });
    outlineIfSmaller(program, {first, end});
    first = end;
  }
}

}  // namespace whittle
