// Finds the range of each i32 from its operation, the branches that dominate it and the loop that
// counts it, and uses that:
//
//   for (i = 0; i < n; i++) if (i >=u n) abort     =>  no test
//   (i32.and (i32.load8_u p) 255)                  =>  (i32.load8_u p)
//   (i32.div_s x y), neither negative              =>  (i32.div_u x y)
//   (i32.load (i32.add x 8)), which cannot wrap    =>  (i32.load offset=8 x)
//
// Only a branch that always goes one way is removed, so a check that can fail fails as it did.
//
// One walk down the dominator tree, with bounded proofs. It assumes its guesses about loop counters
// and tests them on the back edges; a wrong guess costs another walk, a bounded number of times.

#include <algorithm>

#include "passes/cold/checks.h"
#include "passes/ranges/facts.h"
#include "passes/ranges/guesses.h"
#include "passes/ranges/passes.h"

namespace whittle {
namespace {

// The last walk guesses nothing.
constexpr int kMaxRangeWalks = 4;

constexpr i64 kRangePageBytes = 65536;

struct RangeRewrite {
  enum class Kind : u8 { ToConstant, ToOperand, ToOp, FoldOffset, KeepEdge };

  Kind kind;
  Value value;
  u32 detail = 0;
};

// The same operation for operands that are not negative, if that is cheaper; else Nop.
Op cheaperIfNonNegative(Op op) {
  switch (op) {
    case Op::I32DivS: return Op::I32DivU;
    case Op::I32RemS: return Op::I32RemU;
    case Op::F32ConvertI32U: return Op::F32ConvertI32S;
    case Op::F64ConvertI32U: return Op::F64ConvertI32S;
    default: return Op::Nop;
  }
}

class RangeWalk {
 public:
  using Guesses = IdMap<Loop, std::vector<Guess>>;

  RangeWalk(const Function& fn, Context& context, Guesses& guesses)
      : fn_(fn),
        program_(context.program),
        dominators_(context.dominators()),
        loops_(context.loops()),
        guesses_(guesses),
        facts_(fn),
        isReached_(fn.blockCount(), 0) {}

  // Returns whether every guess that it relied on has held.
  bool run() {
    std::vector<std::pair<Block, Facts::Mark>> scopes;
    isReached_[Function::entry()] = 1;
    for (const Block block : dominators_.preorder()) {
      if (!isReached_[block]) continue;
      for (; !scopes.empty() && !dominators_.dominates(scopes.back().first, block);
           scopes.pop_back()) {
        facts_.rewind(scopes.back().second);
      }
      scopes.emplace_back(block, facts_.mark());
      enter(block);
      for (const Value value : fn_.insts(block)) visit(value);
      leave(block);
    }
    return isSound_;
  }

  std::span<const RangeRewrite> rewrites() const { return rewrites_; }

 private:
  using enum RangeRewrite::Kind;

  void enter(Block block) {
    Edge entry;
    u32 entryCount = 0;
    for (const Edge edge : fn_.predecessors(block)) {
      if (isBackEdge(fn_, edge.block, block)) continue;
      entry = edge;
      ++entryCount;
    }
    if (entryCount == 1) assumeEdge(entry.block, entry.index);
    if (!loops_.isHeader(block)) return;
    for (const Guess& guess : guesses_[loops_.loopOf(block)]) {
      if (!guess.isRefuted) facts_.assume(guess.claim);
    }
  }

  void assumeEdge(Block from, u32 successor) {
    const Value branch = fn_.terminator(from);
    if (fn_.op(branch) == Op::BrIf) facts_.assumeCondition(fn_.operand(branch, 0), successor == 0);
  }

  void leave(Block block) {
    const Value branch = fn_.terminator(block);
    if (fn_.op(branch) == Op::BrIf) {
      if (const auto known = facts_.decideCondition(fn_.operand(branch, 0))) {
        const u32 successor = *known ? 0 : 1;
        rewrites_.push_back({KeepEdge, branch, successor});
        followEdge(block, successor);
        return;
      }
    }
    for (u32 i = 0; i < fn_.successors(block).size(); ++i) followEdge(block, i);
  }

  void followEdge(Block from, u32 successor) {
    const Edge edge = fn_.successors(from)[successor];
    const bool isHeader = loops_.isHeader(edge.block);
    if (isHeader ? !guesses_[loops_.loopOf(edge.block)].empty() : !fn_.params(edge.block).empty()) {
      const Facts::Mark mark = facts_.mark();
      assumeEdge(from, successor);
      isHeader ? testGuesses(from, edge) : passRanges(edge);
      facts_.rewind(mark);
    }
    isReached_[edge.block] = 1;
  }

  void passRanges(Edge edge) {
    for (const Value param : fn_.params(edge.block)) {
      if (fn_.type(param) != Type::I32) continue;
      const IntRange range = facts_.rangeOf(fn_.operand(param, edge.index));
      facts_.define(param, isReached_[edge.block] ? range.unionWith(facts_.rangeOf(param)) : range);
    }
  }

  void testGuesses(Block from, Edge edge) {
    for (Guess& guess : guesses_[loops_.loopOf(edge.block)]) {
      const Value argument = fn_.operand(guess.param, edge.index);
      if (guess.isRefuted || facts_.proves(guess.claim.with(guess.param, argument))) continue;
      guess.isRefuted = true;
      if (isBackEdge(fn_, from, edge.block)) isSound_ = false;
    }
  }

  void visit(Value value) {
    const Op op = fn_.op(value);
    if (infoOf(op).immediate == Immediate::Access) visitAccess(value);
    if (op == Op::Select || op == Op::SelectTyped) {
      visitSelect(value);
    } else if (fn_.type(value) == Type::I32) {
      facts_.define(value, computeRange(value));
      simplify(value);
    }
    if (const Op cheaper = cheaperIfNonNegative(op); cheaper != Op::Nop) {
      const auto isNonNegative = [&](Value used) { return facts_.rangeOf(used).isNonNegative(); };
      if (std::ranges::all_of(fn_.operands(value), isNonNegative)) {
        rewrites_.push_back({ToOp, value, static_cast<u32>(cheaper)});
      }
    }
  }

  IntRange operandRange(Value value, u32 index) const {
    return facts_.rangeOf(fn_.operand(value, index));
  }

  IntRange computeRange(Value value) const {
    const Op op = fn_.op(value);
    const OpInfo& info = infoOf(op);
    const bool takesI32 = info.operation != Operation::None && info.paramKinds[0] == Type::I32;
    if (takesI32 && info.paramCount == 2 && info.result == Type::I32 && !info.isTest) {
      return rangeOfBinary(op, operandRange(value, 0), operandRange(value, 1));
    }
    if (takesI32 && info.isTest) {
      if (const auto known = facts_.decideCondition(value))
        return IntRange::exactly(*known ? 1 : 0);
    }
    if (op == Op::Call && program_.directives[fn_.instr(value).a].isAllocator) {
      return IntRange::wrapping({1, UINT32_MAX});
    }
    return rangeOfResult(op);
  }

  void simplify(Value value) {
    const auto constant = facts_.rangeOf(value).asConstant();
    if (constant && fn_.effects(value).empty()) {
      rewrites_.push_back({ToConstant, value, *constant});
    } else if (keepsFirstOperand(value)) {
      rewrites_.push_back({ToOperand, value, 0});
    }
  }

  bool keepsFirstOperand(Value value) const {
    const Op op = fn_.op(value);
    if (op == Op::I32Extend8S || op == Op::I32Extend16S) {
      const Interval numbers = operandRange(value, 0).in(View::Signed);
      const Interval limits = rangeOfResult(op).in(View::Signed);
      return numbers.low >= limits.low && numbers.high <= limits.high;
    }
    if (op != Op::I32And && op != Op::I32Ne && op != Op::I32Eq) return false;
    const auto constant = fn_.asInteger(fn_.operand(value, 1));
    if (!constant) return false;
    const u32 bits = operandRange(value, 0).possibleBits();
    if (op == Op::I32And) return (bits & ~*constant) == 0;
    return bits <= 1 && *constant == (op == Op::I32Eq ? 1 : 0);
  }

  void visitSelect(Value select) {
    const Value condition = fn_.operand(select, 2);
    if (const auto known = facts_.decideCondition(condition)) {
      rewrites_.push_back({ToOperand, select, *known ? 0U : 1U});
    }
    if (fn_.type(select) != Type::I32) return;
    const auto rangeIf = [&](bool holds) {
      const Facts::Mark mark = facts_.mark();
      facts_.assumeCondition(condition, holds);
      const IntRange range = operandRange(select, holds ? 0 : 1);
      facts_.rewind(mark);
      return range;
    };
    facts_.define(select, rangeIf(true).unionWith(rangeIf(false)));
    learnMinimum(select, condition);
  }

  void learnMinimum(Value select, Value condition) {
    const auto test = comparisonOf(fn_, condition);
    if (!test || !test->isOrdering()) return;
    if (test->left != fn_.operand(select, 0) || test->right != fn_.operand(select, 1)) return;
    facts_.assume({Comparison::Kind::AtMost, test->view, select, test->left});
    facts_.assume({Comparison::Kind::AtMost, test->view, select, test->right});
  }

  void visitAccess(Value access) {
    const Instr& instr = fn_.instr(access);
    const Limits& limits = fn_.module().memories[instr.memory].limits;
    if (limits.is64) return;
    const Value address = fn_.operand(access, 0);
    const Sum sum = sumOf(fn_, address);
    const auto fitsAfterAdding = [&](Interval numbers) {
      return IntRange::fits({numbers.low + sum.addend, numbers.high + sum.addend}, View::Unsigned);
    };
    if (sum.addend != 0 && fitsAfterAdding({instr.a, instr.a}) &&
        fitsAfterAdding(facts_.rangeOf(sum.base).in(View::Unsigned))) {
      rewrites_.push_back({FoldOffset, access});
    }
    // What follows runs only if the access was in bounds.
    const i64 size = static_cast<i64>(limits.maximum.value_or(65536)) * kRangePageBytes;
    const i64 highest = size - instr.a - infoOf(instr.op).accessBytes;
    if (highest >= 0) facts_.narrow(address, IntRange::wrapping({0, highest}));
  }

  const Function& fn_;
  const Program& program_;
  const Dominators& dominators_;
  const Loops& loops_;
  Guesses& guesses_;
  Facts facts_;
  IdMap<Block, u8> isReached_;
  std::vector<RangeRewrite> rewrites_;
  bool isSound_ = true;
};

void foldOffset(Function& fn, Value access) {
  const Sum address = sumOf(fn, fn.operand(access, 0));
  Instr instr = fn.instr(access);
  instr.a += static_cast<u32>(address.addend);
  fn.setInstr(access, instr);
  fn.setOperand(access, 0, address.base);
}

// Last first, so that each finds its operands as the walk saw them.
void applyRangeRewrites(Function& fn, Notes& notes, std::span<const RangeRewrite> rewrites) {
  using enum RangeRewrite::Kind;
  for (size_t i = rewrites.size(); i-- > 0;) {
    const auto [kind, value, detail] = rewrites[i];
    const Block block = fn.blockOf(value);
    if (!block) continue;
    switch (kind) {
      case ToConstant: fn.replace(value, fn.i32(detail)); break;
      case ToOperand: fn.replace(value, fn.operand(value, detail)); break;
      case ToOp: fn.setOp(value, static_cast<Op>(detail)); break;
      case FoldOffset: foldOffset(fn, value); break;
      case KeepEdge:
        if (failsCheck(fn, fn.successor(block, 1 - detail))) notes.countRemoved(Subject::Check);
        fn.keepOnlyEdge(block, detail);
        break;
    }
  }
}

}  // namespace

void propagateRanges(Function& fn, Context& context) {
  const Loops& loops = context.loops();
  RangeWalk::Guesses guesses(loops.count());
  // Without a check to remove, knowing the counters rarely saves a byte, unless no compiler has
  // used them yet.
  const auto fails = [&](Block block) { return failsCheck(fn, block); };
  if (loops.count() > 0 && (!favorsSize(context.goal) || context.program.awaitsInlining ||
                            std::ranges::any_of(fn.blocks(), fails))) {
    for (u32 loop = 0; loop < loops.count(); ++loop) {
      guesses[Loop(loop)] = guessInvariants(fn, loops, Loop(loop));
    }
  }
  for (int walks = 1;; ++walks) {
    if (walks == kMaxRangeWalks) guesses.assign(loops.count());
    RangeWalk walk(fn, context, guesses);
    if (walk.run()) return applyRangeRewrites(fn, context.notes, walk.rewrites());
  }
}

}  // namespace whittle
