// Folds constants and applies the identities of src/rules/rules.def, in one walk from the entry.
// Branches fold on the way, so a block that is left with one way in sees its arguments in the same
// walk.
//
// Every rule gives the same bits for every input: floats are exact, and no trap is added or lost.
// Linear, with a bound on the rules applied to one instruction.

#include "analysis/evaluate.h"
#include "passes/branches.h"
#include "passes/fold_constants.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace whittle {
namespace {

constexpr int kMaxRulesPerValue = 6;

// One address for each place lets later passes compare them. The sum of address and offset does not
// wrap, so it must fit.
void foldConstantAddress(Function& fn, Value access) {
  Instr instr = fn.instr(access);
  const Value address = fn.operand(access, 0);
  if (instr.wide() == 0 || fn.op(address) != Op::I32Const) return;
  const u64 sum = fn.instr(address).wide() + instr.wide();
  if (sum > lowBits(31)) return;
  instr.setWide(0);
  fn.setInstr(access, instr);
  fn.setOperand(access, 0, fn.i32(static_cast<u32>(sum)));
}

// What the type of a reference tells about a test or cast of it.
Value foldReferenceOp(Function& fn, Value value) {
  const Value reference = fn.operand(value, 0);
  const auto isOfType = [&](Type type) { return fn.module().isSubtype(fn.type(reference), type); };
  switch (fn.op(value)) {
    case Op::RefTest: return isOfType(Type::fromBits(fn.instr(value).a)) ? fn.i32(1) : Value();
    case Op::RefIsNull:
      if (fn.op(reference) == Op::RefNull) return fn.i32(1);
      return fn.type(reference).isNullable() ? Value() : fn.i32(0);
    default: return isOfType(fn.type(value)) ? reference : Value();
  }
}

Value foldInst(Function& fn, Value value) {
  const Op op = fn.op(value);
  switch (op) {
    case Op::GlobalGet: return constantOfGlobal(fn, value);
    case Op::RefIsNull:
    case Op::RefTest:
    case Op::RefAsNonNull:
    case Op::RefCast: return foldReferenceOp(fn, value);
    default: break;
  }
  const Operation operation = infoOf(op).operation;
  if (operation == Operation::None) return {};
  if (operation != Operation::Load && operation != Operation::Store) {
    return foldConstants(fn, fn.instr(value), fn.operands(value));
  }
  foldConstantAddress(fn, value);
  return {};
}

void simplifyInst(Function& fn, Rewriter& rewriter, Value value) {
  for (int applied = 0; applied < kMaxRulesPerValue; ++applied) {
    if (const Value folded = foldInst(fn, value)) return rewriter.replace(value, folded);
    if (!rewriter.rewrite(value) || !fn.blockOf(value)) return;
  }
}

// Earlier blocks that became unreachable have dropped their edges.
bool isStillReached(const Function& fn, Block block) {
  const std::span<const Edge> edges = fn.predecessors(block);
  return block == Function::entry() || std::any_of(edges.begin(), edges.end(), [&](Edge edge) {
           return !isBackEdge(fn, edge.block, block);
         });
}

void replaceSettledParams(Function& fn, Rewriter& rewriter, Block block) {
  for (const Value param : fn.params(block)) {
    const Values arguments = fn.operands(param);
    if (arguments.empty() || !std::equal(arguments.begin() + 1, arguments.end(), arguments.begin()))
      continue;
    rewriter.replace(param, arguments[0]);
  }
}

}  // namespace

void simplifyArithmetic(Function& fn, Context& context) {
  Rewriter rewriter(fn);
  for (const Block block : fn.blocks()) {
    if (!isStillReached(fn, block)) {
      fn.removeTerminator(block);
      continue;
    }
    replaceSettledParams(fn, rewriter, block);
    for (const Value value : fn.insts(block)) {
      if (fn.isTerminator(value)) break;
      simplifyInst(fn, rewriter, value);
    }
    foldBranch(fn, block, context.program);
  }
}

}  // namespace whittle
