// Passes values on the operand stack instead of in locals.
//
// The steps are rebuilt from last to first, and each one's operands from last to first, so the last
// use of a value to be met is the first to run. There the value is made available in one of two
// ways, with a tee if it has other uses:
//
// - It waits on the stack. The steps in between, whole blocks and loops included, go into the gap
//   before the next operand. The earlier operands must exist by then. This is tried first: it keeps
//   the order, in which the old value of a variable dies before the new one is made.
// - Its instruction moves down to the use, if it conflicts with no effect in between. Only one
//   without effects and with one use leaves its block, and never for a loop.
//
// Otherwise it goes through a local. Linear: the search for conflicts is bounded.

#include "lower/edges.h"
#include "lower/stages.h"
#include "wasm/comparisons.h"

namespace whittle {
namespace {

// A value that would have to move past more steps than this goes through a local.
constexpr u32 kMaxStepsCrossed = 32;

class Stackifier {
 public:
  Stackifier(Function& fn, const Loops& loops, Plan& plan)
      : fn_(fn),
        loops_(loops),
        plan_(plan),
        steps_(std::move(plan.steps)),
        values_(fn.valueCount()),
        states_(steps_.size()),
        cursor_(static_cast<u32>(steps_.size())) {}

  void run() {
    survey();
    plan_.steps.clear();
    plan_.steps.reserve(2 * steps_.size());
    work_.push_back({.kind = Work::Until});
    while (!work_.empty()) {
      const Work work = work_.back();
      if (work.kind == Work::Until && !states_[work.step].isPlaced) {
        const u32 index = lastUnplaced();
        // The operands of an awaited step are free to wait in turn.
        if (index == work.step && !work.scope) work_.pop_back();
        place(index);
        continue;
      }
      work_.pop_back();
      if (work.kind == Work::Operand) provide(work);
      if (work.kind == Work::Prepare) prepare(work);
      if (work.scope) add({.kind = Kind::Open, .scope = work.scope});
    }
    std::ranges::reverse(plan_.steps);
  }

 private:
  using Kind = Step::Kind;

  struct ValueState {
    u32 step = 0;          // That defines it.
    u32 unplacedUses = 0;  // Not counting copies.
    bool needsLocal = false;
    bool staysOnStack = false;
  };
  struct StepState {
    u32 lastControl = 0;  // The latest step up to this one that is not an ordinary instruction.
    bool isPlaced = false;
  };
  // Something to be put before what has been placed so far.
  struct Work {
    enum : u8 {
      Operand,  // `value`, for the user at `step`.
      Until,    // Every step back to `step`, and then the opening of `scope` if there is one.
      Prepare,  // The marker before the operands of the user at `step`.
    } kind;
    // The latest definition that this entry or an earlier one still has to find.
    u32 latestNeeded = 0;
    u32 step = 0;
    Value value;
    ScopeId scope;
  };

  void add(const Step& step) { plan_.steps.push_back(step); }
  void push(Work work) {
    work.latestNeeded = std::max(work.latestNeeded, work_.back().latestNeeded);
    work_.push_back(work);
  }

  Values operandsOf(const Step& step) {
    switch (step.kind) {
      case Kind::Inst:
        return fn_.op(step.value) == Op::Rethrow ? Values() : fn_.operands(step.value);
      case Kind::Leave:
      case Kind::Table: return fn_.operands(step.value);
      case Kind::Push:
      case Kind::BrIf:
      case Kind::If: return {&step.value, 1};
      case Kind::BrIfWithResult:
        resultAndCondition_ = {plan_.soleResultOf(fn_, fn_.successor(step.block, step.edge)),
                               step.value};
        return resultAndCondition_;
      default: return {};
    }
  }
  // The first of the values that a step leaves on the stack.
  Value resultOf(const Step& step) const {
    if (step.kind == Kind::Enter) return plan_.incoming(fn_, step.block);
    if (step.kind != Kind::Inst) return {};
    return fn_.type(step.value) != Type::Void ? step.value : asResult(fn_, fn_.next(step.value));
  }
  Value nextResult(Value result) const {
    return fn_.op(result) == Op::Result ? asResult(fn_, fn_.next(result)) : Value();
  }

  void survey() {
    u32 lastControl = 0;
    for (u32 index = 0; index < steps_.size(); ++index) {
      const Step& step = steps_[index];
      if (step.kind != Kind::Inst || fn_.isTerminator(step.value)) lastControl = index;
      states_[index].lastControl = lastControl;
      for (const Value operand : operandsOf(step)) ++values_[operand].unplacedUses;
      for (Value result = resultOf(step); result; result = nextResult(result)) {
        values_[result].step = index;
      }
      if (step.kind == Kind::Enter) surveyParams(step.block, index);
    }
  }

  void surveyParams(Block block, u32 index) {
    for (const Value param : fn_.params(block)) {
      values_[param].step = index;
      if (param == plan_.blockResults[block]) continue;
      for (const Value argument : fn_.operands(param)) values_[argument].needsLocal = true;
    }
  }

  u32 lastUnplaced() {
    while (states_[cursor_ - 1].isPlaced) --cursor_;
    return cursor_ - 1;
  }

  void place(u32 index) {
    const Step& step = steps_[index];
    states_[index].isPlaced = true;
    if (const Value result = resultOf(step)) storeResults(result, step.loc);
    if (step.kind == Kind::End) awaitOpening(step.scope);
    if (step.kind == Kind::Inst) commuteIfHelpful(step.value);
    if (step.kind != Kind::Push && step.kind != Kind::Leave) add(step);
    if (needsPreparing(step)) {
      // Other calls must stay out of the try_table around this one.
      const bool isSealed = step.kind == Kind::Inst && padOf(fn_, step.value);
      sealedUser_ = isSealed ? index : sealedUser_;
      push({.kind = Work::Prepare, .latestNeeded = isSealed ? kNone : 0, .step = index});
    }
    for (const Value operand : operandsOf(step)) {
      push({.kind = Work::Operand,
            .latestNeeded = values_[operand].step,
            .step = index,
            .value = operand});
    }
  }

  bool needsPreparing(const Step& step) const {
    if (step.isChoice()) return true;
    if (step.kind != Kind::Inst || !fn_.hasHandlers()) return false;
    const Op op = fn_.op(step.value);
    if (!fn_.isTerminator(step.value)) return fn_.effects(step.value).has(Effect::Throws);
    return !isTailCall(op) && infoOf(op).effects.has(Effect::Throws);
  }

  void prepare(const Work& work) {
    if (work.step == sealedUser_) sealedUser_ = kNone;
    Step marker = steps_[work.step];
    if (marker.kind != Kind::Inst) marker.value = fn_.terminator(marker.block);
    marker.kind = Kind::Prepare;
    add(marker);
  }

  void awaitOpening(ScopeId id) {
    const Scope& scope = plan_.scopes[id];
    const bool opensLate = scope.op == Op::Try || (scope.op == Op::Block && scope.target);
    push({.kind = Work::Until, .step = scope.firstStep, .scope = opensLate ? id : ScopeId()});
    // Nothing waits across the start of an arm or a loop, so what is needed outside is safe.
    if (!opensLate) work_.back().latestNeeded = 0;
  }

  // The first result lies deepest, so it is stored last.
  void storeResults(Value first, SourceLoc loc) {
    for (Value result = first; result; result = nextResult(result)) {
      const ValueState& state = values_[result];
      if (state.needsLocal) {
        add({.kind = state.staysOnStack ? Kind::Tee : Kind::Set, .loc = loc, .value = result});
      } else if (!state.staysOnStack) {
        add({.kind = Kind::Drop, .loc = loc});
      }
    }
  }

  // Puts the operand that is defined later last, if the other could not move past it.
  void commuteIfHelpful(Value inst) {
    const Values operands = fn_.operands(inst);
    if (operands.size() != 2) return;
    const Value first = operands[0], second = operands[1];
    const ValueState& earlier = values_[second];
    if (values_[first].step <= earlier.step || earlier.unplacedUses != 1) return;
    if (!isOnStackAtFirst(second) || canMove(second)) return;
    const std::optional<Op> swapped = withOperandsSwapped(fn_.op(inst));
    if (!swapped || steps_[earlier.step].sequence != steps_[values_[inst].step].sequence) return;
    fn_.setOp(inst, *swapped);
    fn_.setOperand(inst, 0, second);
    fn_.setOperand(inst, 1, first);
  }

  bool isOnStackAtFirst(Value value) const {
    const Block block = fn_.blockOf(value);
    return block && (fn_.op(value) != Op::Param || plan_.blockResults[block] == value);
  }

  void provide(const Work& work) {
    const Value value = work.value;
    ValueState& state = values_[value];
    if (--state.unplacedUses == 0 && isOnStackAtFirst(value)) {
      if (isRightBefore(value)) return move(value, work.step);
      if (fn_.op(value) == Op::Result && waitWithSiblings(work)) return;
      if (resultOf(steps_[state.step]) == value && canWait(value, work.step, work_.back())) {
        return wait(value);
      }
      if (canMove(value)) return move(value, work.step);
    }
    state.needsLocal = true;
    add({.kind = Kind::Get, .loc = steps_[work.step].loc, .value = value});
  }

  bool isRightBefore(Value value) {
    const Step& last = steps_[lastUnplaced()];
    return last.kind == Kind::Inst && last.value == value && sealedUser_ == kNone;
  }

  bool canMove(Value value) {
    if (fn_.op(value) == Op::Param || fn_.op(value) == Op::Result) return false;
    const u32 from = values_[value].step;
    const u32 to = lastUnplaced();
    const Effects effects = fn_.effects(value);
    if (sealedUser_ != kNone && effects.has(Effect::Throws)) return false;
    if (states_[to].lastControl > from) {
      const Loop loop = loops_.loopOf(steps_[to].block);
      return effects.empty() && !values_[value].needsLocal &&
             (!loop || loops_.contains(loop, steps_[from].block));
    }
    if (effects.empty()) return true;
    if (to - from > kMaxStepsCrossed) return false;
    const Effects conflicting = conflictsOf(effects);
    for (u32 index = from + 1; index <= to; ++index) {
      if (states_[index].isPlaced) continue;
      if (fn_.effects(steps_[index].value).hasAny(conflicting)) return false;
    }
    return true;
  }

  void move(Value value, u32 user) {
    values_[value].staysOnStack = true;
    // Its operands are now needed where it lands.
    const u32 index = values_[value].step;
    steps_[index].sequence = steps_[user].sequence;
    place(index);
  }

  bool canWait(Value value, u32 user, const Work& before) const {
    const u32 index = values_[value].step;
    if (before.latestNeeded >= index) return false;
    if (steps_[index].sequence != steps_[user].sequence) return false;
    if (steps_[index].kind != Kind::Enter) return true;
    // The earlier operands go before all the code that gives the value.
    const Step& giver = steps_[index - 1];
    const u32 start = giver.kind == Kind::End ? plan_.scopes[giver.scope].firstStep : index - 1;
    if (before.latestNeeded >= start) return false;
    // Whatever is due next would go just before the start, which must then be within a block.
    const bool isAnythingDue = before.kind != Work::Until || before.step >= start;
    return !isAnythingDue || (giver.kind != Kind::Catch && steps_[start].kind != Kind::Open);
  }

  void wait(Value value) {
    values_[value].staysOnStack = true;
    const u32 index = values_[value].step;
    const u32 giver = steps_[index].kind == Kind::Enter ? index - 1 : index;
    push({.kind = Work::Until, .latestNeeded = index, .step = giver});
  }

  // Handles the last of several results, if they are all consecutive operands and used only there.
  bool waitWithSiblings(const Work& work) {
    const u32 count = fn_.instr(work.value).a;
    if (count == 0 || nextResult(work.value) || work_.size() <= count) return false;
    if (values_[work.value].needsLocal) return false;
    Value result = work.value;
    for (u32 depth = 1; depth <= count; ++depth) {
      result = fn_.previous(result);
      const ValueState& state = values_[result];
      if (work_[work_.size() - depth].value != result) return false;
      if (state.unplacedUses != 1 || state.needsLocal) return false;
    }
    if (!canWait(result, work.step, work_[work_.size() - count - 1])) return false;
    work_.resize(work_.size() - count);
    for (Value each = result; each; each = nextResult(each)) values_[each].staysOnStack = true;
    wait(result);
    return true;
  }

  Function& fn_;
  const Loops& loops_;
  Plan& plan_;
  std::vector<Step> steps_;
  IdMap<Value, ValueState> values_;
  std::vector<StepState> states_;
  std::vector<Work> work_;
  u32 cursor_;  // No step from here on is unplaced.
  u32 sealedUser_ = kNone;
  std::array<Value, 2> resultAndCondition_;
};

}  // namespace

void stackify(Function& fn, const Loops& loops, Plan& plan) { Stackifier(fn, loops, plan).run(); }

}  // namespace whittle
