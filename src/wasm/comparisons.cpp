#include "wasm/comparisons.h"

namespace whittle {
namespace {

struct ComparisonPair {
  Op first, second;
};

constexpr ComparisonPair kNegatedComparisons[] = {
    {Op::I32Eq, Op::I32Ne},   {Op::I32LtS, Op::I32GeS}, {Op::I32GtS, Op::I32LeS},
    {Op::I32LtU, Op::I32GeU}, {Op::I32GtU, Op::I32LeU}, {Op::I64Eq, Op::I64Ne},
    {Op::I64LtS, Op::I64GeS}, {Op::I64GtS, Op::I64LeS}, {Op::I64LtU, Op::I64GeU},
    {Op::I64GtU, Op::I64LeU}, {Op::F32Eq, Op::F32Ne},   {Op::F64Eq, Op::F64Ne},
};

constexpr ComparisonPair kMirroredComparisons[] = {
    {Op::I32LtS, Op::I32GtS}, {Op::I32LeS, Op::I32GeS}, {Op::I32LtU, Op::I32GtU},
    {Op::I32LeU, Op::I32GeU}, {Op::I64LtS, Op::I64GtS}, {Op::I64LeS, Op::I64GeS},
    {Op::I64LtU, Op::I64GtU}, {Op::I64LeU, Op::I64GeU}, {Op::F32Lt, Op::F32Gt},
    {Op::F32Le, Op::F32Ge},   {Op::F32Eq, Op::F32Eq},   {Op::F32Ne, Op::F32Ne},
    {Op::F64Lt, Op::F64Gt},   {Op::F64Le, Op::F64Ge},   {Op::F64Eq, Op::F64Eq},
    {Op::F64Ne, Op::F64Ne},
};

std::optional<Op> partnerIn(std::span<const ComparisonPair> pairs, Op op) {
  if (!infoOf(op).isTest) return std::nullopt;
  for (const auto [first, second] : pairs) {
    if (op == first) return second;
    if (op == second) return first;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Op> negatedComparison(Op op) { return partnerIn(kNegatedComparisons, op); }

std::optional<Op> withOperandsSwapped(Op op) {
  return infoOf(op).isCommutative ? op : partnerIn(kMirroredComparisons, op);
}

}  // namespace whittle
