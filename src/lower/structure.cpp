// Turns the layout into steps with nested scopes.
//
// Each follower gets a `block` that ends where it starts, the last one outermost; a legacy pad gets
// a `try`. The walk knows at each point which block comes next if control falls through, so a jump
// there needs no branch, and a conditional edge there becomes an `if`, whose label then serves for
// the other branches to that block as well.
//
// Linear, with an explicit stack of tasks.

#include "lower/block_types.h"
#include "lower/edges.h"
#include "lower/stages.h"
#include "wasm/comparisons.h"

namespace whittle {
namespace {

class Structurer {
 public:
  Structurer(Function& fn, const Layout& layout, BlockResults results, const UseCounts& uses)
      : fn_(fn), layout_(layout), uses_(uses), exit_(fn.blockCount()), labels_(exit_.index + 1) {
    plan_.blockResults = std::move(results);
    plan_.scopeBefore.assign(exit_.index + 1);
    plan_.steps.reserve(fn.valueCount() + 3 * fn.blocks().size());
  }

  Plan run() && {
    // With several results every return is explicit, so that no scope needs their type.
    const std::span<const Type> results = fn_.signature().results;
    const Type type = results.empty() ? Type() : results[0];
    const ScopeId body =
        plan_.scopes.push({.type = type, .isBranchedTo = true, .needsFence = results.size() > 1});
    plan_.scopeBefore[exit_] = body;
    next_ = results.size() <= 1 ? exit_ : Block();
    defer(Action::Close, {}, body);
    defer(Action::Visit, Function::entry());
    while (!tasks_.empty()) {
      const Task task = tasks_.back();
      tasks_.pop_back();
      next_ = task.next;
      sequence_ = task.sequence;
      perform(task);
    }
    return std::move(plan_);
  }

 private:
  using Kind = Step::Kind;
  enum class Action : u8 { Visit, Follow, Catch, SecondArm, SkippedArm, Close };
  struct Task {
    Action action;
    Block block;
    ScopeId scope;
    u32 edge;
    u32 fallThroughs;  // Into `next`, when the task was made.
    Block next;
    u32 sequence;
  };
  struct Labels {
    ScopeId loop;
    ScopeId openIf;  // The outermost open `if` that ends where the block starts.
    u32 fallThroughs = 0;
  };
  struct Condition {
    Value value;
    u32 trueEdge;  // The successor taken when the value is not zero.
    bool isNegatable;
  };

  void perform(const Task& task) {
    switch (task.action) {
      case Action::Visit: return visit(task.block);
      case Action::Follow: return follow(task.block, task.scope);
      case Action::Catch:
        add({.kind = Kind::Catch, .edge = task.edge, .scope = task.scope});
        startSequence();
        return visit(fn_.successor(task.block, task.edge));
      case Action::SecondArm: return secondArm(task);
      case Action::SkippedArm:
        add({.kind = Kind::Else});
        copy(task.block, task.edge);
        ++labels_[next_].fallThroughs;
        return close(task.scope);
      case Action::Close: return close(task.scope);
    }
  }

  void defer(Action action, Block block, ScopeId scope = {}, u32 edge = 0) {
    const u32 fallThroughs = next_ ? labels_[next_].fallThroughs : 0;
    tasks_.push_back({action, block, scope, edge, fallThroughs, next_, sequence_});
  }
  void add(Step step) {
    step.sequence = sequence_;
    if (!step.block) step.block = current_;
    plan_.steps.push_back(step);
  }
  u32 stepCount() const { return static_cast<u32>(plan_.steps.size()); }
  void startSequence() { sequence_ = ++sequenceCount_; }

  // The type of a scope whose end falls through to `next_`.
  BlockType fallThroughType() const {
    return next_ ? plan_.scopes[plan_.scopeBefore[next_]].type : BlockType();
  }
  ScopeId addScope(Op op, BlockType type, Block target, u32 firstStep) {
    return plan_.scopes.push({.op = op, .type = type, .target = target, .firstStep = firstStep});
  }
  void close(ScopeId scope) {
    const Block target = plan_.scopes[scope].target;
    if (target && labels_[target].openIf == scope) labels_[target].openIf = {};
    add({.kind = Kind::End, .scope = scope});
  }

  void visit(Block block) {
    current_ = block;
    if (layout_.isLoopHeader(block)) openLoop(block);
    add({.kind = Kind::Enter});
    const Value terminator = fn_.terminator(block);
    for (Value inst = fn_.first(block); inst != terminator; inst = fn_.next(inst)) {
      if (fn_.op(inst) != Op::Result && fn_.op(inst) != Op::Caught) addInst(Kind::Inst, inst);
    }
    if (fn_.op(terminator) == Op::BrIf) condition_ = conditionOf(block);
    openScopes(layout_.followers(block), stepCount());
    terminate(block, terminator);
  }

  void addInst(Kind kind, Value inst) { add({.kind = kind, .loc = fn_.loc(inst), .value = inst}); }

  void openLoop(Block header) {
    // The copies on the way in belong to the loop: nothing may be read between them and it.
    const bool hasCopies = plan_.steps.back().kind == Kind::Copy &&
                           fn_.op(fn_.terminator(plan_.steps.back().block)) == Op::Br;
    openScopes(layout_.loopFollowers(header), stepCount() - hasCopies);
    const ScopeId loop = addScope(Op::Loop, fallThroughType(), header, stepCount());
    labels_[header].loop = loop;
    add({.kind = Kind::Open, .scope = loop});
    defer(Action::Close, {}, loop);
    startSequence();
  }

  void openScopes(std::span<const Block> followers, u32 firstStep) {
    for (size_t i = followers.size(); i-- > 0;) {
      const Block follower = followers[i];
      const bool isTry = fn_.isPad(follower);
      const ScopeId scope = isTry ? addScope(Op::Try, fallThroughType(), follower, firstStep)
                                  : addScope(Op::Block, entryType(follower), follower, firstStep);
      plan_.scopeBefore[follower] = scope;
      defer(Action::Follow, follower, scope);
      if (isTry) continue;
      const Op reachedBy = fn_.op(fn_.terminator(fn_.predecessors(follower)[0].block));
      next_ = isPlainBranch(reachedBy) ? follower : Block();
      if (next_) continue;
      plan_.scopes[scope].isBranchedTo = true;
      plan_.scopes[scope].needsFence = static_cast<bool>(plan_.incoming(fn_, follower));
    }
  }

  BlockType entryType(Block block) const {
    if (const Value result = plan_.blockResults[block]) return fn_.type(result);
    return blockTypeOf(fn_.module(), incomingTypes(fn_, block));
  }

  void follow(Block follower, ScopeId scope) {
    if (!fn_.isPad(follower)) {
      close(scope);
      return visit(follower);
    }
    defer(Action::Close, {}, scope);
    for (size_t i = fn_.handlers(fn_.first(follower)).clauses.size(); i-- > 0;) {
      defer(Action::Catch, follower, scope, static_cast<u32>(i));
    }
  }

  void terminate(Block block, Value terminator) {
    const Op op = fn_.op(terminator);
    if (op == Op::Br) return jump(block, 0);
    if (op == Op::BrIf) return branch(block);
    if (op == Op::BrTable) return branchByTable(block, terminator);
    // A first arm that returns needs no `else`, which leaves the nesting flat.
    if (op == Op::Return && next_ == exit_ && tasks_.back().action != Action::SecondArm) {
      ++labels_[exit_].fallThroughs;
      return addInst(Kind::Leave, terminator);
    }
    addInst(Kind::Inst, terminator);
    if (!infoOf(op).isPolymorphic) defer(Action::Visit, fn_.successor(block, isCall(op) ? 0 : 1));
  }

  Block targetOf(Block block, u32 edge) const {
    const Block target = fn_.successor(block, edge);
    return layout_.isExit(target) ? exit_ : target;
  }
  bool leadsBack(Block block, u32 edge) const {
    return isBackEdge(fn_, block, fn_.successor(block, edge));
  }
  bool leadsInline(Block block, u32 edge) const {
    return layout_.isInline(fn_.successor(block, edge)) && !leadsBack(block, edge);
  }
  bool leadsToNext(Block block, u32 edge) const {
    return targetOf(block, edge) == next_ && !leadsBack(block, edge);
  }
  bool hasLabel(Block target) const {
    return labels_[target].openIf || plan_.scopes[plan_.scopeBefore[target]].isBranchedTo;
  }

  ScopeId takeLabel(Block block, u32 edge) {
    const Block target = targetOf(block, edge);
    const Labels& labels = labels_[target];
    if (leadsBack(block, edge)) return labels.loop;
    const ScopeId scope = labels.openIf ? labels.openIf : plan_.scopeBefore[target];
    plan_.scopes[scope].isBranchedTo = true;
    return scope;
  }

  SourceLoc branchLoc(Block block) const { return fn_.loc(fn_.terminator(block)); }
  void copy(Block block, u32 edge) {
    add({.kind = Kind::Copy, .loc = branchLoc(block), .block = block, .edge = edge});
  }

  // Follows an edge unconditionally.
  void jump(Block block, u32 edge) {
    const Edge end = fn_.successors(block)[edge];
    if (const Value result = plan_.blockResults[end.block]) {
      add({.kind = Kind::Push, .loc = branchLoc(block), .value = fn_.operand(result, end.index)});
    }
    copy(block, edge);
    if (leadsInline(block, edge)) {
      defer(Action::Visit, end.block);
    } else if (leadsToNext(block, edge)) {
      ++labels_[next_].fallThroughs;
    } else {
      add({.kind = Kind::Br, .loc = branchLoc(block), .scope = takeLabel(block, edge)});
    }
  }

  void branchByTable(Block block, Value table) {
    addInst(Kind::Table, table);
    plan_.steps.back().edge = static_cast<u32>(plan_.tableLabels.size());
    for (u32 edge = 0; edge < fn_.successors(block).size(); ++edge) {
      plan_.tableLabels.push_back(takeLabel(block, edge));
    }
  }

  // Looks through the negations that only this branch uses, and removes them.
  Condition conditionOf(Block block) {
    const Value terminator = fn_.terminator(block);
    Value value = fn_.operand(terminator, 0);
    u32 trueEdge = 0;
    while (fn_.op(value) == Op::I32Eqz && uses_[value] == 1 && isLastStep(value)) {
      plan_.steps.pop_back();
      value = fn_.operand(value, 0);
      trueEdge ^= 1;
    }
    return {value, trueEdge, uses_[value] == 1 && negatedComparison(fn_.op(value))};
  }
  bool isLastStep(Value inst) const {
    return plan_.steps.back().kind == Kind::Inst && plan_.steps.back().value == inst;
  }
  static bool isFreeToTest(const Condition& condition, u32 edge) {
    return condition.isNegatable || condition.trueEdge == edge;
  }

  // Adds an If or BrIf whose condition holds on `edge`.
  void test(Kind kind, Block block, u32 edge, ScopeId scope) {
    const Value value = condition_.value;
    if (edge != condition_.trueEdge && condition_.isNegatable) {
      fn_.setOp(value, *negatedComparison(fn_.op(value)));
    }
    add({.kind = kind,
         .isNegated = !isFreeToTest(condition_, edge),
         .loc = branchLoc(block),
         .value = value,
         .edge = edge,
         .scope = scope});
  }

  void branch(Block block) {
    const bool isInline[] = {leadsInline(block, 0), leadsInline(block, 1)};
    if (isInline[0] && isInline[1]) {
      if (branchWithResult(block, 0) || branchWithResult(block, 1)) return;
      const u32 first = layout_.comesBefore(targetOf(block, 0), targetOf(block, 1)) ? 0 : 1;
      return openIf(block, first, Action::SecondArm);
    }
    // The edge that control is to run into; the other one branches.
    const u32 staying = isInline[0] || (!isInline[1] && leadsToNext(block, 0)) ? 0 : 1;
    const u32 leaving = staying ^ 1;
    if (isInline[staying] && leadsToNext(block, leaving) &&
        !(hasLabel(next_) && isFreeToTest(condition_, leaving))) {
      return openIf(block, staying, Action::SkippedArm);
    }
    test(Kind::BrIf, block, leaving, takeLabel(block, leaving));
    jump(block, staying);
  }

  // Tries a br_if that takes a result along, which unlike an `if` needs a label to exist anyway.
  bool branchWithResult(Block block, u32 edge) {
    const Block giver = fn_.successor(block, edge);
    if (!plan_.soleResultOf(fn_, giver)) return false;
    const bool returns = fn_.successors(giver).empty();
    const Block target = returns ? exit_ : fn_.successor(giver, 0);
    if (target == next_ && !(hasLabel(target) && isFreeToTest(condition_, edge))) return false;
    test(Kind::BrIfWithResult, block, edge,
         returns ? plan_.scopeBefore[exit_] : takeLabel(giver, 0));
    jump(block, edge ^ 1);
    return true;
  }

  void openIf(Block block, u32 edge, Action otherArm) {
    const ScopeId scope = addScope(Op::If, fallThroughType(), next_, stepCount());
    if (next_ && !hasLabel(next_)) labels_[next_].openIf = scope;
    test(Kind::If, block, edge, scope);
    defer(otherArm, block, scope, edge ^ 1);
    startSequence();
    jump(block, edge);
  }

  // If control never reaches the end of the first arm, the second simply follows the `if`.
  void secondArm(const Task& task) {
    Scope& scope = plan_.scopes[task.scope];
    const bool isEndReached =
        scope.isBranchedTo || (next_ && labels_[next_].fallThroughs != task.fallThroughs);
    const bool endsWithTypedScope = scope.type.bits() != 0 && plan_.steps.back().kind == Kind::End;
    if (isEndReached || endsWithTypedScope) {
      add({.kind = Kind::Else});
      defer(Action::Close, {}, task.scope);
      startSequence();
    } else {
      scope.type = {};
      close(task.scope);
    }
    jump(task.block, task.edge);
  }

  Function& fn_;
  const Layout& layout_;
  const UseCounts& uses_;
  const Block exit_;  // Stands for the end of the body.
  Plan plan_;
  IdMap<Block, Labels> labels_;
  std::vector<Task> tasks_;
  Block current_;
  Condition condition_{};  // Of the current block.
  Block next_;             // Where falling through leads; none if it must not happen.
  u32 sequence_ = 0, sequenceCount_ = 0;
};

}  // namespace

Plan structure(Function& fn, const Layout& layout, BlockResults results, const UseCounts& uses) {
  return Structurer(fn, layout, std::move(results), uses).run();
}

}  // namespace whittle
