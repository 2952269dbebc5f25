// A loop's parameter can share a local with its next value only if nothing reads it after that
// value is made. Otherwise each back edge needs a copy. Two edits avoid that:
//
// - delayUpdates makes the next value after the last read, where nothing needs it sooner.
// - splitLoopParams copies the parameter at the head of the loop, and the reads use the copy.
//
// Linear: an update moves a bounded distance.

#include "lower/stages.h"

namespace whittle {
namespace {

constexpr u32 kMaxUpdateDelay = 64;

// Whether a value has no effect and reads no parameter but this one, so that moving it down keeps
// no other parameter alive.
bool dependsOnlyOn(const Function& fn, Value value, Value param) {
  const Op op = fn.op(value);
  if (op == Op::Param || op == Op::Result || !fn.effects(value).empty()) return false;
  return std::ranges::all_of(fn.operands(value), [&](Value operand) {
    return operand == param || fn.op(operand) != Op::Param ||
           fn.blockOf(operand) != fn.blockOf(param);
  });
}

void delayUpdate(Function& fn, Value update, Value param) {
  Value lastRead;
  u32 distance = 0;
  for (Value inst = fn.next(update); inst && ++distance <= kMaxUpdateDelay; inst = fn.next(inst)) {
    if (fn.isTerminator(inst) || std::ranges::contains(fn.operands(inst), update)) break;
    if (std::ranges::contains(fn.operands(inst), param)) lastRead = inst;
  }
  if (!lastRead) return;
  while (fn.op(fn.next(lastRead)) == Op::Result) lastRead = fn.next(lastRead);
  fn.insertAfter(lastRead, update);
}

// Whether each back edge would need a copy, and would need none if the parameter died at once.
bool outlivesItsUpdates(const Function& fn, const Lifetimes& lifetimes, Value param) {
  const Block header = fn.blockOf(param);
  const RangeSet& lifetime = lifetimes.ranges[lifetimes.indexOf[param]];
  bool hasUpdate = false;
  for (u32 i = 0; i < fn.predecessors(header).size(); ++i) {
    const Value argument = fn.operand(param, i);
    const u32 index = lifetimes.indexOf[argument];
    if (index == kNone || !isBackEdge(fn, fn.predecessors(header)[i].block, header)) continue;
    if (argument == param || !lifetime.overlaps(lifetimes.ranges[index])) return false;
    hasUpdate |=
        lifetimes.definitions[index].step > lifetime.start() && fn.type(argument) == fn.type(param);
  }
  return hasUpdate;
}

// The new parameter receives the arguments, and the old one becomes the copy.
void split(Function& fn, Plan& plan, Lifetimes& lifetimes, Value param) {
  const Point start = lifetimes.definitions[lifetimes.indexOf[param]];
  const Value receiver = fn.addParam(start.block, fn.type(param), fn.operands(param));
  for (u32 i = 0; i < fn.operands(param).size(); ++i) fn.setOperand(param, i, param);
  lifetimes.indexOf.resize(fn.valueCount(), kNone);
  lifetimes.define(receiver, start);
  lifetimes.ranges.emplace_back().append(lifetimes.arena, {start.step, start.step + 1});
  plan.writes.push_back({start.step + 1, param, receiver});
}

}  // namespace

void delayUpdates(Function& fn) {
  for (const Block block : fn.blocks()) {
    for (const Edge edge : fn.successors(block)) {
      if (!isBackEdge(fn, block, edge.block)) continue;
      for (const Value param : fn.params(edge.block)) {
        const Value update = fn.operand(param, edge.index);
        if (fn.blockOf(update) && fn.orderOf(fn.blockOf(update)) >= fn.orderOf(edge.block) &&
            dependsOnlyOn(fn, update, param)) {
          delayUpdate(fn, update, param);
        }
      }
    }
  }
}

void splitLoopParams(Function& fn, Plan& plan, Lifetimes& lifetimes) {
  const u32 count = lifetimes.count();
  for (u32 index = 0; index < count; ++index) {
    const Value value = lifetimes.values[index];
    if (fn.op(value) == Op::Param && outlivesItsUpdates(fn, lifetimes, value)) {
      split(fn, plan, lifetimes, value);
    }
  }
}

}  // namespace whittle
