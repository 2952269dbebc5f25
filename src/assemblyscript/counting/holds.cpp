// Groups are found backwards from the releases and returns. Balance takes one pass in reverse
// postorder: the first edge into a block tells which holds are open there, and the others must
// agree. Holds may stay open on the way to a trap.

#include "assemblyscript/counting/holds.h"

#include <algorithm>

#include "ssa/users.h"

namespace whittle {
namespace {

// Every step is linear in the open holds.
constexpr size_t kMaxOpenHolds = 128;

}  // namespace

std::optional<Equality> equalityOnEdge(const Function& fn, Block from, u32 successor) {
  const Value branch = fn.terminator(from);
  if (fn.op(branch) != Op::BrIf) return std::nullopt;
  const Value test = fn.operand(branch, 0);
  const Op op = fn.op(test);
  const bool isTaken = successor == 0;
  if (op == (isTaken ? Op::I32Eq : Op::I32Ne)) {
    return Equality{fn.operand(test, 0), fn.operand(test, 1)};
  }
  if (!isTaken) return Equality{test, Value()};
  if (op == Op::I32Eqz) return Equality{fn.operand(test, 0), Value()};
  return std::nullopt;
}

std::optional<Equality> equalityIntoJoin(const Function& fn, Value join, u32 side) {
  Edge edge = fn.predecessors(fn.blockOf(join))[side];
  if (fn.successors(edge.block).size() == 1 && fn.predecessors(edge.block).size() == 1) {
    edge = fn.predecessors(edge.block)[0];
  }
  return equalityOnEdge(fn, edge.block, edge.index);
}

Holds::Holds(const Function& fn, const CountedRuntime& runtime, const Origins& origins)
    : fn_(fn),
      runtime_(runtime),
      origins_(origins),
      carriesHold_(fn.valueCount()),
      groups_(fn.valueCount()),
      reasons_(fn.valueCount(), Reason::NeverReleased),
      atEntry_(fn.blockCount()) {
  findGroups();
  findReasons();
  checkBalance();
}

// The hold that an instruction ends, if any. A call that may return its argument takes the
// argument's hold over, as the constructor of a base class does.
Value Holds::endedBy(Value inst) const {
  const bool isReturn = fn_.op(inst) == Op::Return && fn_.operands(inst).size() == 1;
  const bool takesOver = carriesHold_[inst] && origins_.passesThrough(inst);
  if (!isReturn && !takesOver && !runtime_.isRelease(fn_, inst)) return {};
  const Value hold = fn_.operand(inst, 0);
  return runtime_.isStatic(fn_, hold) ? Value() : hold;
}

Value Holds::firstParam() const {
  const Values params = fn_.params(Function::entry());
  return params.empty() ? Value() : params[0];
}

bool Holds::returnsOwnCount() const {
  return std::ranges::all_of(fn_.blocks(), [&](Block block) {
    const Value exit = fn_.terminator(block);
    return fn_.op(exit) != Op::Return || !endedBy(exit) || isFollowed(endedBy(exit));
  });
}

void Holds::findGroups() {
  UnionFind groups(fn_.valueCount());
  std::vector<Value> pending;
  const auto carry = [&](Value value) {
    if (!std::exchange(carriesHold_[value], 1)) pending.push_back(value);
  };
  forEachInst(fn_, [&](Value inst) {
    if (const Value hold = endedBy(inst)) carry(hold);
  });
  while (!pending.empty()) {
    const Value value = pending.back();
    pending.pop_back();
    reasons_[value.index] = Reason::None;
    if (!fn_.isJoin(value) && !origins_.passesThrough(value)) continue;
    const Values operands = fn_.operands(value);
    for (const Value source : fn_.isJoin(value) ? operands : operands.first(1)) {
      if (runtime_.isStatic(fn_, source)) continue;
      groups.unite(value.index, source.index);
      carry(source);
    }
  }
  for (u32 index = 0; index < groups_.size(); ++index) groups_[Value(index)] = groups.find(index);
}

// A reason that denies balance outranks those that do not.
void Holds::keep(Value value, Reason reason) {
  Reason& known = reasons_[groupOf(value)];
  if (known == Reason::None || known == Reason::NeverReleased || reason < known) known = reason;
}

void Holds::findReasons() {
  forEachValue(fn_, [&](Value value) {
    const Op op = fn_.op(value);
    if (carriesHold_[value] && !fn_.isJoin(value) && !runtime_.isRetain(fn_, value)) {
      const Reason foreign = value == firstParam() ? Reason::PassedIn : Reason::NotRetained;
      keep(value, origins_.bringsCount(value) ? Reason::FromCall : foreign);
    }
    if (op == Op::Return && endedBy(value)) keep(endedBy(value), Reason::Returned);
    if (isValueStore(fn_, value)) keep(fn_.operand(value, 1), Reason::Stored);
    if (op == Op::GlobalSet || op == Op::LocalSet) keep(fn_.operand(value, 0), Reason::Stored);
    if (op != Op::Throw) return;
    for (const Value payload : fn_.operands(value)) keep(payload, Reason::Thrown);
  });
}

void Holds::open(OpenHolds& holds, Value value) {
  if (!isFollowed(value)) return;
  if (holds.size() == kMaxOpenHolds) return keep(value, Reason::TooManyHolds);
  holds.push_back({value});
}

void Holds::close(OpenHolds& holds, Value value) {
  const auto hold = std::ranges::find(holds, value, &OpenHold::value);
  if (hold != holds.end()) {
    holds.erase(hold);
  } else if (isFollowed(value)) {
    keep(value, Reason::Unbalanced);
  }
}

void Holds::checkBalance() {
  IdMap<Block, u8> isReached(fn_.blockCount());
  OpenHolds holds;
  if (firstParam()) open(atEntry_[Function::entry()], firstParam());
  for (const Block block : fn_.blocks()) {
    holds = atEntry_[block];
    for (const Value inst : fn_.insts(block)) {
      if (const Value hold = endedBy(inst)) close(holds, hold);
      open(holds, inst);
    }
    const u32 successorCount = fn_.successors(block).size();
    for (u32 index = 0; index < successorCount; ++index) followEdge(block, index, holds, isReached);
    if (successorCount == 0 && fn_.op(fn_.terminator(block)) != Op::Unreachable) meet(holds, {});
  }
}

void Holds::followEdge(Block from, u32 successor, OpenHolds holds, IdMap<Block, u8>& isReached) {
  const Edge edge = fn_.successors(from)[successor];
  if (runtime_.isDeadEnd(fn_, edge.block)) return;
  if (const auto equal = equalityOnEdge(fn_, from, successor)) {
    const auto isStatic = [&](Value value) { return !value || runtime_.isStatic(fn_, value); };
    for (OpenHold& hold : holds) {
      hold.isStatic |= (hold.value == equal->first && isStatic(equal->second)) ||
                       (hold.value == equal->second && isStatic(equal->first));
    }
  }
  // All arguments are passed before any parameter is set.
  for (const Value param : fn_.params(edge.block)) {
    const Value argument = fn_.operand(param, edge.index);
    if (carriesHold_[param] && carriesHold_[argument]) close(holds, argument);
  }
  for (const Value param : fn_.params(edge.block)) {
    if (!carriesHold_[param]) continue;
    // Left over from the last iteration, it would pass for the new one.
    if (std::ranges::count(holds, param, &OpenHold::value) > 0) keep(param, Reason::Unbalanced);
    open(holds, param);
  }
  if (std::exchange(isReached[edge.block], 1)) return meet(atEntry_[edge.block], holds);
  atEntry_[edge.block] = std::move(holds);
}

// A back edge changes nothing here: a hold that is static at a loop's header is static throughout,
// and only such a hold is dropped or stops being static.
void Holds::meet(OpenHolds& known, const OpenHolds& arriving) {
  const auto checkMissing = [&](OpenHold hold) {
    if (!hold.isStatic && isFollowed(hold.value)) keep(hold.value, Reason::Unbalanced);
  };
  for (const OpenHold hold : arriving) {
    const auto match = std::ranges::find(known, hold.value, &OpenHold::value);
    if (match == known.end()) {
      checkMissing(hold);
    } else {
      match->isStatic &= hold.isStatic;
    }
  }
  std::erase_if(known, [&](OpenHold hold) {
    if (std::ranges::count(arriving, hold.value, &OpenHold::value) > 0) return false;
    checkMissing(hold);
    return hold.isStatic;
  });
}

void Holds::walk(Visit visit) const {
  std::vector<Value> holds;
  for (const Block block : fn_.blocks()) {
    holds.clear();
    for (const OpenHold hold : atEntry_[block]) {
      if (!hold.isStatic && isBalanced(hold.value)) holds.push_back(hold.value);
    }
    for (const Value inst : fn_.insts(block)) {
      const Value ended = endedBy(inst);
      const bool isRelease = runtime_.isRelease(fn_, inst);
      if (ended && !isRelease) std::erase(holds, ended);
      visit(inst, holds);
      if (ended && isRelease) std::erase(holds, ended);
      if (isBalanced(inst)) holds.push_back(inst);
    }
  }
}

}  // namespace whittle
