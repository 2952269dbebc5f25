#include "stack/typing/signature.h"

#include <gtest/gtest.h>

#include <random>

namespace whittle {
namespace {

constexpr Type kAnyRef = Type::reference(HeapType::Any, true);
constexpr Type kEqRef = Type::reference(HeapType::Eq, true);
constexpr Type kI31Ref = Type::reference(HeapType::I31, true);
constexpr Type kStructRef = Type::reference(HeapType::Struct, true);
constexpr Type kNullRef = Type::reference(HeapType::None, true);
constexpr int kSignatureTrials = 20'000;

StackSignature followedBy(StackSignature first, const StackSignature& second) {
  first.append(second);
  return first;
}

class StackSignatureTest : public testing::Test {
 protected:
  StackSignature randomSignature() { return {randomTypes(), randomTypes(), random_() % 4 == 0}; }

  const Module module_{};

 private:
  std::vector<Type> randomTypes() {
    constexpr Type kTypes[] = {Type::I32, kAnyRef, kEqRef, kI31Ref, kStructRef};
    std::vector<Type> types(random_() % 3);
    for (Type& type : types) type = kTypes[random_() % std::size(kTypes)];
    return types;
  }

  std::mt19937 random_{1};
};

TEST_F(StackSignatureTest, ComposesWhereTheTopsAgree) {
  const StackSignature first{{}, {Type::I64, kI31Ref}};
  EXPECT_TRUE(first.composes(module_, {{kEqRef}, {}}));
  EXPECT_TRUE(first.composes(module_, {{Type::F32, Type::I64, Type::Bottom}, {}}));
  EXPECT_FALSE(first.composes(module_, {{kStructRef}, {}}));
  EXPECT_FALSE(first.composes(module_, {{Type::I32, kI31Ref}, {}}));
}

TEST_F(StackSignatureTest, MissingOperandsBecomeDeeperParameters) {
  EXPECT_EQ(followedBy({{Type::I32}, {Type::I64}}, {{Type::F32, Type::I64}, {Type::F64}}),
            (StackSignature{{Type::F32, Type::I32}, {Type::F64}}));
}

TEST_F(StackSignatureTest, PolymorphicCodeDiscardsAndSupplies) {
  const StackSignature trap{.isPolymorphic = true};
  EXPECT_EQ(followedBy({{Type::I32}, {Type::I64}}, trap), (StackSignature{{Type::I32}, {}, true}));
  EXPECT_EQ(followedBy(trap, {{Type::I32}, {Type::I64}}), (StackSignature{{}, {Type::I64}, true}));
}

TEST_F(StackSignatureTest, SubtypesMayIgnoreWhatPassesThrough) {
  const StackSignature test{{kEqRef}, {Type::I32}};
  EXPECT_TRUE(isSubtype(module_, test, {{kI31Ref, kI31Ref}, {kAnyRef, Type::I32}}));
  EXPECT_FALSE(isSubtype(module_, test, {{kAnyRef, kI31Ref}, {kI31Ref, Type::I32}}));
  EXPECT_FALSE(isSubtype(module_, test, {{Type::I32, kEqRef}, {Type::I32}}));
  EXPECT_FALSE(isSubtype(module_, test, {{kAnyRef}, {Type::I32}}));
  EXPECT_FALSE(isSubtype(module_, test, {{kEqRef}, {Type::I32}, true}));
}

TEST_F(StackSignatureTest, UpperBoundsMeetParametersAndJoinResults) {
  EXPECT_EQ(leastUpperBound(module_, {{kI31Ref}, {kI31Ref}}, {{kStructRef}, {kStructRef}}),
            (StackSignature{{kNullRef}, {kEqRef}}));
  EXPECT_EQ(leastUpperBound(module_, {}, {{Type::I32}, {}, true}),
            (StackSignature{{Type::I32}, {Type::I32}}));
  EXPECT_EQ(leastUpperBound(module_, {{}, {Type::I32}}, {{}, {Type::I64}}), std::nullopt);
  EXPECT_EQ(leastUpperBound(module_, {{}, {Type::I32}}, {}), std::nullopt);
}

TEST_F(StackSignatureTest, CompositionIsAssociative) {
  int checked = 0;
  for (int trial = 0; trial < kSignatureTrials; ++trial) {
    const StackSignature a = randomSignature(), b = randomSignature(), c = randomSignature();
    const bool leftFirst = a.composes(module_, b) && followedBy(a, b).composes(module_, c);
    const bool rightFirst = b.composes(module_, c) && a.composes(module_, followedBy(b, c));
    ASSERT_EQ(leftFirst, rightFirst);
    if (!leftFirst) continue;
    ASSERT_EQ(followedBy(followedBy(a, b), c), followedBy(a, followedBy(b, c)));
    ++checked;
  }
  EXPECT_GT(checked, 1000);
}

TEST_F(StackSignatureTest, SubtypingIsAPartialOrderWithABottom) {
  int chains = 0;
  for (int trial = 0; trial < kSignatureTrials; ++trial) {
    const StackSignature a = randomSignature(), b = randomSignature(), c = randomSignature();
    ASSERT_TRUE(isSubtype(module_, a, a));
    ASSERT_TRUE(isSubtype(module_, {.isPolymorphic = true}, a));
    if (!isSubtype(module_, a, b)) continue;
    ASSERT_EQ(isSubtype(module_, b, a), a == b);
    if (!isSubtype(module_, b, c)) continue;
    ASSERT_TRUE(isSubtype(module_, a, c));
    ++chains;
  }
  EXPECT_GT(chains, 50);
}

TEST_F(StackSignatureTest, UpperBoundIsSymmetricAndAbsorbsSubtypes) {
  for (int trial = 0; trial < kSignatureTrials; ++trial) {
    const StackSignature a = randomSignature(), b = randomSignature();
    const std::optional<StackSignature> bound = leastUpperBound(module_, a, b);
    ASSERT_EQ(bound, leastUpperBound(module_, b, a));
    if (isSubtype(module_, a, b)) ASSERT_EQ(bound, b);
  }
}

TEST_F(StackSignatureTest, UpperBoundIsBelowEveryOtherWithItsParameters) {
  int checked = 0;
  for (int trial = 0; trial < 10 * kSignatureTrials; ++trial) {
    const StackSignature a = randomSignature(), b = randomSignature(), above = randomSignature();
    if (!isSubtype(module_, a, above) || !isSubtype(module_, b, above)) continue;
    const std::optional<StackSignature> bound = leastUpperBound(module_, a, b);
    ASSERT_TRUE(bound);
    if (bound->params != above.params) continue;
    ASSERT_TRUE(isSubtype(module_, *bound, above));
    ++checked;
  }
  EXPECT_GT(checked, 100);
}

}  // namespace
}  // namespace whittle
