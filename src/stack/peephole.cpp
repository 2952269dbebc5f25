// Shortens runs of two or three instructions:
//
//   get x  set x          =>                        const 0  add        =>
//   const 0  eq           =>  eqz                   lt  eqz             =>  ge       (not floats)
//   sub  eqz              =>  eq                    eqz  eqz  br_if     =>  br_if
//   const 64  add         =>  const -64  sub        const 64  lt_u      =>  const 63  le_u
//
// It looks at the end of what it has written, so one rewrite can enable the next. Each makes the
// code shorter, which keeps it linear.

#include "stack/code_edits.h"
#include "stack/conditions.h"
#include "stack/passes.h"
#include "wasm/binary.h"
#include "wasm/comparisons.h"

namespace whittle {
namespace {

// The i32 instruction that does what an i64 one does, so that each rule is written once.
constexpr Op asI32Op(Op op) {
  const auto shifted = [&](Op from, Op to) {
    return static_cast<Op>(static_cast<int>(op) - static_cast<int>(from) + static_cast<int>(to));
  };
  if (op >= Op::I64Eqz && op <= Op::I64GeU) return shifted(Op::I64Eqz, Op::I32Eqz);
  if (op >= Op::I64Clz && op <= Op::I64Rotr) return shifted(Op::I64Clz, Op::I32Clz);
  return op;
}

bool leavesOperandAsItIs(Op op, i64 constant) {
  switch (op) {
    case Op::I32Add:
    case Op::I32Sub:
    case Op::I32Or:
    case Op::I32Xor:
    case Op::I32Shl:
    case Op::I32ShrS:
    case Op::I32ShrU: return constant == 0;
    case Op::I32Mul:
    case Op::I32DivS:
    case Op::I32DivU: return constant == 1;
    case Op::I32And: return constant == -1;
    default: return false;
  }
}

struct ConstantOperation {
  Op op;
  i64 constant;
};

// The same operation with a constant that may be shorter. Signed LEBs reach one further below zero
// than above, so it is the constants just past a boundary that gain.
std::optional<ConstantOperation> withOtherConstant(Op op, i64 constant) {
  const bool isPositive = constant > 0;
  if (isPositive && op == Op::I32Add) return ConstantOperation{Op::I32Sub, -constant};
  if (isPositive && op == Op::I32Sub) return ConstantOperation{Op::I32Add, -constant};
  constexpr std::pair<Op, Op> kOneApart[] = {{Op::I32LtS, Op::I32LeS},
                                             {Op::I32LtU, Op::I32LeU},
                                             {Op::I32GeS, Op::I32GtS},
                                             {Op::I32GeU, Op::I32GtU}};
  for (const auto [higher, lower] : kOneApart) {
    if (isPositive && op == higher) return ConstantOperation{lower, constant - 1};
    if (constant < -1 && op == lower) return ConstantOperation{higher, constant + 1};
  }
  return std::nullopt;
}

// Rules out nearly every pair without a branch, which would mispredict at each instruction.
bool mayMatch(const Instr& before, const Instr& last) {
  // 0, 1, -1, and a power of two or its complement, which is where LEBs grow.
  const u64 bits =
      before.op == Op::I32Const ? static_cast<u64>(static_cast<i32>(before.a)) : before.wide();
  const u64 magnitude = static_cast<i64>(bits) < 0 ? ~bits : bits;
  const u32 isSpecial = u32{(magnitude & (magnitude - 1)) == 0} & u32{magnitude - 2 >= 62};
  const u32 isConstant = u32{before.op == Op::I32Const} | u32{before.op == Op::I64Const};
  const u32 isOperator = u32{last.op >= Op::I32Eqz} & u32{last.op <= Op::I64Rotr};
  const u32 isSameLocal =
      u32{accessesLocal(before.op)} & u32{accessesLocal(last.op)} & u32{before.a == last.a};
  const u32 testsZero =
      u32{before.op == Op::I32Eqz} | u32{last.op == Op::I32Eqz} | u32{last.op == Op::I64Eqz};
  return ((isConstant & isSpecial & isOperator) | isSameLocal | testsZero) != 0;
}

class PeepholeWriter {
 public:
  explicit PeepholeWriter(std::vector<Instr>& instrs) : instrs_(instrs) {}

  void run() {
    for (size_t i = 0; i < instrs_.size(); ++i) {
      if (instrs_[i].op == Op::Nop) continue;
      instrs_[size_++] = instrs_[i];
      while (size_ >= 2 && mayMatch(fromEnd(1), fromEnd(0)) && rewriteEnd()) {
      }
    }
    instrs_.resize(size_);
  }

 private:
  Instr& fromEnd(size_t distance) { return instrs_[size_ - 1 - distance]; }

  // Replaces the last `count` instructions, and returns true for the rule to return.
  bool replace(size_t count, std::initializer_list<Instr> replacement) {
    const SourceLoc loc = fromEnd(0).loc;
    size_ -= count;
    for (const Instr& instr : replacement) instrs_[size_++] = instr.at(loc);
    return true;
  }

  bool rewriteEnd() {
    const Instr last = fromEnd(0);
    const Instr before = fromEnd(1);
    switch (before.op) {
      case Op::I32Const: return rewriteOnConstant(before, static_cast<i32>(before.a), last.op);
      case Op::I64Const: return rewriteOnConstant(before, static_cast<i64>(before.wide()), last.op);
      case Op::LocalGet:
      case Op::LocalTee: return rewriteSelfCopy(before, last);
      case Op::I32Eqz: return rewriteAfterEqz(last);
      default: return asI32Op(last.op) == Op::I32Eqz && rewriteZeroTest(before.op);
    }
  }

  bool rewriteSelfCopy(const Instr& source, const Instr& write) {
    if ((write.op != Op::LocalSet && write.op != Op::LocalTee) || write.a != source.a) return false;
    if (write.op == Op::LocalTee) return replace(2, {source});
    return source.op == Op::LocalTee ? replace(2, {write}) : replace(2, {});
  }

  bool rewriteZeroTest(Op producer) {
    if (const std::optional<Op> negated = negatedComparison(producer)) {
      return replace(2, {Instr::of(*negated)});
    }
    switch (producer) {
      case Op::I32Sub:
      case Op::I32Xor: return replace(2, {Instr::of(Op::I32Eq)});
      case Op::I64Sub:
      case Op::I64Xor: return replace(2, {Instr::of(Op::I64Eq)});
      case Op::I64ExtendI32S:
      case Op::I64ExtendI32U: return replace(2, {Instr::of(Op::I32Eqz)});
      default: return false;
    }
  }

  bool rewriteAfterEqz(const Instr& last) {
    if (size_ < 3) return false;
    const Instr& tested = fromEnd(2);
    if (last.op == Op::I32Eqz && isBoolean(tested)) return replace(2, {});
    const bool onlyTests = last.op == Op::If || last.op == Op::BrIf || last.op == Op::Select ||
                           last.op == Op::SelectTyped;
    return onlyTests && tested.op == Op::I32Eqz && replace(3, {last});
  }

  bool rewriteOnConstant(const Instr& constant, i64 value, Op user) {
    if (user < Op::I32Eqz || user > Op::I64Rotr) return false;
    const Op op = asI32Op(user);
    const Instr eqz = Instr::of(constant.op == Op::I64Const ? Op::I64Eqz : Op::I32Eqz);
    if (op == Op::I32Eqz) return replace(2, {Instr::of(Op::I32Const, value == 0)});
    if (leavesOperandAsItIs(op, value)) return replace(2, {});
    if ((value == 0 && (op == Op::I32Eq || op == Op::I32LeU)) || (value == 1 && op == Op::I32LtU)) {
      return replace(2, {eqz});
    }
    if ((value == 0 && (op == Op::I32Ne || op == Op::I32GtU)) || (value == 1 && op == Op::I32GeU)) {
      return replace(2, {eqz, Instr::of(Op::I32Eqz)});
    }
    if (value == 1 && user == Op::I32And && size_ >= 3 && isBoolean(fromEnd(2))) {
      return replace(2, {});
    }
    return (value >= 64 || value < -64) && shortenConstant(constant, value, user);
  }

  bool shortenConstant(const Instr& constant, i64 value, Op user) {
    const std::optional<ConstantOperation> other = withOtherConstant(asI32Op(user), value);
    if (!other) return false;
    const Instr shorter = constant.op == Op::I64Const
                              ? Instr::ofWide(Op::I64Const, static_cast<u64>(other->constant))
                              : Instr::of(Op::I32Const, static_cast<u32>(other->constant));
    const int widthOffset = static_cast<int>(user) - static_cast<int>(asI32Op(user));
    const auto op = static_cast<Op>(static_cast<int>(other->op) + widthOffset);
    return encodedSize(shorter) < encodedSize(constant) && replace(2, {shorter, Instr::of(op)});
  }

  std::vector<Instr>& instrs_;
  size_t size_ = 0;
};

}  // namespace

void applyPeepholes(Code& code, const StackContext&) { PeepholeWriter(code.instrs).run(); }

}  // namespace whittle
