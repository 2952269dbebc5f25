// Finds the places in which the program may keep an object at count 0. Unsafe code can store the
// allocator's result as a number, and leave it to a later retain and release to free the object.
// Such a pair must stay, so what is read from those places counts as Origin::Computed.
//
// An object is at count 0 only between its allocation and its first retain. This follows it through
// arithmetic, joins, calls, globals and memory, and stops at the uses that a retain dominates. Each
// global is a place, and all of memory is one.
//
// What the host passes to an export is followed too, but only into globals. It cannot be told from
// a number, and nearly every program stores one of those in memory.
//
// It runs once, on the code as asc wrote it. Linear, times the retains of one value.

#include <algorithm>

#include "assemblyscript/counting/holds.h"
#include "assemblyscript/counting/implications.h"
#include "ssa/users.h"
#include "wasm/comparisons.h"

namespace whittle {
namespace {

// Tells the uses of a value at which its object has been retained.
class RetainedUses {
 public:
  RetainedUses(const Function& fn, const CountedRuntime& runtime)
      : fn_(fn),
        runtime_(runtime),
        dominators_(fn),
        ranks_(fn.valueCount()),
        retains_(fn.valueCount(), [&](auto add) {
          forEachValue(fn, [&](Value value) {
            if (const Value object = objectRetainedBy(value)) add(object.index, value);
          });
        }) {
    // A rank counts the calls and loads up to an instruction. Only those can reach a stored object.
    u32 rank = 0;
    forEachValue(fn, [&](Value value) {
      ranks_[value] = rank;
      if (isCall(fn.op(value)) || fn.effects(value).hasAny(kReadsState)) ++rank;
    });
  }

  // `user` is an instruction. A retain that follows it before any call or load serves too.
  bool isRetainedAt(Value object, Value user) const {
    return std::ranges::any_of(retains_[object.index], [&](Value retain) {
      const Block block = fn_.blockOf(retain);
      if (block != fn_.blockOf(user)) return dominators_.dominates(block, fn_.blockOf(user));
      return ranks_[retain] <= ranks_[user];
    });
  }

  // The value that a join's argument was found equal to, on the way to the join.
  Value twinOf(Value join, u32 side) const {
    const Value argument = fn_.operand(join, side);
    const auto equal = equalityIntoJoin(fn_, join, side);
    if (!equal || !equal->second) return {};
    if (equal->first == argument) return equal->second;
    return equal->second == argument ? equal->first : Value();
  }

 private:
  // By a retain, or by the join that ends an assignment: `if (next != old) next = retain(next)`.
  Value objectRetainedBy(Value value) const {
    if (runtime_.isRetain(fn_, value)) return fn_.operand(value, 0);
    if (!fn_.isJoin(value) || fn_.operands(value).size() != 2) return {};
    for (const u32 side : {0, 1}) {
      const Value other = fn_.operand(value, 1 - side);
      const Value object = fn_.operand(value, side);
      if (runtime_.isRetain(fn_, other) && fn_.operand(other, 0) == object && twinOf(value, side)) {
        return object;
      }
    }
    return {};
  }

  const Function& fn_;
  const CountedRuntime& runtime_;
  Dominators dominators_;
  IdMap<Value, u32> ranks_;
  Grouped<Value> retains_;
};

// A node is memory, a global, what indirect calls pass and return, a function's result or a value.
class UncountedFlow {
 public:
  UncountedFlow(const Program& program, const CountedRuntime& runtime)
      : program_(program), runtime_(runtime) {
    u32 count = kFirstGlobal + static_cast<u32>(program.module.globals.size());
    for (u32 function = 0; function < program.functionCount(); ++function) {
      results_.push_back(count);
      count += 1 + (program.body(function) ? program.body(function)->valueCount() : 0);
    }
    fromAllocator_ = fromHost_ = Implications(count);
    for (u32 function = 0; function < program.functionCount(); ++function) {
      const Function* fn = liveBody(program, function);
      const bool managesHeap = std::ranges::binary_search(runtime.ownFunctions, function);
      if (fn != nullptr && !managesHeap) addBody(*fn);
    }
  }

  UncountedPlaces solve() {
    fromAllocator_.solve();
    fromHost_.solve();
    UncountedPlaces places{.memory = fromAllocator_[kMemory]};
    for (u32 node = kFirstGlobal; node < results_[0]; ++node) {
      places.globals.push_back(fromAllocator_[node] || fromHost_[node] ? 1 : 0);
    }
    return places;
  }

 private:
  static constexpr u32 kMemory = 0, kIndirectArgument = 1, kIndirectResult = 2, kFirstGlobal = 3;

  u32 nodeOf(const Function& fn, Value value) const {
    return results_[fn.index()] + 1 + value.index;
  }

  void connect(u32 from, u32 to) {
    fromAllocator_.imply(from, to);
    if (to != kMemory) fromHost_.imply(from, to);
  }

  void addBody(const Function& fn) {
    const RetainedUses retained(fn, runtime_);
    if (program_.summaries[fn.index()].isAddressTaken) {
      for (const Value param : fn.params(Function::entry())) {
        fromHost_.state(nodeOf(fn, param));
        connect(kIndirectArgument, nodeOf(fn, param));
      }
      connect(results_[fn.index()], kIndirectResult);
    }
    forEachValue(fn, [&](Value value) {
      if (fn.isJoin(value)) return addJoin(fn, value, retained);
      addSource(fn, value);
      const Values operands = fn.operands(value);
      for (u32 index = 0; index < operands.size(); ++index) {
        const u32 target = targetOf(fn, value, index);
        if (target == kNone || fn.isConstant(operands[index])) continue;
        if (!retained.isRetainedAt(operands[index], value))
          connect(nodeOf(fn, operands[index]), target);
      }
    });
  }

  void addJoin(const Function& fn, Value join, const RetainedUses& retained) {
    const std::span<const Edge> edges = fn.predecessors(fn.blockOf(join));
    for (u32 side = 0; side < edges.size(); ++side) {
      const Value twin = retained.twinOf(join, side);
      const Value argument = twin && fn.op(twin) != Op::Call ? twin : fn.operand(join, side);
      if (retained.isRetainedAt(argument, fn.terminator(edges[side].block))) continue;
      connect(nodeOf(fn, argument), nodeOf(fn, join));
    }
  }

  // What gives the instruction its value, besides its operands.
  void addSource(const Function& fn, Value value) {
    const Instr& instr = fn.instr(value);
    const u32 node = nodeOf(fn, value);
    if (instr.op == Op::GlobalGet) {
      connect(kFirstGlobal + instr.a, node);
    } else if (instr.op == Op::LocalGet || infoOf(instr.op).accessBytes != 0) {
      connect(kMemory, node);
    } else if (isDirectCall(instr.op)) {
      const bool isNew = instr.a == runtime_.allocate || instr.a == runtime_.reallocate;
      if (isNew) fromAllocator_.state(node);
      if (program_.body(instr.a) == nullptr) fromHost_.state(node);
      connect(results_[instr.a], node);
    } else if (isCall(instr.op)) {
      connect(kIndirectResult, node);
    }
  }

  // Where an operand's object goes, or kNone.
  u32 targetOf(const Function& fn, Value user, u32 index) const {
    const Instr& instr = fn.instr(user);
    if (instr.op == Op::Return) return results_[fn.index()];
    if (instr.op == Op::GlobalSet) return kFirstGlobal + instr.a;
    if (instr.op == Op::LocalSet) return kMemory;
    if (infoOf(instr.op).accessBytes != 0) return index == 0 ? kNone : kMemory;
    if (isDirectCall(instr.op)) {
      // `__renew` moves the count along with the object.
      if (instr.a == runtime_.renew) return index == 0 ? nodeOf(fn, user) : kNone;
      const Function* callee = program_.body(instr.a);
      return callee != nullptr ? nodeOf(*callee, callee->params(Function::entry())[index]) : kNone;
    }
    if (isCall(instr.op)) return kIndirectArgument;
    // The distance between two addresses, and the outcome of a test, are no address.
    const bool isNumber = (instr.op == Op::I32Sub && index == 1) || negatedComparison(instr.op) ||
                          instr.op == Op::I32Eqz || (instr.op == Op::Select && index == 2);
    return isNumber ? kNone : nodeOf(fn, user);
  }

  const Program& program_;
  const CountedRuntime& runtime_;
  std::vector<u32>
      results_;  // By function: the node of its result, which those of its values follow.
  Implications fromAllocator_, fromHost_;
};

}  // namespace

UncountedPlaces findUncountedPlaces(const Program& program, const CountedRuntime& runtime) {
  return UncountedFlow(program, runtime).solve();
}

}  // namespace whittle
