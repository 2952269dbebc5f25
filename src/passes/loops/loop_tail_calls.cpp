// Turns a function's call to itself into a jump to its start, where nothing follows the call but a
// return, or one kind of associative operation that an accumulator can do beforehand:
//
//   f(n): if (n == 0) return 1;  return n * f(n - 1)
//
//   =>  f(n): a = 1;  loop { if (n == 0) return a * 1;  a *= n;  n -= 1 }
//
// Integers wrap, so reordering such operations is exact. A call that lists roots needs its frame,
// and stays. An endless recursion must still exhaust the stack, so every 4,096th call is a real
// one. Linear.

#include <algorithm>

#include "passes/loops/passes.h"
#include "ssa/emitter.h"
#include "ssa/users.h"

namespace whittle {
namespace {

constexpr u32 kJumpsPerFrame = 4096;
constexpr int kMaxStepsToReturn = 8;

struct TailCall {
  Value call;
  Op combine = Op::Nop;
  std::vector<Value> factors;  // What the result is combined with.
  std::vector<Value> late;     // What the call's block computes after it, without its result.
};

std::optional<u64> identityOf(Op op) {
  switch (op) {
    case Op::I32Add:
    case Op::I64Add:
    case Op::I32Or:
    case Op::I64Or:
    case Op::I32Xor:
    case Op::I64Xor: return 0;
    case Op::I32Mul:
    case Op::I64Mul: return 1;
    case Op::I32And:
    case Op::I64And: return ~u64{0};
    default: return std::nullopt;
  }
}

// Whether the block goes on to return `result`, or nothing, without doing anything else.
bool returnsAtOnce(const Function& fn, Block block, Value result) {
  for (int step = 0; step < kMaxStepsToReturn; ++step) {
    const Value last = fn.terminator(block);
    if (fn.op(last) == Op::Return) return !result || fn.operand(last, 0) == result;
    if (fn.op(last) != Op::Br) return false;
    const Edge edge = fn.successors(block)[0];
    block = edge.block;
    if (fn.first(block) != fn.terminator(block)) return false;
    const auto takesResult = [&](Value param) { return fn.operand(param, edge.index) == result; };
    if (const auto param = std::ranges::find_if(fn.params(block), takesResult);
        param != fn.params(block).end()) {
      result = *param;
    }
  }
  return false;
}

std::optional<TailCall> asTailCall(const Function& fn, Value call) {
  if (!fn.isCallTo(call, fn.index()) || !fn.roots(call).empty() || fn.isCold(fn.blockOf(call)))
    return std::nullopt;
  TailCall tail{call};
  std::vector<Value> results;
  if (fn.type(call) != Type::Void) results.push_back(call);
  const auto isResult = [&](Value value) { return std::ranges::contains(results, value); };
  int steps = 0;
  for (Value value = fn.next(call); !fn.isTerminator(value); value = fn.next(value)) {
    if (++steps > kMaxStepsToReturn || !fn.effects(value).empty()) return std::nullopt;
    const Values operands = fn.operands(value);
    if (std::ranges::none_of(operands, isResult)) {
      tail.late.push_back(value);
      continue;
    }
    const Op op = fn.op(value);
    if (!identityOf(op) || (tail.combine != Op::Nop && tail.combine != op)) return std::nullopt;
    const u32 side = operands[0] == results.back() ? 0 : 1;
    if (operands[side] != results.back() || isResult(operands[1 - side])) return std::nullopt;
    tail.combine = op;
    tail.factors.push_back(operands[1 - side]);
    results.push_back(value);
  }
  if (!returnsAtOnce(fn, fn.blockOf(call), results.empty() ? Value() : results.back()))
    return std::nullopt;
  return tail;
}

class TailCallLooper {
 public:
  TailCallLooper(Function& fn, Op combine) : fn_(fn), combine_(combine) {}

  void run(std::span<const TailCall> calls) {
    addHeader();
    if (accumulator_) combineAtReturns();
    for (const TailCall& tail : calls) jumpBack(tail);
  }

 private:
  void addHeader() {
    const Block entry = Function::entry();
    const SourceLoc loc = fn_.loc(fn_.first(entry));
    header_ = fn_.splitBlock(fn_.first(entry));
    std::vector<Value> arguments;
    for (const Value param : listOf(fn_.params(entry))) {
      arguments.push_back(fn_.addParam(entry, fn_.type(param)));
      fn_.replace(param, fn_.addParam(header_, fn_.type(param)));
    }
    jumpsLeft_ = fn_.addParam(header_, Type::I32);
    arguments.push_back(fn_.i32(kJumpsPerFrame));
    if (const auto identity = identityOf(combine_)) {
      accumulator_ = fn_.addParam(header_, fn_.signature().results[0]);
      arguments.push_back(fn_.integer(fn_.type(accumulator_), *identity));
    }
    Emitter(fn_, entry, loc).jump(header_, arguments);
  }

  void combineAtReturns() {
    const auto combineIn = [&](Block block) {
      const Value last = fn_.terminator(block);
      if (fn_.op(last) != Op::Return) return;
      fn_.setOperand(last, 0,
                     Emitter(fn_, last).emit(combine_, {fn_.operand(last, 0), accumulator_}));
    };
    // The header is newer than the order, and has taken the entry's terminator.
    combineIn(header_);
    std::ranges::for_each(fn_.blocks(), combineIn);
  }

  // The call stays, on a cold path.
  void jumpBack(const TailCall& tail) {
    for (const Value value : tail.late) fn_.insertBefore(tail.call, value);
    const Block block = fn_.blockOf(tail.call);
    const Block calling = fn_.splitBlock(tail.call);
    fn_.setCold(calling);
    Emitter emitter(fn_, block, fn_.loc(tail.call));
    auto arguments = listOf(fn_.operands(tail.call));
    const Value jumpsLeft = emitter.emit(Op::I32Sub, {jumpsLeft_, fn_.i32(1)});
    arguments.push_back(jumpsLeft);
    if (accumulator_) arguments.push_back(accumulator_);
    for (const Value factor : tail.factors)
      arguments.back() = emitter.emit(combine_, {arguments.back(), fn_.resolve(factor)});
    emitter.branch(jumpsLeft, header_, calling, arguments);
  }

  Function& fn_;
  const Op combine_;
  Block header_;
  Value jumpsLeft_, accumulator_;
};

}  // namespace

void loopTailCalls(Function& fn, Context& context) {
  const Summary& summary = context.program.summaries[fn.index()];
  // Variables start at zero in each call. A real tail call would leave without the accumulator.
  if (!summary.isRecursive || fn.hasHandlers() || !fn.variables().empty() ||
      fn.signature().results.size() > 1 || makesTailCall(fn)) {
    return;
  }
  std::vector<TailCall> calls;
  Op combine = Op::Nop;
  for (const Value call : fn.calls()) {
    std::optional<TailCall> tail = asTailCall(fn, call);
    if (!tail) continue;
    if (combine == Op::Nop) combine = tail->combine;
    if (tail->combine == Op::Nop || tail->combine == combine) calls.push_back(std::move(*tail));
  }
  if (!calls.empty()) TailCallLooper(fn, combine).run(calls);
}

}  // namespace whittle
