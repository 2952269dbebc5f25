// Makes a call through a constant function object direct, so that the callback can be inlined:
//
//   call_indirect(load(1056))   =>   if (load(1056) == 3) call_indirect(3) else
//   call_indirect(load(1056))
//
// The object holds a table index. Static data can be written, so its first value is only a
// prediction and the original call stays, in a cold block. resolveCalls finishes the other. Linear,
// after sorting the data segments.

#include "assemblyscript/allocation/allocation.h"
#include "ssa/emitter.h"
#include "wasm/memory_image.h"

namespace whittle {
namespace {

std::optional<u32> predictTableIndex(const Function& fn, Value call, const MemoryImage& image) {
  if (fn.op(call) != Op::CallIndirect || fn.isCold(fn.blockOf(call))) return std::nullopt;
  if (calleeSignature(fn.module(), fn.instr(call)).results.size() > 1) return std::nullopt;
  const Value index = fn.operands(call).back();
  if (fn.op(index) != Op::I32Load) return std::nullopt;
  const auto object = fn.asInteger(fn.operand(index, 0));
  return object ? image.wordAt(*object + fn.instr(index).wide()) : std::nullopt;
}

void guardIndirectCall(Function& fn, Value call, u32 predicted) {
  std::vector<Value> operands(fn.operands(call).begin(), fn.operands(call).end());
  const std::vector<Value> roots(fn.roots(call).begin(), fn.roots(call).end());
  const Value index = operands.back();
  const bool hasResult = fn.type(call) != Type::Void;
  const Block block = fn.blockOf(call);
  const Block rest = fn.splitBlock(call);
  const Value result = hasResult ? fn.addParam(rest, fn.type(call)) : Value();

  const auto addCall = [&](Value target) {
    const Block side = fn.addBlock(block);
    Emitter emitter(fn, side, fn.loc(call));
    operands.back() = target;
    const Value copy = emitter.emit(fn.instr(call), operands);
    fn.setRoots(copy, roots);
    emitter.jump(rest, {&copy, hasResult ? 1U : 0U});
    return side;
  };
  const Block missed = addCall(index);
  const Block hit = addCall(fn.i32(predicted));
  fn.setCold(missed);
  Emitter test(fn, block, fn.loc(call));
  test.branch(test.emit(Op::I32Eq, {index, fn.i32(predicted)}), hit, missed);
  if (hasResult) {
    fn.replace(call, result);
  } else {
    fn.remove(call);
  }
}

}  // namespace

void predictCallbacks(Program& program, const CallGraph& /*graph*/) {
  if (!program.runtime || program.module.elements.empty()) return;
  const MemoryImage image(program.module, 0);
  forEachLiveBody(program, [&](Function& fn) {
    if (fn.hasHandlers()) return;
    std::vector<std::pair<Value, u32>> calls;
    for (const Value value : fn.calls()) {
      if (const auto index = predictTableIndex(fn, value, image)) calls.emplace_back(value, *index);
    }
    // Backwards, so that splitting a block moves each instruction once.
    for (; !calls.empty(); calls.pop_back()) {
      guardIndirectCall(fn, calls.back().first, calls.back().second);
    }
  });
}

}  // namespace whittle
