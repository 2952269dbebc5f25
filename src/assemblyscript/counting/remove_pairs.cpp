// post-assemblyscript: removes retains together with their releases.
//
//   a = retain(x); f(a); release(a)  =>  f(x)
//
// The unit is a balanced group of holds (holds.h) that start at retains and end at releases.
// Without it, an object's count is one lower while the hold is open, and the same afterwards.
// Counts decide something only where one is lowered or cycles are collected, so the group can go if
// all of these are true:
//
// 1. The object has a count where the hold starts. Otherwise the pair is what frees it.
// 2. Wherever the hold is open and a count may fall below what it was when the hold started, the
//    object has an owner: an older hold that stays open, or a parameter on which every caller has
//    one. An owner that is removed too passes the same test at the same place, so the oldest stays
//    and the count never reaches 0. Calls are judged by call_facts.h. Removed releases lower
//    nothing, and releases that stand in a row may run in any order.
// 3. In a program that can have cycles, the object also has an owner wherever a reference is
// stored.
//    That store may close a cycle, which is found only if a release comes after it.
//
// So every object is freed by the same release as before, or by a neighbour in the same row.
//
// This relies on what the runtime itself relies on: the program uses no freed object, and nobody
// else gives up a count that a function goes on to release. That a reference in a field or global
// is counted is proved in uncounted_places.cpp. Time is linear in instructions, times the open
// holds, which have a budget.

#include <algorithm>

#include "assemblyscript/counting/call_facts.h"
#include "ssa/users.h"

namespace whittle {
namespace {

// How many instructions are searched for the rest of a row of releases.
constexpr u32 kMaxReleaseRow = 32;

const char* explanationOf(Reason reason) {
  switch (reason) {
    case Reason::NeverReleased: return "no release gives this count up";
    case Reason::Stored: return "the reference is stored";
    case Reason::Thrown: return "the reference is thrown";
    case Reason::PassedIn:
    case Reason::NotRetained: return "the release is reached by a value that is not retained here";
    case Reason::Unbalanced: return "retains and releases do not balance on every path";
    case Reason::TooManyHolds: return "too many references are held at once";
    case Reason::Returned: return "the reference is returned";
    case Reason::FromCall: return "the release gives up a count that a call returned";
    case Reason::Allocation: return kFirstCountReason;
    case Reason::MayBeUncounted: return "the object may have no other count, so this pair frees it";
    case Reason::MayLeakCycle: return "a store may close a cycle that only this release would find";
    default: return "the object may lose its other counts before the release";
  }
}

// asc compiles `old = next` to
//
//   if (next != old) { next = retain(next); release(old); }  old = next;
//
// Where the two are equal, the hold is old's. This names it so while holds are followed, and puts
// `next` back afterwards, which lets the test fold away once its branch is empty.
class Reassignments {
 public:
  Reassignments(Function& fn, const CountedRuntime& runtime) : fn_(fn) {
    for (const Block block : fn.blocks()) {
      if (fn.predecessors(block).size() != 2) continue;
      for (const Value join : fn.params(block)) {
        for (const u32 side : {0, 1}) {
          const Value other = fn.operand(join, 1 - side);
          if (runtime.isRetain(fn, other) && fn.operand(other, 0) == fn.operand(join, side)) {
            nameOldValue(join, side);
          }
        }
      }
    }
  }

  void restore() {
    for (const auto& [use, value] : changes_) {
      fn_.setOperand(use.user, use.index, fn_.resolve(value));
    }
  }

 private:
  void nameOldValue(Value join, u32 side) {
    const Value next = fn_.operand(join, side);
    const auto equal = equalityIntoJoin(fn_, join, side);
    if (!equal || (equal->first != next && equal->second != next)) return;
    const Value old = equal->first == next ? equal->second : equal->first;
    fn_.setOperand(join, side, old ? old : fn_.i32(0));
    changes_.push_back({{join, side}, next});
  }

  Function& fn_;
  std::vector<std::pair<Use, Value>> changes_;
};

// Decides which groups of one function stay.
class PairJudge {
 public:
  PairJudge(const Function& fn, const CountedRuntime& runtime, const CallFacts& facts)
      : fn_(fn),
        runtime_(runtime),
        facts_(facts),
        origins_(facts.originsOf(fn)),
        holds_(fn, runtime, origins_),
        owners_(fn, runtime),
        isKept_(fn.valueCount()),
        reasons_(fn.valueCount()) {
    for (u32 index = 0; index < fn.valueCount(); ++index) {
      const Reason reason = holds_.reasonFor(Value(index));
      if (reason != Reason::None) keep(Value(index), reason);
    }
    holds_.walk([&](Value inst, Values open) { judge(inst, open); });
    isKept_.solve();
  }

  // For a retain or a release; None if it can go.
  Reason reasonFor(Value call) const {
    const Value hold = runtime_.isRetain(fn_, call) ? call : fn_.operand(call, 0);
    const u32 group = holds_.groupOf(hold);
    if (!isKept_[group]) return Reason::None;
    return reasons_[group] == Reason::None ? Reason::MayDie : reasons_[group];
  }

 private:
  void keep(Value hold, Reason reason) {
    const u32 group = holds_.groupOf(hold);
    if (!isKept_[group]) reasons_[group] = reason;
    isKept_.state(group);
  }

  bool hasOwner(Value value) const {
    const auto needed = owners_.paramsNeededBy(value);
    return needed && facts_.areBorrowed(fn_, *needed);
  }

  // Visits the holds that may yet be removed and that have no owner among the older ones.
  void forEachUnowned(Values open, FunctionRef<void(Value)> visit) {
    owners_.clear();
    for (const Value hold : open) {
      if (!isKept_[holds_.groupOf(hold)] && !hasOwner(hold)) visit(hold);
      owners_.add(hold);
    }
  }

  void judge(Value inst, Values open) {
    if (runtime_.isRetain(fn_, inst)) return judgeRetain(inst, open);
    if (runtime_.isRelease(fn_, inst)) return judgeRelease(inst, open);
    if (isCall(fn_.op(inst)) && facts_.mayLowerCounts(fn_, inst)) {
      forEachUnowned(open, [&](Value hold) { keep(hold, Reason::MayDie); });
    } else if (runtime_.hasCycles && facts_.mayStoreReference(fn_, inst, origins_)) {
      forEachUnowned(open, [&](Value hold) { keep(hold, Reason::MayLeakCycle); });
    }
  }

  void judgeRetain(Value retain, Values open) {
    const Origin origin = origins_[fn_.operand(retain, 0)];
    if (!facts_.mayBeUncounted(fn_, origin)) return;
    owners_.clear();
    for (const Value hold : open) owners_.add(hold);
    if (hasOwner(retain)) return;
    keep(retain, origin.has(Origin::Fresh) ? Reason::Allocation : Reason::MayBeUncounted);
  }

  void judgeRelease(Value release, Values open) {
    const Value released = fn_.operand(release, 0);
    const auto place = std::ranges::find(open, released);
    const Values older(open.begin(), place);
    const bool sparesOlder = place != open.end() && onlyUndoesItself(released);
    forEachUnowned(openAfterRow(release, open), [&](Value hold) {
      if (sparesOlder && std::ranges::count(older, hold) > 0) return;
      isKept_.imply(holds_.groupOf(released), holds_.groupOf(hold));
    });
  }

  // Whether releasing the hold leaves each count at least where it was when the hold started.
  bool onlyUndoesItself(Value hold) const {
    if (fn_.isJoin(hold) || runtime_.allocatorCollects) return false;
    if (runtime_.isRetain(fn_, hold)) {
      const Value object = fn_.operand(hold, 0);
      if (!facts_.mayBeUncounted(fn_, origins_[object])) return true;
      if (!runtime_.isAllocation(fn_, object) || fn_.previous(hold) != object) return false;
    } else if (origins_.passesThrough(hold) && !runtime_.isStatic(fn_, fn_.operand(hold, 0))) {
      return false;
    }
    // The object may be freed, and then releases what was stored in it since.
    return !facts_.mayMoveCounts(fn_);
  }

  Values openAfterRow(Value release, Values open) {
    remaining_.assign(open.begin(), open.end());
    Value inst = release;
    for (u32 length = 0; length < kMaxReleaseRow && inst; ++length, inst = fn_.next(inst)) {
      if (runtime_.isRelease(fn_, inst)) {
        std::erase(remaining_, fn_.operand(inst, 0));
      } else if (isCall(fn_.op(inst)) || !fn_.effects(inst).empty()) {
        break;
      }
    }
    return remaining_;
  }

  const Function& fn_;
  const CountedRuntime& runtime_;
  const CallFacts& facts_;
  const Origins origins_;
  const Holds holds_;
  Owners owners_;
  Implications isKept_;  // By group.
  std::vector<Reason> reasons_;
  std::vector<Value> remaining_;
};

void removePairsIn(Function& fn, const CountedRuntime& runtime, const CallFacts& facts,
                   Notes& notes) {
  std::vector<Value> calls;
  forEachInst(fn, [&](Value inst) {
    if (runtime.isCount(fn, inst)) calls.push_back(inst);
  });
  if (calls.empty()) return;

  const PairJudge judge(fn, runtime, facts);
  const Loops loops(fn);
  std::erase_if(calls, [&](Value call) {
    const Reason reason = judge.reasonFor(call);
    if (reason == Reason::None) return false;
    notes.explainKept(runtime.isRetain(fn, call) ? Subject::Retain : Subject::Release, fn.loc(call),
                      loops.depth(fn.blockOf(call)), explanationOf(reason));
    return true;
  });
  for (const Value call : calls) removeCountCall(fn, call, runtime, notes);
}

}  // namespace

void removeCountPairs(Program& program, const CallGraph& graph) {
  const CountedRuntime* runtime = countedRuntimeOf(program);
  if (!runtime) return;

  // The last run explains what is left.
  for (Notes& notes : program.notes) {
    std::erase_if(notes.remarks, [](const Remark& remark) {
      return remark.subject == Subject::Retain || remark.subject == Subject::Release;
    });
  }
  forEachLiveBody(
      program, [&](Function& fn) { removeStaticCounts(fn, *runtime, program.notes[fn.index()]); });
  moveReturnedRetains(program, graph, *runtime);

  std::vector<Reassignments> reassignments;
  forEachBodyBottomUp(program, graph,
                      [&](Function& fn) { reassignments.emplace_back(fn, *runtime); });
  const CallFacts facts(program, graph, *runtime);
  forEachLiveBody(program, [&](Function& fn) {
    removePairsIn(fn, *runtime, facts, program.notes[fn.index()]);
  });
  for (Reassignments& each : reassignments) each.restore();
}

}  // namespace whittle
