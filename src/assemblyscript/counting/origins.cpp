// Values that pass one another on (joins, selects, calls that return an argument) form classes, and
// each member gets the origins of the whole class. That is coarse, but takes one pass.

#include "assemblyscript/counting/origins.h"

#include "ssa/users.h"

namespace whittle {

Origins::Origins(const Function& fn, const CountedRuntime& runtime, std::span<const Origin> results)
    : fn_(&fn), results_(results), origins_(fn.valueCount()) {
  for (u32 index = 0; index < fn.valueCount(); ++index) {
    origins_[Value(index)] = ownOrigin(Value(index), runtime);
  }
  const Values params = fn.params(Function::entry());
  for (u32 index = 0; index < params.size(); ++index) {
    origins_[params[index]] =
        index < Origin::kMaxParams ? Origin{.params = 1U << index} : Origin{Origin::Unknown};
  }
  mergeJoins();
  findResult();
}

Origin Origins::ownOrigin(Value value, const CountedRuntime& runtime) const {
  const Function& fn = *fn_;
  const Op op = fn.op(value);
  if (runtime.isStatic(fn, value)) return {};
  if (knownAddress(fn, value)) return {Origin::Computed};
  if (op == Op::Call) return {results_[fn.instr(value).a].kinds};
  if (op == Op::Param || op == Op::Select) return {};
  if (isCall(op) || op == Op::Result || op == Op::LocalGet || op == Op::SelectTyped) {
    return {Origin::Unknown};
  }
  if (op == Op::GlobalGet) {
    const std::vector<u8>& isUncounted = runtime.uncounted.globals;
    const u32 global = fn.instr(value).a;
    return {global < isUncounted.size() && isUncounted[global] == 0 ? Origin::Loaded
                                                                    : Origin::Unknown};
  }
  if (infoOf(op).accessBytes != 0)
    return {runtime.uncounted.memory ? Origin::Unknown : Origin::Loaded};
  return {Origin::Computed};
}

Values Origins::inputsOf(Value value) const {
  if (fn_->isJoin(value)) return fn_->operands(value);
  if (fn_->op(value) == Op::Select) return fn_->operands(value).first(2);
  return passesThrough(value) ? fn_->operands(value).first(1) : Values();
}

void Origins::mergeJoins() {
  UnionFind classes(fn_->valueCount());
  std::vector<Value> members;
  forEachValue(*fn_, [&](Value value) {
    const Values inputs = inputsOf(value);
    if (!inputs.empty()) members.push_back(value);
    for (const Value input : inputs) {
      if (inputsOf(input).empty()) {
        origins_[value].add(origins_[input]);
      } else {
        classes.unite(value.index, input.index);
      }
    }
  });
  const auto leaderOf = [&](Value member) { return Value(classes.find(member.index)); };
  for (const Value member : members) origins_[leaderOf(member)].add(origins_[member]);
  for (const Value member : members) origins_[member] = origins_[leaderOf(member)];
}

void Origins::findResult() {
  for (const Block block : fn_->blocks()) {
    const Value exit = fn_->terminator(block);
    if (isTailCall(fn_->op(exit))) result_.add({Origin::Unknown});
    if (fn_->op(exit) != Op::Return) continue;
    for (const Value returned : fn_->operands(exit)) result_.add(origins_[returned]);
  }
  if (result_.params > 1) result_.add({Origin::Unknown});
  result_.params &= 1;
}

}  // namespace whittle
