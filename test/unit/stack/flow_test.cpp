#include "stack/typing/flow.h"

#include <gtest/gtest.h>

#include <random>

#include "stack/typing/verify.h"
#include "support/error.h"

namespace whittle {
namespace {

using Positions = std::vector<u32>;

// A module whose one function returns an i32, and has a type for blocks that take and give two.
class StackFlowTest : public testing::Test {
 protected:
  StackFlowTest() {
    const std::vector<Type> two{Type::I32, Type::I32};
    pairType_ = BlockType::ofIndex(module_.functionType(two, two)).bits();
    module_.functions.emplace_back().type = module_.functionType({}, std::span(two).first(1));
    module_.features = Features(Feature::Mvp) | Feature::MultiValue;
  }

  Code& code() { return module_.functions[0].code; }

  StackFlow flowOf(std::vector<Instr> instrs) {
    code().instrs = std::move(instrs);
    code().instrs.push_back(Instr::of(Op::End));
    verifyStackCode(module_, 0);
    return {module_, 0, code()};
  }

  Instr opener(Op op, u32 type = 0) { return Instr::of(op, type, code().newLabel()); }

  static Positions producersOf(const StackFlow& flow, u32 position) {
    Positions producers;
    for (const u32 value : flow.operandsOf(position)) producers.push_back(flow[value].producer);
    return producers;
  }

  // Valid code of i32 values alone, with nested blocks and unreachable stretches.
  std::vector<Instr> randomCode(std::mt19937& random) {
    struct Arm {
      u32 height, results;
    };
    std::vector<Instr> instrs;
    std::vector<Arm> arms{{0, 1}};
    const auto emit = [&](Instr instr, u32 pops, u32 pushes) {
      u32& height = arms.back().height;
      const bool traps = height < pops;
      if (traps) instrs.push_back(Instr::of(Op::Unreachable));
      instrs.push_back(instr);
      height = (traps ? 0 : height - pops) + pushes;
    };
    while (!arms.empty()) {
      const u32 choice = instrs.size() < 40 ? random() % 6 : 5;
      if (choice < 2) emit(kOne, 0, 1);
      if (choice == 2) emit(Instr::of(Op::I32Add), 2, 1);
      if (choice == 3) emit(Instr::of(Op::Drop), 1, 0);
      if (choice == 4) {
        emit(opener(Op::Block, pairType_), 2, 2);
        arms.push_back({2, 2});
      }
      if (choice == 5) {
        if (arms.back().height != arms.back().results) instrs.push_back(Instr::of(Op::Unreachable));
        arms.pop_back();
        if (!arms.empty()) instrs.push_back(Instr::of(Op::End));
      }
    }
    return instrs;
  }

  static constexpr Instr kOne = Instr::of(Op::I32Const, 1);
  static constexpr Instr kEnd = Instr::of(Op::End);
  Module module_;
  u32 pairType_;
};

TEST_F(StackFlowTest, LinksValuesThroughBlockParametersAndResults) {
  const StackFlow flow = flowOf({kOne, kOne, opener(Op::Block, pairType_), Instr::of(Op::Drop),
                                 kOne, kEnd, Instr::of(Op::I32Sub)});
  EXPECT_EQ(producersOf(flow, 2), (Positions{0, 1}));
  EXPECT_EQ(producersOf(flow, 3), (Positions{2}));
  EXPECT_EQ(producersOf(flow, 5), (Positions{2, 4}));
  EXPECT_EQ(producersOf(flow, 6), (Positions{5, 5}));
  EXPECT_EQ(producersOf(flow, 7), (Positions{6}));
  EXPECT_EQ(flow.openerOf(5), 2U);
}

TEST_F(StackFlowTest, UnreachableDiscardsTheStackAndSuppliesWhatIsMissing) {
  const StackFlow flow = flowOf({Instr::of(Op::F64Const), Instr::of(Op::Unreachable),
                                 Instr::of(Op::I64Eqz), Instr::of(Op::I32Add)});
  EXPECT_EQ(producersOf(flow, 3), (Positions{1, 2}));
  EXPECT_EQ(flow.concreteSignatureOf(1), (StackSignature{{Type::F64}, {Type::I32, Type::I64}}));
}

TEST_F(StackFlowTest, FindsTheTypeThatAnEndlessBlockNeeds) {
  const Instr loop = opener(Op::Loop);
  const StackFlow flow =
      flowOf({loop, Instr::of(Op::Br, loop.b), kEnd, Instr::of(Op::Unreachable)});
  EXPECT_TRUE(flow.isEndless(2));
  EXPECT_EQ(flow.concreteSignatureOf(3), (StackSignature{{}, {Type::I32}}));
}

TEST_F(StackFlowTest, ABlockThatABranchLeavesIsNotEndless) {
  const Instr block = opener(Op::Block);
  EXPECT_FALSE(flowOf({block, Instr::of(Op::Br, block.b), kEnd, kOne}).isEndless(2));
}

// The concrete signatures, none of them polymorphic, compose to that of the whole function.
TEST_F(StackFlowTest, EveryValueIsProducedOnceAndConsumedInStackOrder) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const StackFlow flow = flowOf(randomCode(random));
    std::vector<u32> stack;
    StackSignature whole;
    for (u32 position = 0; position < code().instrs.size(); ++position) {
      const std::span<const u32> operands = flow.operandsOf(position);
      ASSERT_LE(operands.size(), stack.size());
      ASSERT_TRUE(std::ranges::equal(operands, std::span(stack).last(operands.size())));
      for (const u32 value : operands) ASSERT_EQ(flow[value].consumer, position);
      stack.resize(stack.size() - operands.size());
      for (const u32 value : flow.resultsOf(position)) {
        ASSERT_EQ(flow[value].producer, position);
        stack.push_back(value);
      }
      ASSERT_TRUE(whole.composes(module_, flow.concreteSignatureOf(position)));
      whole.append(flow.concreteSignatureOf(position));
    }
    ASSERT_EQ(whole, StackSignature());
  }
}

TEST_F(StackFlowTest, RemoveNopsKeepsTheRestInOrder) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 100; ++trial) {
    const std::vector<Instr> original = randomCode(random);
    code().instrs.clear();
    for (const Instr& instr : original) {
      code().instrs.insert(code().instrs.end(), random() % 3, Instr());
      code().instrs.push_back(instr);
    }
    removeNops(code());
    ASSERT_TRUE(std::ranges::equal(code().instrs, original, &Instr::sameAs));
  }
}

TEST_F(StackFlowTest, TheVerifierRefusesBrokenCode) {
  const Instr block = opener(Op::Block);
  EXPECT_THROW(flowOf({}), Error);
  EXPECT_THROW(flowOf({kOne, Instr::of(Op::I32Add)}), Error);
  EXPECT_THROW(flowOf({kOne, Instr::of(Op::I64Eqz)}), Error);
  EXPECT_THROW(flowOf({block, kEnd, block, kEnd, kOne}), Error);
  EXPECT_THROW(flowOf({block, kEnd, Instr::of(Op::Br, block.b)}), Error);
  EXPECT_THROW(flowOf({kOne, kEnd, kOne}), Error);
}

}  // namespace
}  // namespace whittle
