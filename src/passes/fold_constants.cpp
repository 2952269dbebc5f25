#include "passes/fold_constants.h"

#include "analysis/evaluate.h"

namespace whittle {
namespace {

Vector128 asVector(const Function& fn, Value constant) {
  const Instr& instr = fn.instr(constant);
  if (instr.op == Op::V128Const) return fn.module().vectorAt(instr.a);
  Vector128 vector{};
  setLane(vector, 64, 0, instr.wide());
  return vector;
}

// A v128.const takes 18 bytes, so it is made only in place of another. The splat of a scalar
// therefore stays, and counts as a constant.
Value foldVectors(Function& fn, const Instr& instr, Values operands) {
  const Type type = infoOf(instr.op).result;
  std::array<Vector128, 3> vectors{};
  bool isWorthIt = type != Type::V128;
  size_t count = 0;
  for (const Value operand : operands) {
    const bool isSplat = infoOf(fn.op(operand)).operation == Operation::Splat;
    const Value constant = isSplat ? fn.operand(operand, 0) : operand;
    if (!fn.isConstant(constant)) return {};
    Vector128& vector = vectors[count++] = asVector(fn, constant);
    if (isSplat) vector = evaluateVector(fn.instr(operand), {&vector, 1}).value_or(vector);
    isWorthIt |= fn.op(operand) == Op::V128Const;
  }
  if (!isWorthIt) return {};
  if (instr.op == Op::I8x16Shuffle) vectors[count++] = fn.module().vectorAt(instr.a);
  const std::optional<Vector128> result = evaluateVector(instr, std::span(vectors).first(count));
  if (!result) return {};
  return fn.constant(type == Type::V128
                         ? Instr::of(Op::V128Const, fn.module().internVector(*result))
                         : Instr::ofWide(constantOpOf(type), laneOf(*result, 64, 0)));
}

}  // namespace

Value foldConstants(Function& fn, Instr instr, Values operands) {
  const OpInfo& info = infoOf(instr.op);
  if (info.operation == Operation::None || info.accessBytes != 0) return {};
  if (info.feature == Feature::Simd) return foldVectors(fn, instr, operands);
  if (!fn.isConstant(operands.front()) || !fn.isConstant(operands.back())) return {};
  const std::optional<u64> bits =
      evaluate(instr.op, fn.instr(operands.front()).wide(), fn.instr(operands.back()).wide());
  return bits ? fn.constant(Instr::ofWide(constantOpOf(info.result), *bits)) : Value();
}

Value constantOfGlobal(Function& fn, Value read) {
  const Global& global = fn.module().globals[fn.instr(read).a];
  if (global.isMutable || global.initializer.size() != 1) return {};
  return isConstant(global.initializer[0].op) ? fn.constant(global.initializer[0]) : Value();
}

}  // namespace whittle
