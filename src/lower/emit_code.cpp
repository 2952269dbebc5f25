// Writes the instructions for each step.
//
// Only now is it known which edges need copies. A br_if with copies becomes an `if` around them and
// a `br`, and a br_table reaches them through a block for each such edge. Copies that depend on
// each other are all pushed before any is set, so a cycle needs no temporary.

#include "lower/edges.h"
#include "lower/guards.h"
#include "lower/stages.h"

namespace whittle {
namespace {

class CodeEmitter {
 public:
  CodeEmitter(const Function& fn, const Plan& plan, const Locals& locals)
      : fn_(fn),
        plan_(plan),
        locals_(locals),
        guards_(fn, plan, code_),
        lastWriter_(locals.types.size(), kNone) {
    code_.locals = locals.types;
    code_.labelCount = plan.scopes.size();
    code_.instrs.reserve(plan.steps.size());
  }

  Code run() && {
    std::span<const Write> writes = plan_.writes;
    for (u32 index = 0; index < plan_.steps.size(); ++index) {
      const Step& step = plan_.steps[index];
      if (step.loc != 0) loc_ = step.loc;
      for (; !writes.empty() && writes[0].step == index; writes = writes.subspan(1))
        write(writes[0]);
      emitStep(step);
    }
    return std::move(code_);
  }

 private:
  using Kind = Step::Kind;
  struct Copy {
    u32 local;
    Value source;
  };

  void add(Instr instr) { code_.instrs.push_back(instr.at(loc_)); }
  void add(Op op, u32 a = 0, u32 b = 0) { add(Instr::of(op, a, b)); }

  void emitStep(const Step& step) {
    switch (step.kind) {
      case Kind::Inst: return emitInst(step.value);
      case Kind::Get: return getOrKeep(step.value);
      case Kind::Set: return add(Op::LocalSet, locals_.ofValue[step.value]);
      case Kind::Tee: return add(Op::LocalTee, locals_.ofValue[step.value]);
      case Kind::Drop: return add(Op::Drop);
      case Kind::Copy: findCopies(step.block, step.edge); return emitCopies();
      case Kind::Br: return jump(step.scope);
      case Kind::BrIf: return branch(step);
      case Kind::BrIfWithResult: return branchWithResult(step);
      case Kind::Table: return branchByTable(step);
      case Kind::If:
        if (step.isNegated) add(Op::I32Eqz);
        return open(step.scope);
      case Kind::Else: return add(Op::Else);
      case Kind::Open: return open(step.scope);
      case Kind::Catch: return startCatch(step);
      case Kind::End: return close(step.scope);
      case Kind::Prepare: return prepare(step);
      case Kind::Enter:
      case Kind::Leave:
      case Kind::Push: return;
    }
  }

  void prepare(const Step& step) {
    const Op op = fn_.op(step.value);
    if (op == Op::BrTable) openTrampolines(step);
    if (!isPlainBranch(op)) guards_.beforeThrower(step.value);
  }

  void get(Value value) {
    const u32 local = locals_.ofValue[value];
    add(local == kNone ? fn_.instr(value) : Instr::of(Op::LocalGet, local));
  }

  // A br_if that is not taken leaves its result, which the next one can use again.
  void getOrKeep(Value value) {
    if (value != dropped_ || code_.instrs.size() != droppedUntil_) return get(value);
    code_.instrs.pop_back();
    dropped_ = {};
  }

  void write(const Write& write) {
    if (write.source) get(write.source);
    add(write.source ? Op::LocalSet : Op::LocalTee, locals_.ofValue[write.target]);
  }

  void emitInst(Value inst) {
    Instr instr = fn_.instr(inst);
    const Immediate immediate = infoOf(instr.op).immediate;
    if (immediate == Immediate::Local) {
      instr.a = locals_.ofVariable[instr.a];
    } else if (instr.op == Op::Rethrow) {
      const Value dispatch = fn_.operand(fn_.operand(inst, 0), 0);
      instr.a = plan_.scopeBefore[fn_.blockOf(dispatch)].index;
    } else if (immediate == Immediate::Label || immediate == Immediate::CastBranch) {
      if (immediate == Immediate::CastBranch) {
        code_.pool.insert(code_.pool.end(), {instr.a, instr.b});
        instr.b = static_cast<u32>(code_.pool.size() - 2);
      }
      instr.a = plan_.scopeBefore[fn_.successor(fn_.blockOf(inst), 0)].index;
    }
    add(instr);
    if (fn_.hasHandlers()) guards_.afterInst(inst);
  }

  // --- Scopes.

  static bool isOmitted(const Scope& scope) { return scope.op == Op::Block && !scope.isBranchedTo; }

  void open(ScopeId id) {
    const Scope& scope = plan_.scopes[id];
    if (isOmitted(scope)) return;
    if (scope.op == Op::Try) guards_.beforeTry(scope, fn_.first(scope.target));
    add(scope.op, scope.type.bits(), id.index);
  }

  void close(ScopeId id) {
    const Scope& scope = plan_.scopes[id];
    if (isOmitted(scope)) return;
    if (code_.instrs.empty()) return add(Op::End);
    const Op last = code_.instrs.back().op;
    if (last == Op::Else) code_.instrs.pop_back();
    // The validator takes the end of an inner scope to be reachable, and would miss the results.
    if (scope.needsFence && (last == Op::End || last == Op::Delegate)) add(Op::Unreachable);
    add(Op::End);
    if (scope.op == Op::Try) guards_.afterTry();
  }

  void startCatch(const Step& step) {
    if (step.edge == 0) guards_.beforeCatches();
    const Block pad = plan_.scopes[step.scope].target;
    const auto [kind, tag] = fn_.handlers(fn_.first(pad)).clauses[step.edge];
    add(kind == CatchKind::Catch ? Instr::of(Op::Catch, tag) : Instr::of(Op::CatchAll));
  }

  // --- Edges.

  // Returns whether there are any.
  bool findCopies(Block block, u32 edge) {
    copies_.clear();
    plan_.forEachCopy(fn_, block, edge, [&](Value param, Value argument) {
      const u32 local = locals_.ofValue[param];
      if (local != locals_.ofValue[argument]) copies_.push_back({local, argument});
    });
    return !copies_.empty();
  }

  bool copiesAreIndependent() {
    ++copyGroup_;
    for (const auto [local, source] : copies_) {
      const u32 from = locals_.ofValue[source];
      if (from != kNone && lastWriter_[from] == copyGroup_) return false;
      lastWriter_[local] = copyGroup_;
    }
    return true;
  }

  void emitCopies() {
    const bool areIndependent = copiesAreIndependent();
    for (const auto [local, source] : copies_) {
      get(source);
      if (areIndependent) add(Op::LocalSet, local);
    }
    if (areIndependent) return;
    for (size_t i = copies_.size(); i-- > 0;) add(Op::LocalSet, copies_[i].local);
  }

  void jump(ScopeId scope) {
    add(scope.index == kBodyLabel ? Instr::of(Op::Return) : Instr::of(Op::Br, scope.index));
  }

  void branch(const Step& step) {
    if (step.isNegated) add(Op::I32Eqz);
    if (!findCopies(step.block, step.edge)) return add(Op::BrIf, step.scope.index);
    add(Op::If, BlockType().bits(), code_.newLabel());
    emitCopies();
    jump(step.scope);
    add(Op::End);
  }

  void branchWithResult(const Step& step) {
    if (step.isNegated) add(Op::I32Eqz);
    add(Op::BrIf, step.scope.index);
    add(Op::Drop);
    // What is left has the type of the label, which for a reference may be wider.
    const Value result = plan_.soleResultOf(fn_, fn_.successor(step.block, step.edge));
    dropped_ = fn_.type(result).isReference() ? Value() : result;
    droppedUntil_ = code_.instrs.size();
  }

  // The index may itself hold a br_table, so the labels are kept on a stack.
  void openTrampolines(const Step& step) {
    for (u32 edge = static_cast<u32>(fn_.successors(step.block).size()); edge-- > 0;) {
      const bool hasCopies = findCopies(step.block, edge);
      tableLabels_.push_back(hasCopies ? code_.newLabel()
                                       : plan_.tableLabels[step.edge + edge].index);
      if (hasCopies) add(Op::Block, BlockType().bits(), tableLabels_.back());
    }
  }

  void branchByTable(const Step& step) {
    const std::span<const u32> cases = fn_.cases(step.value);
    add(Op::BrTable, static_cast<u32>(code_.pool.size()), static_cast<u32>(cases.size()));
    for (const u32 edge : cases) code_.pool.push_back(tableLabels_[tableLabels_.size() - 1 - edge]);
    for (u32 edge = 0; edge < fn_.successors(step.block).size(); ++edge) {
      tableLabels_.pop_back();
      if (!findCopies(step.block, edge)) continue;
      add(Op::End);
      emitCopies();
      jump(plan_.tableLabels[step.edge + edge]);
    }
  }

  const Function& fn_;
  const Plan& plan_;
  const Locals& locals_;
  Code code_;
  Guards guards_;
  SourceLoc loc_ = 0;
  std::vector<Copy> copies_;
  std::vector<u32> lastWriter_;  // For each local, the latest group of copies that set it.
  u32 copyGroup_ = 0;
  Value dropped_;
  size_t droppedUntil_ = 0;  // The size of the code just after that drop.
  std::vector<u32> tableLabels_;
};

}  // namespace

Code emitCode(const Function& fn, const Plan& plan, const Locals& locals) {
  return CodeEmitter(fn, plan, locals).run();
}

}  // namespace whittle
