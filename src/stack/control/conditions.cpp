#include "stack/control/conditions.h"

#include "wasm/comparisons.h"

namespace whittle {

bool isBoolean(const Instr& producer) {
  if (producer.op == Op::I32Const) return producer.a <= 1;
  return infoOf(producer.op).isTest || producer.op == Op::RefIsNull;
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
