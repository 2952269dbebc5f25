// Write barriers. `__link(parent, child)` acts only if the child is white and the parent is black,
// or pinned while the collector marks.
//
// removeBarriers drops the call if the child is null, or if the parent is an
// object of this function that cannot have been blackened. A new object is white. The collector
// reaches it through the shadow stack only in the step that ends marking and makes everything white
// again. So it stays white, or gray, until a GC point follows its escape.
//
// inlineBarriers calls the rest only if they might act. An object on the heap is black only while
// the collector marks, whereas a static one can pass for black at any time. So a new global is kept
// at __heap_base, or at the highest address during marking:
//
//   __link(parent, child)  =>  if (parent < limit) __link(parent, child)
//
// Both are linear; the walk from an escape has a budget.

#include <algorithm>

#include "assemblyscript/roots.h"
#include "assemblyscript/tracing.h"
#include "ssa/emitter.h"
#include "ssa/users.h"

namespace whittle {
namespace {

// The instructions that one function's searches may visit, per instruction that it has.
constexpr u32 kBarrierStepsPerValue = 8;

std::vector<Value> findBarriers(const Function& fn, const Runtime& runtime) {
  std::vector<Value> barriers;
  for (const Value value : fn.calls()) {
    if (fn.isCallTo(value, runtime.link)) barriers.push_back(value);
  }
  return barriers;
}

// Walks back from a barrier to the allocation of its parent, looking for an escape before a GC
// point.
class FreshParents {
 public:
  FreshParents(const Function& fn, const Program& program)
      : fn_(fn),
        program_(program),
        users_(fn),
        escapeOf_(fn.valueCount()),
        visits_(2 * size_t{fn.blockCount()}),
        steps_(kBarrierStepsPerValue * fn.valueCount()) {}

  bool isNeverBlack(Value parent, Value barrier) {
    if (parent != marked_) markEscapes(parent);
    pending_.assign(1, {barrier, false});
    while (!pending_.empty()) {
      const auto [start, hasGcPoint] = pending_.back();
      pending_.pop_back();
      if (!walkBack(start, hasGcPoint, barrier)) return false;
    }
    return true;
  }

 private:
  struct Path {
    Value start;
    bool hasGcPoint;
  };

  bool letsEscape(Use use) const {
    const Value user = use.user;
    if (use.index >= fn_.operands(user).size()) return false;  // A root.
    if (fn_.isCallTo(user, program_.runtime->link)) return use.index != 0;
    return use.index != 0 || infoOf(fn_.op(user)).immediate != Immediate::Access;
  }

  // Any other use of the address counts, arithmetic too. A parameter takes it at the jump.
  void markEscapes(Value parent) {
    marked_ = parent;
    for (const Use use : users_[parent]) {
      if (!letsEscape(use)) continue;
      const bool isParam = fn_.op(use.user) == Op::Param;
      escapeOf_[isParam ? fn_.terminator(blockOfUse(fn_, use)) : use.user] = parent;
    }
    steps_ -= std::min(steps_, static_cast<u32>(users_[parent].size()));
  }

  bool walkBack(Value start, bool hasGcPoint, Value barrier) {
    for (Value value = start; value; value = fn_.previous(value)) {
      if (value == marked_) return true;
      if (steps_ == 0) return false;
      --steps_;
      hasGcPoint |= isCall(fn_.op(value)) && isGcPoint(program_, fn_, value);
      if (hasGcPoint && escapeOf_[value] == marked_) return false;
    }
    for (const Edge edge : fn_.predecessors(fn_.blockOf(start))) {
      Value& visit = visits_[(2 * size_t{edge.block.index}) + (hasGcPoint ? 1 : 0)];
      if (visit != barrier) pending_.push_back({fn_.terminator(edge.block), hasGcPoint});
      visit = barrier;
    }
    return true;
  }

  const Function& fn_;
  const Program& program_;
  Users users_;
  Value marked_;
  IdMap<Value, Value> escapeOf_;
  std::vector<Value> visits_;  // By block and hasGcPoint: the last barrier that came by.
  std::vector<Path> pending_;
  u32 steps_;
};

// Makes the limit follow the collector's state.
void maintainLimit(Function& fn, u32 limit, const Runtime& runtime) {
  for (const Value set : fn.globalAccesses()) {
    if (fn.op(set) != Op::GlobalSet || fn.instr(set).a != runtime.state) continue;
    Emitter emitter(fn, set);
    const Value isMarking =
        emitter.emit(Op::I32Eq, {fn.operand(set, 0), fn.i32(kCollectorMarking)});
    emitter.setGlobal(limit,
                      emitter.select(Type::I32, fn.i32(~0U), fn.i32(runtime.heapBase), isMarking));
  }
}

Value emitMayAct(Emitter& test, Value parent, u32 limit) {
  return test.emit(Op::I32LtU, {parent, test.getGlobal(limit)});
}

void guardBarrier(Function& fn, Value barrier, u32 limit) {
  const Block before = fn.blockOf(barrier);
  const Block after = fn.splitBlock(fn.next(barrier));
  const Block slow = fn.addBlock(before);
  fn.setCold(slow);
  fn.append(slow, barrier);
  Emitter(fn, slow, fn.loc(barrier)).jump(after);
  Emitter test(fn, before, fn.loc(barrier));
  test.branch(emitMayAct(test, fn.operand(barrier, 0), limit), slow, after);
}

// For the callers that get no test of their own.
void returnEarly(Function& link, u32 limit) {
  const Block rest = link.splitBlock(link.first(Function::entry()));
  const Block exit = link.addBlock(Function::entry());
  Emitter(link, exit, 0).leave();
  Emitter test(link, Function::entry(), 0);
  test.branch(emitMayAct(test, link.params(Function::entry())[0], limit), rest, exit);
}

}  // namespace

void removeBarriers(Function& fn, Context& context) {
  context.notes.markExamined(Subject::Barrier);
  const Runtime* runtime = runtimeOf(context.program, RuntimeKind::Incremental);
  if (runtime == nullptr || runtime->link == kNone) return;
  std::vector<Value> needless;
  std::optional<FreshParents> freshParents;
  for (const Value barrier : findBarriers(fn, *runtime)) {
    const Value parent = fn.operand(barrier, 0);
    const Value child = fn.operand(barrier, 1);
    const bool isNew = fn.isCallTo(parent, runtime->newObject);
    if (isNew && !freshParents) freshParents.emplace(fn, context.program);
    // With any other child, a null parent aborts.
    const bool isInert = isNew ? isPermanent(fn, child, *runtime) : fn.isInteger(child, 0);
    if (isInert || (isNew && freshParents->isNeverBlack(parent, barrier))) {
      needless.push_back(barrier);
    } else if (context.program.explains && !fn.isCold(fn.blockOf(barrier))) {
      context.notes.explainKept(
          Subject::Barrier, fn.loc(barrier), context.loops().depth(fn.blockOf(barrier)),
          isNew ? "the object escapes, and a collection may follow, before this store"
                : "stores a reference in an object that may be old");
    }
  }
  for (const Value barrier : needless) fn.remove(barrier);
  context.notes.countRemoved(Subject::Barrier, static_cast<u32>(needless.size()));
}

void inlineBarriers(Program& program, const CallGraph& /*graph*/) {
  const Runtime* runtime = runtimeOf(program, RuntimeKind::Incremental);
  if (runtime == nullptr || runtime->link == kNone ||
      program.summaries[runtime->link].callCount == 0)
    return;
  const u32 limit = addWordGlobal(program.module, "~barrier_limit", runtime->heapBase);
  forEachLiveBody(program, [&](Function& fn) {
    maintainLimit(fn, limit, *runtime);
    for (const Value barrier : findBarriers(fn, *runtime)) {
      const bool isStatic = fn.isConstant(fn.operand(barrier, 0));
      if (!isStatic && !fn.isCold(fn.blockOf(barrier))) guardBarrier(fn, barrier, limit);
    }
  });
  returnEarly(*program.body(runtime->link), limit);
}

}  // namespace whittle
