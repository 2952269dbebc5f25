// Replaces an instruction with an equal one that dominates it, and a block parameter with an
// earlier one of its block that has the same arguments.
//
// Safe for what reads and writes nothing and makes no new object. If it may trap or never finish,
// the earlier one has already done so. Linear.

#include <bit>

#include "passes/passes.h"
#include "support/hash.h"

namespace whittle {
namespace {

class ValueTable {
 public:
  ValueTable(Function& fn, const Dominators& dominators)
      : fn_(fn), dominators_(dominators), slots_(std::bit_ceil(fn.valueCount() + 1)) {}

  // Blocks come in preorder, so a value that does not dominate this one dominates no later one.
  void add(Value value) {
    const u32 mask = static_cast<u32>(slots_.size()) - 1;
    u32 slot = hashOf(value) & mask;
    while (slots_[slot] && !areEqual(slots_[slot], value)) slot = (slot + 1) & mask;
    const Value earlier = slots_[slot];
    if (earlier && dominators_.dominates(fn_.blockOf(earlier), fn_.blockOf(value))) {
      fn_.replace(value, earlier);
    } else {
      slots_[slot] = value;
    }
  }

 private:
  u32 hashOf(Value value) const {
    const Instr& instr = fn_.instr(value);
    u64 hash = mixHash(static_cast<u64>(instr.op) << 32,
                       instr.op == Op::Param ? fn_.blockOf(value).index : instr.a);
    const Values operands = fn_.operands(value);
    if (infoOf(instr.op).isCommutative) {
      const auto [low, high] = std::minmax(operands[0], operands[1]);
      return static_cast<u32>(mixHash(mixHash(hash, low.index), high.index));
    }
    for (const Value operand : operands) hash = mixHash(hash, operand.index);
    return static_cast<u32>(hash);
  }

  bool areEqual(Value first, Value second) const {
    const bool areParams = fn_.op(first) == Op::Param && fn_.op(second) == Op::Param;
    const bool isSameKind = areParams ? fn_.blockOf(first) == fn_.blockOf(second)
                                      : fn_.instr(first).sameAs(fn_.instr(second));
    if (!isSameKind || fn_.type(first) != fn_.type(second)) return false;
    const Values a = fn_.operands(first), b = fn_.operands(second);
    return std::equal(a.begin(), a.end(), b.begin()) ||
           (infoOf(fn_.op(first)).isCommutative && a[0] == b[1] && a[1] == b[0]);
  }

  Function& fn_;
  const Dominators& dominators_;
  std::vector<Value> slots_;
};

}  // namespace

void numberValues(Function& fn, Context& context) {
  constexpr Effects kRepeatable = Effect::Traps | Effect::Diverges;
  const Dominators& dominators = context.dominators();
  ValueTable table(fn, dominators);
  for (const Block block : dominators.preorder()) {
    if (block != Function::entry() && fn.params(block).size() > 1) {
      for (const Value param : fn.params(block)) table.add(param);
    }
    for (const Value value : fn.insts(block)) {
      if (fn.type(value) == Type::Void || fn.op(value) == Op::Result) continue;
      if (kRepeatable.has(fn.effects(value))) table.add(value);
    }
  }
}

}  // namespace whittle
