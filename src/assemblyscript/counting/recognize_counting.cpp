// Recognises the reference-counting runtime by its names, checks the shapes that the passes rely
// on, and pins its entry points so that they stay calls.
//
// An optimized module fails the checks, because `increment` is inlined in it. So does one with a
// `__finalize` or with ASC_RTRACE, whose code sees when each object is counted or freed.

#include <algorithm>
#include <string>

#include "assemblyscript/counting/counting.h"
#include "ssa/users.h"

namespace whittle {
namespace {

u32 findInRuntime(const Module& module, std::string_view name) {
  return findFunction(module, std::string("~lib/rt/").append(name));
}

bool hasI32Signature(const Program& program, u32 function, size_t params, size_t results) {
  if (function == kNone || !program.body(function)) return false;
  const Signature signature = program.module.signatureOf(function);
  const auto isI32 = [](Type type) { return type == Type::I32; };
  return signature.params.size() == params && signature.results.size() == results &&
         std::ranges::all_of(signature.params, isI32) &&
         std::ranges::all_of(signature.results, isI32);
}

// Calls on the way to a trap are failed assertions, whatever `abort` stands for.
bool callsOnly(const Function& fn, std::initializer_list<u32> allowed) {
  bool isAllowed = true;
  forEachInst(fn, [&](Value value) {
    if (!isCall(fn.op(value)) || fn.op(fn.terminator(fn.blockOf(value))) == Op::Unreachable) return;
    isAllowed &= std::ranges::any_of(allowed, [&](u32 each) { return fn.isCallTo(value, each); });
  });
  return isAllowed;
}

// Whether it stores to the word where the count is expected, and nowhere else.
bool storesOnlyCount(const Function& fn) {
  u32 stores = 0, countStores = 0;
  forEachInst(fn, [&](Value value) {
    if (isCall(fn.op(value)) || !fn.effects(value).hasAny(kWritesState)) return;
    ++stores;
    countStores += fn.op(value) == Op::I32Store && fn.instr(value).wide() == kCountOffsetInHeader &&
                   fn.operand(value, 0) == fn.params(Function::entry())[0];
  });
  return stores > 0 && stores == countStores;
}

struct CountGuard {
  bool operator==(const CountGuard&) const = default;

  u32 heapBase, headerSize;
};

// Matches `if (object > heapBase) counter(object - headerSize)`, returning `object` if anything.
std::optional<CountGuard> matchCountGuard(const Function& fn, u32 counter) {
  const Value object = fn.params(Function::entry())[0];
  const Value branch = fn.terminator(Function::entry());
  if (fn.op(branch) != Op::BrIf) return std::nullopt;
  const Value test = fn.operand(branch, 0);
  if (fn.op(test) != Op::I32GtU || fn.operand(test, 0) != object) return std::nullopt;

  Value call;
  bool doesMore = false;
  forEachInst(fn, [&](Value value) {
    if (fn.isCallTo(value, counter) && !call) {
      call = value;
    } else if (fn.op(value) == Op::Return) {
      doesMore |= !fn.operands(value).empty() && fn.operand(value, 0) != object;
    } else if (value != branch && fn.op(value) != Op::Br) {
      doesMore |= !fn.effects(value).empty();
    }
  });
  if (!call || doesMore || fn.blockOf(call) != fn.successor(Function::entry(), 0)) {
    return std::nullopt;
  }

  const Value header = fn.operand(call, 0);
  const bool isSum = fn.op(header) == Op::I32Add;
  if ((!isSum && fn.op(header) != Op::I32Sub) || fn.operand(header, 0) != object) {
    return std::nullopt;
  }
  const auto heapBase = knownAddress(fn, fn.operand(test, 1));
  const auto distance = knownAddress(fn, fn.operand(header, 1));
  if (!heapBase || !distance) return std::nullopt;
  return CountGuard{*heapBase, isSum ? -*distance : *distance};
}

bool hasPlainCounters(const Program& program, u32 increment, u32 decrement) {
  const auto find = [&](std::string_view name) { return findInRuntime(program.module, name); };
  const u32 finalize = find("pure/finalize"), freeBlock = find("tlsf/freeBlock");
  if (finalize != kNone &&
      !(program.body(finalize) && callsOnly(*program.body(finalize), {freeBlock}))) {
    return false;
  }
  if (freeBlock != kNone && !(program.body(freeBlock) &&
                              callsOnly(*program.body(freeBlock), {find("tlsf/insertBlock")}))) {
    return false;
  }
  return storesOnlyCount(*program.body(increment)) && storesOnlyCount(*program.body(decrement)) &&
         callsOnly(*program.body(increment), {}) &&
         callsOnly(*program.body(decrement), {find("__visit_members"), find("__typeinfo"),
                                              find("pure/appendRoot"), finalize, freeBlock});
}

void findAllocator(const Program& program, const CallGraph& graph, CountedRuntime& runtime) {
  const Module& module = program.module;
  // Before 0.17, `__alloc` itself takes a class id and makes the header.
  for (const char* name : {"tlsf/__alloc", "pure/__new"}) {
    const u32 function = findInRuntime(module, name);
    if (hasI32Signature(program, function, 2, 1)) runtime.allocate = function;
  }
  runtime.renew = findInRuntime(module, "pure/__renew");
  if (findInRuntime(module, "pure/__new") == kNone)
    runtime.reallocate = findInRuntime(module, "tlsf/__realloc");
  for (const char* name :
       {"pure/__new", "pure/__renew", "tlsf/__alloc", "tlsf/__realloc", "tlsf/__free"}) {
    const u32 function = findInRuntime(module, name);
    if (function != kNone) runtime.allocatorFunctions.push_back(function);
  }
  for (u32 function = 0; function < program.functionCount(); ++function) {
    if (!runtime.hasCycles || !module.functions[function].name.starts_with("~lib/rt/")) continue;
    runtime.allocatorCollects |= std::ranges::count(graph.callees[function], runtime.collect) > 0;
  }
}

u32 findAbortImport(const Module& module) {
  for (u32 function = 0; function < module.functions.size(); ++function) {
    const std::optional<Import>& import = module.functions[function].import;
    if (import && import->module == "env" && import->name == "abort") return function;
  }
  return kNone;
}

std::optional<CountedRuntime> matchCountedRuntime(const Program& program, const CallGraph& graph) {
  const Module& module = program.module;
  CountedRuntime runtime;
  runtime.retain = findInRuntime(module, "pure/__retain");
  if (!hasI32Signature(program, runtime.retain, 1, 1)) return std::nullopt;
  runtime.release = findInRuntime(module, "pure/__release");
  runtime.decrement = findInRuntime(module, "pure/decrement");
  const u32 increment = findInRuntime(module, "pure/increment");
  for (const u32 function : {runtime.release, runtime.decrement, increment}) {
    if (!hasI32Signature(program, function, 1, 0)) return std::nullopt;
  }
  const auto guard = matchCountGuard(*program.body(runtime.retain), increment);
  if (!guard || guard != matchCountGuard(*program.body(runtime.release), runtime.decrement) ||
      !hasPlainCounters(program, increment, runtime.decrement)) {
    return std::nullopt;
  }
  runtime.heapBase = guard->heapBase;
  runtime.headerSize = guard->headerSize;
  runtime.abort = findAbortImport(module);
  runtime.collect = findInRuntime(module, "pure/__collect");
  runtime.hasCycles = findInRuntime(module, "pure/appendRoot") != kNone;
  findAllocator(program, graph, runtime);
  runtime.uncounted = findUncountedPlaces(program, runtime);
  return runtime;
}

}  // namespace

std::optional<u32> knownAddress(const Function& fn, Value value) {
  if (fn.op(value) == Op::I32Const) return fn.instr(value).a;
  if (fn.op(value) != Op::GlobalGet) return std::nullopt;
  const Global& global = fn.module().globals[fn.instr(value).a];
  if (global.isMutable || global.initializer.size() != 1) return std::nullopt;
  if (global.initializer[0].op != Op::I32Const) return std::nullopt;
  return global.initializer[0].a;
}

bool CountedRuntime::isStatic(const Function& fn, Value value) const {
  const auto address = knownAddress(fn, value);
  return address && *address <= heapBase;
}

bool CountedRuntime::isAbort(const Function& fn, Value value) const {
  return fn.isCallTo(value, abort) && fn.next(value) && fn.op(fn.next(value)) == Op::Unreachable;
}

bool CountedRuntime::isDeadEnd(const Function& fn, Block block) const {
  if (fn.op(fn.terminator(block)) != Op::Unreachable) return false;
  const Value first = fn.first(block);
  return fn.isTerminator(first) || isAbort(fn, first);
}

void recognizeCounting(Program& program, const CallGraph& graph) {
  if (program.runtime) return;
  const auto runtime = matchCountedRuntime(program, graph);
  if (!runtime) return;

  program.runtime = std::make_shared<Runtime>();
  program.runtime->kind = RuntimeKind::Counted;
  program.runtime->counted = std::make_shared<CountedRuntime>(*runtime);
  program.runtimeName = "reference counting";
  for (const u32 function :
       {runtime->retain, runtime->release, runtime->decrement, runtime->collect}) {
    pinFunction(program, function);
  }
  for (const u32 function : runtime->allocatorFunctions) pinFunction(program, function);
}

}  // namespace whittle
