// Computes a wide constant from a narrow one where that is shorter:
//
//   f64.const 2                =>  i32.const 2  f64.convert_i32_s         9 bytes to 3
//   f64.const 0.5              =>  f32.const 0.5  f64.promote_f32         9 bytes to 6
//   i64.const 0xffffffff       =>  i32.const -1  i64.extend_i32_u         6 bytes to 3
//   i64.const 0x7ff << 52      =>  i64.const 0x7ff  i64.const 52  i64.shl
//
// The result has the same bits, so neither -0 nor a NaN comes from a conversion that could change
// it. V8 folds the integer forms back, but converts to a float at run time. Linear.

#include <bit>
#include <cmath>
#include <limits>

#include "stack/insertions.h"
#include "stack/passes.h"
#include "wasm/binary.h"

namespace whittle {
namespace {

// Fewer would not make up for what the compressed size loses.
constexpr u32 kMinBytesSavedByComputing = 2;

// Unused places are nops.
using ConstantRecipe = std::array<Instr, 3>;

std::optional<ConstantRecipe> recipeFromInteger(double value, Op convert) {
  const bool fits = std::abs(value) <= std::numeric_limits<i32>::max();
  if (!fits || value != std::trunc(value) || (value == 0 && std::signbit(value)))
    return std::nullopt;
  return ConstantRecipe{Instr::of(Op::I32Const, static_cast<u32>(static_cast<i32>(value))),
                        Instr::of(convert)};
}

std::optional<ConstantRecipe> recipeForDouble(double value) {
  if (const auto recipe = recipeFromInteger(value, Op::F64ConvertI32S)) return recipe;
  const bool fits = std::isinf(value) || std::abs(value) <= std::numeric_limits<float>::max();
  if (!fits || static_cast<float>(value) != value) return std::nullopt;
  return ConstantRecipe{Instr::of(Op::F32Const, std::bit_cast<u32>(static_cast<float>(value))),
                        Instr::of(Op::F64PromoteF32)};
}

std::optional<ConstantRecipe> recipeForLong(u64 value) {
  if (value >> 32 == 0) {
    return ConstantRecipe{Instr::of(Op::I32Const, static_cast<u32>(value)),
                          Instr::of(Op::I64ExtendI32U)};
  }
  const int shift = std::countr_zero(value);
  return ConstantRecipe{
      Instr::ofWide(Op::I64Const, static_cast<u64>(static_cast<i64>(value) >> shift)),
      Instr::ofWide(Op::I64Const, shift), Instr::of(Op::I64Shl)};
}

std::optional<ConstantRecipe> recipeFor(const Instr& instr) {
  switch (instr.op) {
    case Op::F32Const: return recipeFromInteger(std::bit_cast<float>(instr.a), Op::F32ConvertI32S);
    case Op::F64Const: return recipeForDouble(std::bit_cast<double>(instr.wide()));
    case Op::I64Const: return recipeForLong(instr.wide());
    default: return std::nullopt;
  }
}

bool isWorthComputing(const ConstantRecipe& recipe, const Instr& constant) {
  u32 bytes = kMinBytesSavedByComputing;
  for (const Instr& step : recipe) bytes += step.op == Op::Nop ? 0 : encodedSize(step);
  return bytes <= encodedSize(constant);
}

}  // namespace

void shortenConstants(Code& code, const StackContext& context) {
  const bool keepsFloats = context.module.functions[context.function].keepsSpeed;
  Insertions laterSteps;
  for (u32 position = 0; position < code.instrs.size(); ++position) {
    Instr& instr = code.instrs[position];
    if (keepsFloats && instr.op != Op::I64Const) continue;
    const std::optional<ConstantRecipe> recipe = recipeFor(instr);
    if (!recipe || !isWorthComputing(*recipe, instr)) continue;
    instr = recipe->front().at(instr.loc);
    for (const Instr& step : std::span(*recipe).subspan(1)) {
      if (step.op != Op::Nop) laterSteps.add(position + 1, step.at(instr.loc));
    }
  }
  laterSteps.applyTo(code);
}

}  // namespace whittle
