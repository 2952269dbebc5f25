#include "stack/conditions.h"

#include <utility>

namespace whittle {
namespace {

using OpPair = std::pair<Op, Op>;

constexpr OpPair kNegatedPairs[] = {
    {Op::I32Eq, Op::I32Ne},   {Op::I32LtS, Op::I32GeS}, {Op::I32LtU, Op::I32GeU},
    {Op::I32GtS, Op::I32LeS}, {Op::I32GtU, Op::I32LeU}, {Op::I64Eq, Op::I64Ne},
    {Op::I64LtS, Op::I64GeS}, {Op::I64LtU, Op::I64GeU}, {Op::I64GtS, Op::I64LeS},
    {Op::I64GtU, Op::I64LeU}, {Op::F32Eq, Op::F32Ne},   {Op::F64Eq, Op::F64Ne},
};

constexpr OpPair kSwappedPairs[] = {
    {Op::I32LtS, Op::I32GtS}, {Op::I32LtU, Op::I32GtU}, {Op::I32LeS, Op::I32GeS},
    {Op::I32LeU, Op::I32GeU}, {Op::I64LtS, Op::I64GtS}, {Op::I64LtU, Op::I64GtU},
    {Op::I64LeS, Op::I64GeS}, {Op::I64LeU, Op::I64GeU}, {Op::F32Lt, Op::F32Gt},
    {Op::F32Le, Op::F32Ge},   {Op::F64Lt, Op::F64Gt},   {Op::F64Le, Op::F64Ge},
};

std::optional<Op> partnerIn(std::span<const OpPair> pairs, Op op) {
  if (op < Op::I32Eq || op > Op::F64Ge) return std::nullopt;
  for (const auto [first, second] : pairs) {
    if (op == first) return second;
    if (op == second) return first;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Op> negatedComparison(Op op) { return partnerIn(kNegatedPairs, op); }

std::optional<Op> withOperandsSwapped(Op op) {
  return infoOf(op).isCommutative ? op : partnerIn(kSwappedPairs, op);
}

int negationCost(const Instr& producer) {
  if (producer.op == Op::I32Eqz) return -1;
  return negatedComparison(producer.op) ? 0 : 1;
}

void negateCondition(Instr& producer, Instr& spare) {
  if (producer.op == Op::I32Eqz) {
    producer = Instr();
  } else if (const std::optional<Op> negated = negatedComparison(producer.op)) {
    producer.op = *negated;
  } else {
    spare = Instr::of(Op::I32Eqz).at(producer.loc);
  }
}

}  // namespace whittle
