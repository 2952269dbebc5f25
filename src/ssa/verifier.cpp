// Checks the invariants that function.h lists.

#include "ssa/ssa.h"
#include "ssa/users.h"
#include "support/error.h"

namespace whittle {
namespace {

class SsaVerifier {
 public:
  explicit SsaVerifier(const Function& fn)
      : fn_(fn), module_(fn.module()), dominators_(fn), ranks_(fn.valueCount()) {}

  void run() {
    u32 rank = 0;
    forEachValue(fn_, [&](Value value) { ranks_[value] = ++rank; });
    expect(fn_.predecessors(Function::entry()).empty(), "the entry has a predecessor");
    expect(fn_.params(Function::entry()).size() == fn_.signature().params.size(),
           "the entry's parameters are not the function's");
    for (const Block block : fn_.blocks()) {
      block_ = block;
      value_ = Value();
      expect(static_cast<bool>(fn_.terminator(block)), "the block is empty");
      checkEdges();
      for (const Value param : fn_.params(block)) checkParam(value_ = param);
      for (const Value value : fn_.insts(block)) checkInst(value_ = value);
    }
  }

 private:
  void expect(bool holds, const char* fault) const {
    if (holds) return;
    std::string where = "b" + std::to_string(block_.index);
    if (value_) {
      where += ", v" + std::to_string(value_.index) + " (" +
               std::string(infoOf(fn_.op(value_)).name) + ")";
    }
    throw Error(ErrorCode::Internal, "broken SSA at " + where + ": " + fault);
  }

  void checkEdges() const {
    u32 index = 0;
    for (const Edge edge : fn_.successors(block_)) {
      const Edge back = fn_.predecessors(edge.block)[edge.index];
      expect(back.block == block_ && back.index == index++, "an edge's two ends disagree");
      expect(!isBackEdge(fn_, block_, edge.block) || dominators_.dominates(edge.block, block_),
             "the control flow is irreducible");
    }
    expect(!fn_.isPad(block_) || fn_.params(block_).empty(), "a pad has parameters");
  }

  void checkAvailable(Value used, Block where, u32 beforeRank) const {
    if (fn_.isConstant(used)) return;
    const Block home = fn_.blockOf(used);
    expect(home && ranks_[used] != 0, "it uses a removed value");
    expect(home == where ? ranks_[used] < beforeRank : dominators_.dominates(home, where),
           "a definition does not dominate its use");
  }

  void checkType(Value used, Type expected) const {
    expect(module_.isSubtype(fn_.type(used), expected), "an operand has the wrong type");
  }

  void checkTypes(Values operands, std::span<const Type> expected) const {
    for (size_t i = 0; i < expected.size(); ++i) checkType(operands[i], expected[i]);
  }

  void checkParam(Value param) const {
    const std::span<const Edge> edges = fn_.predecessors(block_);
    expect(fn_.uses(param).size() == edges.size(), "it lacks an argument for each edge");
    for (u32 i = 0; i < edges.size(); ++i) {
      checkAvailable(fn_.operand(param, i), edges[i].block, kNone);
      checkType(fn_.operand(param, i), fn_.type(param));
    }
  }

  void checkInst(Value value) const {
    expect(fn_.blockOf(value) == block_, "it names another block");
    expect(!fn_.isConstant(value), "a constant is in a block");
    for (const Value used : fn_.uses(value)) checkAvailable(used, block_, ranks_[value]);
    expect(fn_.roots(value).empty() || isCall(fn_.op(value)), "only a call has roots");
    checkSuccessors(value);
    checkOperands(value);
  }

  void checkSuccessors(Value value) const {
    const Op op = fn_.op(value);
    const OpInfo& info = infoOf(op);
    if (!fn_.isTerminator(value)) {
      expect(!info.isPolymorphic && !info.effects.has(Effect::Branches),
             "a terminator is inside the block");
      return;
    }
    const size_t count = fn_.successors(block_).size();
    if (op == Op::BrTable) {
      for (const u32 successor : fn_.cases(value)) expect(successor < count, "a case has no edge");
    } else if (op == Op::Dispatch) {
      expect(count - fn_.handlers(value).clauses.size() <= 1, "the edges do not match the clauses");
    } else if (op == Op::Throw || op == Op::ThrowRef || op == Op::Rethrow) {
      expect(count == 0 || (count == 1 && fn_.isPad(fn_.successor(block_, 0))), "it needs a pad");
    } else if (info.isPolymorphic) {
      expect(count == (op == Op::Br ? 1 : 0), "it has the wrong number of edges");
    } else {
      expect(isCall(op) || info.effects.has(Effect::Branches), "the block has no terminator");
      expect(count == 2 && fn_.isPad(fn_.successor(block_, 1)) == isCall(op),
             "it needs two edges, with a pad only for a call");
    }
  }

  void checkOperands(Value value) const {
    const Instr& instr = fn_.instr(value);
    const OpInfo& info = infoOf(instr.op);
    const Values operands = fn_.operands(value);
    if (instr.op == Op::Result || instr.op == Op::Caught) {
      checkProjection(value);
    } else if (instr.op == Op::Return) {
      expect(operands.size() == fn_.signature().results.size(), "it has the wrong operand count");
      checkTypes(operands, fn_.signature().results);
    } else if (instr.op == Op::BrIf || instr.op == Op::BrTable) {
      checkType(operands[0], Type::I32);
    } else if (isCall(instr.op) || (!info.effects.has(Effect::Branches) && !info.isPolymorphic)) {
      expect(operands.size() == arityOf(module_, instr).pops, "it has the wrong operand count");
      if (isCall(instr.op)) checkTypes(operands, calleeSignature(module_, instr).params);
      if (instr.op == Op::LocalSet) checkType(operands[0], fn_.variables()[instr.a]);
      if (!info.hasFixedType) return;
      expect(fn_.type(value) == info.result, "it has the wrong type");
      for (u32 i = info.accessBytes > 0 ? 1 : 0; i < info.paramCount; ++i) {
        checkType(operands[i], info.paramKinds[i]);
      }
    }
  }

  void checkProjection(Value value) const {
    const Value source = fn_.operand(value, 0);
    const Value before = fn_.previous(value);
    if (before && before != source) {
      expect(fn_.op(before) == Op::Result && fn_.operand(before, 0) == source,
             "a result is apart from its source");
    } else if (!before) {
      const std::span<const Edge> edges = fn_.predecessors(block_);
      expect(edges.size() == 1 && fn_.terminator(edges[0].block) == source,
             "a result is not on its terminator's edge");
    }
  }

  const Function& fn_;
  const Module& module_;
  Dominators dominators_;
  IdMap<Value, u32> ranks_;
  Block block_ = Function::entry();
  Value value_;
};

}  // namespace

void verify(Function& fn) {
  fn.orderBlocks();
  SsaVerifier(fn).run();
}

}  // namespace whittle
