#include "assemblyscript/allocation/heap_parts.h"

#include <algorithm>
#include <string>

#include "ssa/users.h"

namespace whittle {
namespace {

// asc leaves the ASC_GC_* settings in `interrupt` as they were given. By default they are a
// granularity of 1024 and two factors of 200, which it divides by 100.
bool hasDefaultPace(const Function& interrupt) {
  bool isDefault = true;
  forEachInst(interrupt, [&](Value value) {
    const Op op = interrupt.op(value);
    const bool divides = op == Op::I32DivU || op == Op::I64DivU || op == Op::I32RemU;
    for (const Value operand :
         interrupt.operands(value).first(divides ? 1 : interrupt.operands(value).size())) {
      const u64 constant = interrupt.asInteger(operand).value_or(0);
      isDefault = isDefault && (constant == 0 || constant == 200 || constant == 1024);
    }
  });
  return isDefault;
}

}  // namespace

std::optional<HeapParts> findHeapParts(const Program& program, const CallGraph& graph) {
  const Module& module = program.module;
  bool isComplete = true;
  const auto function = [&](const char* name, u32 paramCount, u32 resultCount) {
    const u32 index = findFunction(module, std::string("~lib/rt/") + name);
    const bool exists = index != kNone && program.body(index) != nullptr;
    isComplete = isComplete && exists && module.signatureOf(index).params.size() == paramCount &&
                 module.signatureOf(index).results.size() == resultCount;
    return index;
  };
  const auto global = [&](const char* name) {
    const u32 index = findGlobal(module, std::string("~lib/rt/") + name);
    isComplete = isComplete && index != kNone && module.globals[index].type == Type::I32;
    return index;
  };
  HeapParts parts{
      .interrupt = function("itcms/interrupt", 0, 0),
      .step = function("itcms/step", 0, 1),
      .searchBlock = function("tlsf/searchBlock", 2, 1),
      .removeBlock = function("tlsf/removeBlock", 2, 0),
      .prepareBlock = function("tlsf/prepareBlock", 3, 0),
      .growMemory = function("tlsf/growMemory", 2, 0),
      .allocateBlock = function("tlsf/allocateBlock", 2, 1),
      .free = function("tlsf/__free", 1, 0),
      .makeGray = function("itcms/Object#makeGray", 1, 0),
      .linkTo = function("itcms/Object#linkTo", 3, 0),
      .visitMembers = function("__visit_members", 2, 0),
      .total = global("itcms/total"),
      .threshold = global("itcms/threshold"),
      .state = global("itcms/state"),
      .white = global("itcms/white"),
      .iter = global("itcms/iter"),
      .fromSpace = global("itcms/fromSpace"),
      .toSpace = global("itcms/toSpace"),
      .root = global("tlsf/ROOT"),
      .mayPostpone = false,
  };
  const auto callsOnce = [&](u32 caller, u32 callee) {
    return std::ranges::count(graph.callees[caller], callee) == 1;
  };
  if (!isComplete || !callsOnce(program.runtime->newObject, parts.interrupt) ||
      !callsOnce(parts.makeGray, parts.linkTo) ||
      !callsOnce(parts.allocateBlock, parts.growMemory)) {
    return std::nullopt;
  }
  const Memory& memory = module.memories[0];
  parts.mayPostpone =
      !memory.limits.maximum && !memory.import && hasDefaultPace(*program.body(parts.interrupt));
  return parts;
}

}  // namespace whittle
