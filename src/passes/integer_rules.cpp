// Identities of wrapping integer arithmetic, for both widths. A constant operand moves to the
// right. No rule removes an operation that could trap.

#include <bit>

#include "passes/evaluate.h"
#include "passes/integer_ops.h"
#include "passes/rewriter.h"
#include "wasm/comparisons.h"

namespace whittle {
namespace {

class IntegerRules {
 public:
  explicit IntegerRules(Rewriter& rewriter)
      : out_(rewriter),
        fn_(rewriter.fn),
        op_(narrowIntegerOp(fn_.op(rewriter.value))),
        left_(fn_.operands(rewriter.value).front()),
        right_(fn_.operands(rewriter.value).back()),
        type_(fn_.type(left_)),
        width_(widthOf(type_)) {}

  bool apply() {
    if (op_ == Op::I32Eqz) return rewriteEqz();
    if (isBetween(op_, Op::I32Clz, Op::I32Popcnt)) return false;
    if (fn_.isConstant(left_) && !fn_.isConstant(right_)) {
      if (const auto swapped = withOperandsSwapped(op_)) return become(*swapped, right_, left_);
    }
    const auto constant = fn_.asInteger(right_);
    if (!constant) return rewriteTwoValues();
    return isIntegerComparison(op_) ? rewriteComparison(*constant) : rewriteArithmetic(*constant);
  }

 private:
  // `value` as an operation on a constant.
  struct WithConstant {
    Op op = Op::Nop;
    Value operand;
    u64 constant = 0;
  };

  WithConstant split(Value value) const {
    const Op op = narrowIntegerOp(fn_.op(value));
    if (!isBetween(op, Op::I32Add, Op::I32Rotr)) return {};
    const auto constant = fn_.asInteger(fn_.operand(value, 1));
    return constant ? WithConstant{op, fn_.operand(value, 0), *constant} : WithConstant{};
  }
  WithConstant splitIfUsedOnce(Value value) const {
    return out_.isUsedOnce(value) ? split(value) : WithConstant{};
  }

  u64 allOnes() const { return lowBits(width_); }
  u64 signBit() const { return u64{1} << (width_ - 1); }
  bool isNonNegative(Value value) const { return possibleBits(fn_, value) < signBit(); }
  bool isNegation(Value value) const {
    return narrowIntegerOp(fn_.op(value)) == Op::I32Sub && fn_.isInteger(fn_.operand(value, 0), 0);
  }

  bool become(Op narrow, Value left, Value right) {
    return out_.become(integerOpFor(fn_.type(left), narrow), {left, right});
  }
  bool become(Op narrow, Value left, u64 right) {
    return become(narrow, left, fn_.integer(fn_.type(left), right));
  }
  bool becomeEqz(Value operand) {
    return out_.become(integerOpFor(fn_.type(operand), Op::I32Eqz), {operand});
  }

  bool rewriteEqz() {
    const Op inner = fn_.op(left_);
    if (inner == Op::I32Eqz) {
      const Value tested = fn_.operand(left_, 0);
      return possibleBits(fn_, tested) <= 1 && out_.replaceWith(tested);
    }
    if (!out_.isUsedOnce(left_)) return false;
    if (inner == Op::I64ExtendI32U || inner == Op::I64ExtendI32S)
      return becomeEqz(fn_.operand(left_, 0));
    const Op narrow = narrowIntegerOp(inner);
    const Values operands = fn_.operands(left_);
    if (const auto negated = negatedComparison(inner))
      return out_.become(*negated, {operands[0], operands[1]});
    if (narrow == Op::I32Sub || narrow == Op::I32Xor)
      return become(Op::I32Eq, operands[0], operands[1]);
    const WithConstant sum = split(left_);
    return sum.op == Op::I32Add && become(Op::I32Eq, sum.operand, -sum.constant);
  }

  bool rewriteTwoValues() {
    if (left_ == right_ && (isIntegerComparison(op_) || op_ == Op::I32Sub || op_ == Op::I32Xor)) {
      return out_.replaceWithInteger(evaluate(op_, 0, 0).value_or(0));
    }
    if (isShift(op_)) {
      // A shift reads only the low bits of its count.
      const WithConstant count = split(right_);
      const bool isMasked = count.op == Op::I32And && count.constant % width_ == width_ - 1;
      return isMasked && out_.isUsedOnce(right_) && out_.setOperand(1, count.operand);
    }
    if (op_ != Op::I32Add && op_ != Op::I32Sub) return false;
    if (isNegation(right_) && out_.isUsedOnce(right_)) {
      return become(op_ == Op::I32Add ? Op::I32Sub : Op::I32Add, left_, fn_.operand(right_, 1));
    }
    if (op_ == Op::I32Add) {
      return isNegation(left_) && out_.isUsedOnce(left_) &&
             become(Op::I32Sub, right_, fn_.operand(left_, 1));
    }
    if (narrowIntegerOp(fn_.op(left_)) != Op::I32Add) return false;
    if (fn_.operand(left_, 0) == right_) return out_.replaceWith(fn_.operand(left_, 1));
    return fn_.operand(left_, 1) == right_ && out_.replaceWith(fn_.operand(left_, 0));
  }

  bool rewriteComparison(u64 constant) {
    if (op_ == Op::I32Eq || op_ == Op::I32Ne) return rewriteEquality(constant);
    // An ordering is monotonic, so if it agrees at both ends of the range it is decided.
    const u64 highest = possibleBits(fn_, left_);
    const bool isSigned = infoOf(op_).name.ends_with('s');
    const bool wraps = isSigned && highest >= signBit();
    const Op op = fn_.op(out_.value);
    const auto atLowest = evaluate(op, wraps ? signBit() : 0, constant);
    if (atLowest == evaluate(op, wraps ? signBit() - 1 : highest, constant)) {
      return out_.replaceWithInteger(atLowest.value_or(0));
    }
    if ((op_ == Op::I32LtU && constant == 1) || (op_ == Op::I32LeU && constant == 0))
      return becomeEqz(left_);
    if ((op_ == Op::I32GeU && constant == 1) || (op_ == Op::I32GtU && constant == 0)) {
      return become(Op::I32Ne, left_, u64{0});
    }
    return false;
  }

  bool rewriteEquality(u64 constant) {
    if (op_ == Op::I32Eq && constant == 0) return becomeEqz(left_);
    const u64 bits = possibleBits(fn_, left_);
    if ((constant & ~bits) != 0) return out_.replaceWithInteger(op_ == Op::I32Ne ? 1 : 0);
    if (op_ == Op::I32Ne && constant == 1 && bits == 1) return becomeEqz(left_);
    if (fn_.op(left_) == Op::I64ExtendI32U && out_.isUsedOnce(left_)) {
      return become(op_, fn_.operand(left_, 0), constant);
    }
    const WithConstant inner = splitIfUsedOnce(left_);
    if (inner.op == Op::I32Add) return become(op_, inner.operand, constant - inner.constant);
    return inner.op == Op::I32Xor && become(op_, inner.operand, constant ^ inner.constant);
  }

  bool rewriteArithmetic(u64 constant) {
    if (isShift(op_)) return rewriteShift(constant);
    const bool isPowerOfTwo = std::has_single_bit(constant);
    const u64 exponent = std::countr_zero(constant);
    switch (op_) {
      case Op::I32Sub: return become(Op::I32Add, left_, -constant);
      case Op::I32Mul:
        if (constant == 0) return out_.replaceWithInteger(0);
        if (isPowerOfTwo) return become(Op::I32Shl, left_, exponent);
        break;
      case Op::I32DivU: return isPowerOfTwo && become(Op::I32ShrU, left_, exponent);
      case Op::I32RemU: return isPowerOfTwo && become(Op::I32And, left_, constant - 1);
      case Op::I32DivS:
      case Op::I32RemS:
        return constant != 0 && constant < signBit() && isNonNegative(left_) &&
               become(shiftOp(op_, Op::I32DivS, Op::I32DivU), left_, right_);
      case Op::I32And:
        if ((possibleBits(fn_, left_) & constant) == 0) return out_.replaceWithInteger(0);
        break;
      case Op::I32Or:
        if (constant == allOnes()) return out_.replaceWith(right_);
        break;
      case Op::I32Xor:
        if (constant == 1 && type_ == Type::I32 && possibleBits(fn_, left_) == 1)
          return becomeEqz(left_);
        break;
      default: break;
    }
    return combineConstants(constant);
  }

  // For the associative operations: (x op a) op b is x op (a op b).
  bool combineConstants(u64 constant) {
    const WithConstant inner = splitIfUsedOnce(left_);
    if (inner.op == op_) {
      return become(op_, inner.operand,
                    evaluate(fn_.op(left_), inner.constant, constant).value_or(0));
    }
    if (op_ == Op::I32Mul && inner.op == Op::I32Shl) {
      return become(op_, inner.operand, constant << (inner.constant % width_));
    }
    if (op_ != Op::I32Add || narrowIntegerOp(fn_.op(left_)) != Op::I32Sub ||
        !out_.isUsedOnce(left_))
      return false;
    const auto minuend = fn_.asInteger(fn_.operand(left_, 0));
    return minuend &&
           become(Op::I32Sub, fn_.integer(type_, *minuend + constant), fn_.operand(left_, 1));
  }

  bool rewriteShift(u64 count) {
    if (count >= width_) return become(op_, left_, count % width_);
    if (op_ == Op::I32Rotl || op_ == Op::I32Rotr) return false;
    if (possibleBits(fn_, out_.value) == 0) return out_.replaceWithInteger(0);
    const WithConstant inner = splitIfUsedOnce(left_);
    const u64 total = inner.constant % width_ + count;
    if (inner.op == op_ && total < width_) return become(op_, inner.operand, total);
    if (inner.op == op_) {
      return op_ == Op::I32ShrS ? become(op_, inner.operand, u64{width_ - 1})
                                : out_.replaceWithInteger(0);
    }
    if (op_ == Op::I32Shl && inner.op == Op::I32Mul)
      return become(Op::I32Mul, inner.operand, inner.constant << count);
    if (inner.constant != count) return false;
    if (op_ == Op::I32Shl && (inner.op == Op::I32ShrU || inner.op == Op::I32ShrS)) {
      return become(Op::I32And, inner.operand, allOnes() << count);
    }
    if (inner.op != Op::I32Shl) return false;
    if (op_ == Op::I32ShrU) return become(Op::I32And, inner.operand, allOnes() >> count);
    return becomeSignExtension(inner.operand, width_ - count);
  }

  bool becomeSignExtension(Value operand, u64 bits) {
    if (!fn_.module().features.has(Feature::SignExtension)) return false;
    const bool isWide = type_ == Type::I64;
    if (bits == 8) return out_.become(isWide ? Op::I64Extend8S : Op::I32Extend8S, {operand});
    if (bits == 16) return out_.become(isWide ? Op::I64Extend16S : Op::I32Extend16S, {operand});
    return bits == 32 && out_.become(Op::I64Extend32S, {operand});
  }

  Rewriter& out_;
  Function& fn_;
  Op op_;
  Value left_, right_;
  Type type_;
  u32 width_;
};

}  // namespace

bool rewriteIntegerOp(Rewriter& rewriter) { return IntegerRules(rewriter).apply(); }

}  // namespace whittle
