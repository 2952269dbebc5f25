// Inlines the stub runtime's `__new` where it runs often. A constant size folds its checks away,
// and leaves a bump of the heap's end and the stores of the header.
//
// This is plain inlining of the module's own functions. The callers then write the runtime's state
// themselves, so that must have been exposed to the general passes. Linear.

#include "assemblyscript/allocation/allocation.h"
#include "assemblyscript/runtime.h"
#include "ssa/ssa.h"

namespace whittle {
namespace {

// `__new` with its allocator, once split-slow-paths has taken the growth of memory out.
constexpr u32 kMaxBumpBytes = 200;
constexpr size_t kMaxBumpsPerFunction = 6;

std::vector<Value> findHotAllocations(const Program& program, const Function& fn, u32 newObject) {
  std::vector<Value> calls;
  for (const Value call : fn.calls()) {
    if (fn.isCallTo(call, newObject) && fn.isConstant(fn.operand(call, 0)) &&
        !fn.isCold(fn.blockOf(call))) {
      calls.push_back(call);
    }
  }
  if (calls.empty()) return calls;
  const Loops loops(fn);
  std::erase_if(calls, [&](Value call) {
    return program.summaries[fn.index()].heat + loops.depth(fn.blockOf(call)) < kHot;
  });
  if (calls.size() > kMaxBumpsPerFunction) calls.resize(kMaxBumpsPerFunction);
  return calls;
}

void inlineAll(Function& fn, Values calls, Function& callee) {
  callee.orderBlocks();
  callee.propagateCopies();
  for (const Value call : calls) {
    if (canInline(fn, call, callee)) inlineCall(fn, call, callee);
  }
}

}  // namespace

void inlineBumpAllocation(Program& program, const CallGraph& /*graph*/) {
  const Runtime* runtime = runtimeOf(program, RuntimeKind::Stub);
  if (runtime == nullptr) return;
  Function& newObject = *program.body(runtime->newObject);
  Function& allocator = *program.body(runtime->alloc);
  if (estimateBytes(newObject) + estimateBytes(allocator) > kMaxBumpBytes) return;

  std::vector<std::pair<Function*, std::vector<Value>>> sites;
  for (u32 index = 0; index < program.functionCount(); ++index) {
    Function* fn = liveBody(program, index);
    if (fn == nullptr) continue;
    std::vector<Value> calls = findHotAllocations(program, *fn, runtime->newObject);
    if (!calls.empty()) sites.emplace_back(fn, std::move(calls));
  }
  if (sites.empty()) return;

  auto inner = listOf(newObject.calls());
  std::erase_if(inner, [&](Value call) { return !newObject.isCallTo(call, runtime->alloc); });
  inlineAll(newObject, inner, allocator);
  for (const auto& [fn, calls] : sites) inlineAll(*fn, calls, newObject);
}

}  // namespace whittle
