// Trip counts, against running the loop.

#include "analysis/induction.h"

#include <gtest/gtest.h>

#include "ssa/emitter.h"

namespace whittle {
namespace {

constexpr u32 kTripLimit = 8;

struct LoopTest {
  Op narrow, wide;
  bool (*holds)(i64 left, i64 right);  // On sign-extended operands, which keeps both orders.
};

constexpr LoopTest kLoopTests[] = {
    {Op::I32Ne, Op::I64Ne, [](i64 a, i64 b) { return a != b; }},
    {Op::I32LtS, Op::I64LtS, [](i64 a, i64 b) { return a < b; }},
    {Op::I32LeS, Op::I64LeS, [](i64 a, i64 b) { return a <= b; }},
    {Op::I32GtU, Op::I64GtU,
     [](i64 a, i64 b) { return static_cast<u64>(a) > static_cast<u64>(b); }},
    {Op::I32GeU, Op::I64GeU,
     [](i64 a, i64 b) { return static_cast<u64>(a) >= static_cast<u64>(b); }},
};

// A loop of one block, which compares its variable with `bound` before or after adding `step`.
struct CountedLoop {
  bool is64;
  LoopTest test;
  u64 start, step, bound;
  bool testsNext, exitsIfTrue;
};

std::optional<u32> simulateBackEdges(const CountedLoop& loop) {
  const auto extend = [&](u64 bits) {
    return loop.is64 ? static_cast<i64>(bits) : static_cast<i32>(bits);
  };
  u64 variable = loop.start;
  for (u32 backEdges = 0; backEdges <= kTripLimit; ++backEdges, variable += loop.step) {
    const u64 tested = loop.testsNext ? variable + loop.step : variable;
    if (loop.test.holds(extend(tested), extend(loop.bound)) == loop.exitsIfTrue) return backEdges;
  }
  return std::nullopt;
}

// The graph is built once, and each loop rewrites its instructions.
class LoopUnderTest {
 public:
  LoopUnderTest(bool is64, bool exitsIfTrue)
      : type_(is64 ? Type::I64 : Type::I32), module_(makeModule()), fn_(module_, 0) {
    const Block header = fn_.addBlock(Function::entry()), after = fn_.addBlock(header);
    const Value zero = fn_.zero(type_);
    variable_ = fn_.addParam(header, type_);
    Emitter(fn_, Function::entry(), 0).jump(header, {&zero, 1});
    Emitter body(fn_, header, 0);
    next_ = body.emit(is64 ? Op::I64Add : Op::I32Add, {variable_, zero});
    condition_ = body.emit(is64 ? Op::I64Ne : Op::I32Ne, {variable_, zero});
    if (exitsIfTrue) {
      body.branch(condition_, after, header, {}, {&next_, 1});
    } else {
      body.branch(condition_, header, after, {&next_, 1});
    }
    Emitter(fn_, after, 0).leave();
    fn_.orderBlocks();
    loops_ = Loops(fn_);
    dominators_ = Dominators(fn_);
  }

  std::optional<TripCount> tripCountOf(const CountedLoop& loop) {
    fn_.setOperand(variable_, 0, fn_.integer(type_, loop.start));
    fn_.setOperand(next_, 1, fn_.integer(type_, loop.step));
    fn_.setOp(condition_, loop.is64 ? loop.test.wide : loop.test.narrow);
    fn_.setOperand(condition_, 0, loop.testsNext ? next_ : variable_);
    fn_.setOperand(condition_, 1, fn_.integer(type_, loop.bound));
    return findTripCount(fn_, loops_, dominators_, Loop(0), kTripLimit);
  }

 private:
  static Module makeModule() {
    Module module;
    module.functions.emplace_back().type = module.functionType({}, {});
    return module;
  }

  Type type_;
  Module module_;
  Function fn_;
  Value variable_, next_, condition_;
  Loops loops_;
  Dominators dominators_;
};

class TripCountTest : public testing::TestWithParam<std::tuple<bool, bool, bool>> {};

TEST_P(TripCountTest, MatchesSimulation) {
  const auto [is64, testsNext, exitsIfTrue] = GetParam();
  const u64 half = u64{1} << (is64 ? 63 : 31);
  std::vector<u64> numbers;
  for (const u64 center : {u64{0}, half}) {
    for (const i64 distance : {-7, -1, 0, 1, 4}) numbers.push_back(center + distance);
  }
  LoopUnderTest subject(is64, exitsIfTrue);
  for (const LoopTest& test : kLoopTests) {
    for (const u64 step : {u64{1}, u64{3}, -u64{1}, -u64{2}, half - 1, half}) {
      for (const u64 start : numbers) {
        for (const u64 bound : numbers) {
          const CountedLoop loop{is64, test, start, step, bound, testsNext, exitsIfTrue};
          const std::optional<TripCount> found = subject.tripCountOf(loop);
          ASSERT_EQ(found ? std::optional(found->backEdges) : std::nullopt, simulateBackEdges(loop))
              << infoOf(test.narrow).name << " from " << start << " by " << step << " to " << bound;
          ASSERT_TRUE(!found || found->exit.index == (exitsIfTrue ? 0U : 1U));
        }
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Shapes, TripCountTest,
                         testing::Combine(testing::Bool(), testing::Bool(), testing::Bool()));

}  // namespace
}  // namespace whittle
