// Regroups a sum of integers so that its constants meet at the end, and the terms that are ready
// first are added first:
//
//   base + ((i - 2) << 2) + 16   =>   (base + (i << 2)) + 8      neighbouring elements share the
//   rest h + slow(e) + k[i] + w[i]    =>   h + k[i] + w[i] + slow(e)  one addition waits for `slow`
//
// Integers wrap, so any order gives the same bits. Only additions that have no other user are taken
// apart, so nothing is computed twice. Linear, as a sum has a bounded number of terms.

#include <algorithm>

#include "analysis/induction.h"
#include "passes/passes.h"
#include "ssa/emitter.h"
#include "ssa/users.h"

namespace whittle {
namespace {

constexpr size_t kMaxSumTerms = 12;
constexpr u32 kLoadLatency = 4;
// What an enclosing loop computes is ready before anything in this one.
constexpr u32 kRanksPerLoop = 1 << 16;

bool isAddition(Op op) { return op == Op::I32Add || op == Op::I64Add; }
bool isLeftShift(Op op) { return op == Op::I32Shl || op == Op::I64Shl; }

class Reassociator {
 public:
  Reassociator(Function& fn, Context& context)
      : fn_(fn),
        loops_(context.loops()),
        ordersTerms_(!favorsSize(context.goal) ||
                     context.program.summaries[fn.index()].heat >= kHot),
        uses_(countUses(fn)),
        ranks_(fn.valueCount(), 0),
        isInner_(fn.valueCount(), 0) {}

  void run() {
    forEachInst(fn_, [&](Value value) {
      if (!isAddition(fn_.op(value))) return;
      for (const Value operand : fn_.operands(value))
        isInner_[operand] = isAddition(fn_.op(operand)) && belongsTo(operand, value);
    });
    forEachValue(fn_, [&](Value value) {
      if (isAddition(fn_.op(value)) && isInner_[value] == 0) regroup(value);
      if (ordersTerms_ && infoOf(fn_.op(value)).immediate == Immediate::Access) exposeOffset(value);
      ranks_[value] = rankFromOperands(value);
    });
  }

 private:
  bool belongsTo(Value part, Value sum) const {
    return uses_.covers(part) && uses_[part] == 1 && fn_.blockOf(part) == fn_.blockOf(sum);
  }

  // A rank is about the cycles until a value is ready. A processor runs ahead with whatever depends
  // only on a loop's counters, so that stays at the loop's lowest rank.
  u32 rankFromOperands(Value value) const {
    const Block block = fn_.blockOf(value);
    const u32 lowest = kRanksPerLoop * std::min(loops_.depth(block), 255U) + 1;
    if (fn_.op(value) == Op::Param && loops_.isHeader(block)) {
      const auto variable = inductionVariableOf(fn_, value);
      return variable && variable->isAffine ? lowest : lowest + 1;
    }
    u32 latest = block == Function::entry() && fn_.op(value) == Op::Param ? lowest + 1 : 0;
    for (const Value operand : fn_.operands(value)) latest = std::max(latest, ranks_[operand]);
    if (latest <= lowest) return fn_.effects(value).empty() ? latest : lowest;
    return latest + (fn_.effects(value).empty() ? 1 : kLoadLatency);
  }

  // `(x + c) << k`, where the shift serves only this sum.
  bool hidesConstant(Value term, Value sum) const {
    if (!isLeftShift(fn_.op(term)) || !fn_.isConstant(fn_.operand(term, 1))) return false;
    const Value shifted = fn_.operand(term, 0);
    return belongsTo(term, sum) && sumOf(fn_, shifted).addend != 0 && belongsTo(shifted, sum);
  }

  u64 takeConstantFrom(Value shift) {
    const Sum shifted = sumOf(fn_, fn_.operand(shift, 0));
    fn_.setOperand(shift, 0, shifted.base);
    const u64 count = fn_.instr(fn_.operand(shift, 1)).wide();
    return static_cast<u64>(shifted.addend) << (count % (fn_.type(shift) == Type::I32 ? 32 : 64));
  }

  // propagate-ranges may then move the constant into the access's offset.
  void exposeOffset(Value access) {
    const Value shift = fn_.operand(access, 0);
    if (fn_.type(shift) != Type::I32 || !hidesConstant(shift, access)) return;
    const Value constant = fn_.i32(takeConstantFrom(shift));
    const Value address = Emitter(fn_, access).emit(Op::I32Add, {shift, constant});
    fn_.setOperand(access, 0, address);
    ranks_.resize(fn_.valueCount());
    ranks_[address] = ranks_[shift];
  }

  // Fills terms_ from left to right, and returns the rank that the sum has now.
  u32 collect(Value value, Value sum) {
    const bool isPart = value == sum || (isAddition(fn_.op(value)) && belongsTo(value, sum));
    if (isPart && ++additions_ < kMaxSumTerms) {
      const u32 left = collect(fn_.operand(value, 0), sum);
      return std::max(left, collect(fn_.operand(value, 1), sum)) + 1;
    }
    terms_.push_back(value);
    return ranks_[value];
  }

  void regroup(Value sum) {
    terms_.clear();
    additions_ = 0;
    const u32 rankBefore = collect(sum, sum);
    const bool endsInConstant =
        fn_.isConstant(terms_.back()) && terms_.back() == fn_.operand(sum, 1);
    u64 constant = 0;
    u32 constantCount = 0;
    std::erase_if(terms_, [&](Value term) {
      constant += fn_.asInteger(term).value_or(0);
      constantCount += fn_.isConstant(term);
      return fn_.isConstant(term);
    });
    const auto hidden =
        std::ranges::count_if(terms_, [&](Value term) { return hidesConstant(term, sum); });
    const bool mergesConstants = constantCount + hidden > 1;
    const bool movesConstant = ordersTerms_ && constantCount + hidden > 0 && !endsInConstant;
    if (terms_.empty()) return;
    if (ordersTerms_)
      std::ranges::stable_sort(terms_, {}, [&](Value term) { return ranks_[term]; });
    const bool isSooner = ordersTerms_ && rankOfChain() + (constantCount > 0) < rankBefore;
    if (mergesConstants || movesConstant || isSooner) rebuild(sum, constant);
  }

  u32 rankOfChain() const {
    u32 rank = ranks_[terms_[0]];
    for (size_t i = 1; i < terms_.size(); ++i) rank = std::max(rank, ranks_[terms_[i]]) + 1;
    return rank;
  }

  // The sum keeps its name, and its old parts are left for removeDeadCode.
  void rebuild(Value sum, u64 constant) {
    const Type type = fn_.type(sum);
    for (const Value term : terms_) {
      if (hidesConstant(term, sum)) constant += takeConstantFrom(term);
    }
    const Value last = fn_.integer(type, constant);
    if (terms_.size() == 1 || !fn_.isInteger(last, 0)) terms_.push_back(last);
    Value partial = terms_[0];
    for (size_t i = 1; i + 1 < terms_.size(); ++i) {
      partial = Emitter(fn_, sum).emit(fn_.op(sum), {partial, terms_[i]});
      ranks_.resize(fn_.valueCount());
      ranks_[partial] = rankFromOperands(partial);
    }
    ranks_.resize(fn_.valueCount());
    fn_.setOperands(sum, std::array{partial, terms_.back()});
  }

  Function& fn_;
  const Loops& loops_;
  const bool ordersTerms_;
  IdMap<Value, u32> uses_, ranks_;
  IdMap<Value, u8> isInner_;
  std::vector<Value> terms_;
  size_t additions_ = 0;
};

}  // namespace

void reassociate(Function& fn, Context& context) {
  // Other compilers have ordered their sums.
  if (context.program.awaitsInlining) Reassociator(fn, context).run();
}

}  // namespace whittle
