// Folds constants, removes no-ops and applies identities, in one walk from the entry. Branches fold
// on the way, so a block that is left with one way in sees its arguments in the same walk.
//
// Every rule gives the same bits for every input: floats are exact, and no trap is added or lost.
// Linear, with a bound on the rules applied to one instruction. Integer rules are in
// integer_rules.cpp.

#include <bit>
#include <cmath>

#include "passes/branches.h"
#include "passes/evaluate.h"
#include "passes/integer_ops.h"
#include "passes/no_ops.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace whittle {
namespace {

constexpr int kMaxRulesPerValue = 6;

bool rewriteSelect(Rewriter& out) {
  Function& fn = out.fn;
  const Values operands = fn.operands(out.value);
  const Value ifTrue = operands[0], ifFalse = operands[1], tested = operands[2];
  const Condition condition = simplestCondition(fn, tested);
  if (condition.value != tested && out.isUsedOnce(tested)) {
    if (!condition.isNegated) return out.setOperand(2, condition.value);
    return out.become(fn.instr(out.value), {ifFalse, ifTrue, condition.value});
  }
  if (fn.type(out.value) != Type::I32) return false;
  if (fn.isInteger(ifTrue, 0) && fn.isInteger(ifFalse, 1)) return out.become(Op::I32Eqz, {tested});
  if (fn.isInteger(ifFalse, 0)) {
    if (ifTrue == tested) return out.replaceWith(tested);
    if (fn.isInteger(ifTrue, 1)) return out.become(Op::I32Ne, {tested, ifFalse});
    const bool areFlags = (possibleBits(fn, tested) | possibleBits(fn, ifTrue)) <= 1;
    return areFlags && out.become(Op::I32And, {ifTrue, tested});
  }
  return fn.isInteger(ifTrue, 1) && (possibleBits(fn, tested) | possibleBits(fn, ifFalse)) <= 1 &&
         out.become(Op::I32Or, {ifFalse, tested});
}

// Dividing by a power of two rounds just as multiplying by its reciprocal does, if that is normal.
bool rewriteFloatDivision(Rewriter& out) {
  Function& fn = out.fn;
  const Value divisor = fn.operand(out.value, 1);
  if (fn.op(divisor) != Op::F64Const) return false;
  const auto number = std::bit_cast<double>(fn.instr(divisor).wide());
  int exponent = 0;
  if (std::abs(std::frexp(number, &exponent)) != 0.5 || !std::isnormal(1 / number)) return false;
  const Value reciprocal = fn.constant(Instr::ofWide(Op::F64Const, std::bit_cast<u64>(1 / number)));
  return out.become(Op::F64Mul, {fn.operand(out.value, 0), reciprocal});
}

// A narrow store ignores the upper bits, so what only changes those need not run.
bool rewriteNarrowStore(Rewriter& out) {
  const Function& fn = out.fn;
  const Value stored = fn.operand(out.value, 1);
  if (!out.isUsedOnce(stored)) return false;
  const u32 bits = 8 * infoOf(fn.op(out.value)).accessBytes;
  const Op op = fn.op(stored);
  const bool keepsLowBits =
      narrowIntegerOp(op) == Op::I32And
          ? (~fn.asInteger(fn.operand(stored, 1)).value_or(0) & lowBits(bits)) == 0
          : (op == Op::I32Extend8S && bits == 8) || (op == Op::I32Extend16S && bits <= 16);
  return keepsLowBits && out.setOperand(1, fn.operand(stored, 0));
}

// The store that writes the same bytes from the operand of a conversion.
Op storeBefore(Op store, Op conversion) {
  if (conversion == Op::I32WrapI64) {
    if (store == Op::I32Store) return Op::I64Store32;
    if (store == Op::I32Store16) return Op::I64Store16;
    if (store == Op::I32Store8) return Op::I64Store8;
  } else if (conversion == Op::I64ExtendI32U || conversion == Op::I64ExtendI32S) {
    if (store == Op::I64Store32) return Op::I32Store;
    if (store == Op::I64Store16) return Op::I32Store16;
    if (store == Op::I64Store8) return Op::I32Store8;
  }
  if (store == Op::I32Store && conversion == Op::I32ReinterpretF32) return Op::F32Store;
  if (store == Op::I64Store && conversion == Op::I64ReinterpretF64) return Op::F64Store;
  if (store == Op::F32Store && conversion == Op::F32ReinterpretI32) return Op::I32Store;
  if (store == Op::F64Store && conversion == Op::F64ReinterpretI64) return Op::I64Store;
  return Op::Nop;
}

bool rewriteStore(Rewriter& out) {
  const Function& fn = out.fn;
  const Value stored = fn.operand(out.value, 1);
  Instr instr = fn.instr(out.value);
  if (instr.op >= Op::I32Store8 && rewriteNarrowStore(out)) return true;
  instr.op = storeBefore(instr.op, fn.op(stored));
  return instr.op != Op::Nop && out.isUsedOnce(stored) &&
         out.become(instr, {fn.operand(out.value, 0), fn.operand(stored, 0)});
}

// One address for each place lets later passes compare them. The sum of address and offset does not
// wrap, so it must fit.
bool foldConstantAddress(Rewriter& out) {
  Function& fn = out.fn;
  Instr instr = fn.instr(out.value);
  const Value address = fn.operand(out.value, 0);
  if (instr.wide() == 0 || fn.op(address) != Op::I32Const) return false;
  const u64 sum = fn.instr(address).wide() + instr.wide();
  if (sum > lowBits(31)) return false;
  instr.setWide(0);
  fn.setInstr(out.value, instr);
  return out.setOperand(0, fn.i32(static_cast<u32>(sum)));
}

bool foldGlobal(Rewriter& out) {
  const Value constant = constantOfGlobal(out.fn, out.value);
  return constant && out.replaceWith(constant);
}

bool foldReferenceTest(Rewriter& out) {
  const Function& fn = out.fn;
  const Value reference = fn.operand(out.value, 0);
  if (fn.op(out.value) == Op::RefTest) {
    const Type wanted = Type::fromBits(fn.instr(out.value).a);
    return fn.module().isSubtype(fn.type(reference), wanted) && out.replaceWithInteger(1);
  }
  if (fn.op(reference) == Op::RefNull) return out.replaceWithInteger(1);
  return !fn.type(reference).isNullable() && out.replaceWithInteger(0);
}

bool applyRule(Rewriter& out) {
  Function& fn = out.fn;
  const Op op = fn.op(out.value);
  if (isBetween(op, Op::I32Load, Op::I64Store32)) {
    return foldConstantAddress(out) || (op >= Op::I32Store && rewriteStore(out));
  }
  if (op == Op::GlobalGet) return foldGlobal(out);
  if (isCall(op)) return false;
  if (const Value folded = foldConstants(fn, op, fn.operands(out.value)))
    return out.replaceWith(folded);
  if (const Value same = valueOfNoOp(fn, out.value)) return out.replaceWith(same);
  switch (op) {
    case Op::Select:
    case Op::SelectTyped: return rewriteSelect(out);
    case Op::F64Div: return rewriteFloatDivision(out);
    case Op::RefIsNull:
    case Op::RefTest: return foldReferenceTest(out);
    default: return narrowIntegerOp(op) != Op::Nop && rewriteIntegerOp(out);
  }
}

// Earlier blocks that became unreachable have dropped their edges.
bool isStillReached(const Function& fn, Block block) {
  const std::span<const Edge> edges = fn.predecessors(block);
  return block == Function::entry() || std::any_of(edges.begin(), edges.end(), [&](Edge edge) {
           return !isBackEdge(fn, edge.block, block);
         });
}

void replaceSettledParams(Rewriter& out, Block block) {
  for (const Value param : out.fn.params(block)) {
    const Values arguments = out.fn.operands(param);
    if (arguments.empty() || !std::equal(arguments.begin() + 1, arguments.end(), arguments.begin()))
      continue;
    out.value = param;
    out.replaceWith(arguments[0]);
  }
}

}  // namespace

void simplifyArithmetic(Function& fn, Context& context) {
  Rewriter out(fn, context.goal);
  for (const Block block : fn.blocks()) {
    if (!isStillReached(fn, block)) {
      fn.removeTerminator(block);
      continue;
    }
    replaceSettledParams(out, block);
    for (const Value value : fn.insts(block)) {
      if (fn.isTerminator(value)) break;
      out.value = value;
      for (int applied = 0; applied < kMaxRulesPerValue && fn.blockOf(value); ++applied) {
        if (!applyRule(out)) break;
      }
    }
    foldBranch(fn, block, context.program);
  }
}

}  // namespace whittle
