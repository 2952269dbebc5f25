#include "assemblyscript/allocation/heap_parts.h"

#include <algorithm>
#include <string>

#include "ssa/users.h"

namespace whittle {
namespace {

constexpr u32 kDefaultGranularity = 1024;

// The integer constants that a function's arithmetic uses.
std::vector<u64> constantsUsedBy(const Function& fn) {
  std::vector<u64> constants;
  forEachInst(fn, [&](Value value) {
    for (const Value operand : fn.operands(value)) {
      if (const auto bits = fn.asInteger(operand)) constants.push_back(*bits);
    }
  });
  return constants;
}

// By default, `interrupt` works for 1024 * 200 / 100 steps and then sets the threshold to
// total * 200 / 100 + 1024. The constants may or may not have been folded.
bool hasDefaultPace(const Function& interrupt) {
  bool doubles = false;
  forEachInst(interrupt, [&](Value value) {
    const Op op = interrupt.op(value);
    if (op != Op::I32Mul && op != Op::I64Mul && op != Op::I32Shl) return;
    const Value factor = interrupt.operand(value, 1);
    doubles |= interrupt.isInteger(factor, op == Op::I32Shl ? 1 : op == Op::I32Mul ? 2 : 200);
  });
  const std::vector<u64> constants = constantsUsedBy(interrupt);
  return doubles && std::ranges::count(constants, 2 * kDefaultGranularity) != 0 &&
         std::ranges::count(constants, kDefaultGranularity) != 0;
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
      !callsOnce(parts.allocateBlock, parts.growMemory)) {
    return std::nullopt;
  }
  const Memory& memory = module.memories[0];
  parts.mayPostpone =
      !memory.limits.maximum && !memory.import && hasDefaultPace(*program.body(parts.interrupt));
  return parts;
}

}  // namespace whittle
