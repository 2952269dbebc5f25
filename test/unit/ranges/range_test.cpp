// Every range must contain every value that the program can compute.

#include "passes/ranges/range.h"

#include <gtest/gtest.h>

#include <bit>
#include <random>

namespace whittle {
namespace {

// A range, and values that are known to be in it.
struct RangeSample {
  IntRange range;
  std::vector<u32> members;
};

// Reads a range once, since the tests ask it about many values.
class Admitted {
 public:
  explicit Admitted(const IntRange& range)
      : signed_(range.in(View::Signed)),
        unsigned_(range.in(View::Unsigned)),
        bits_(range.possibleBits()) {
    if (const auto constant = range.asConstant()) narrow(*constant, *constant);
    if (const auto truth = range.truth()) narrow(*truth ? 1 : 0, *truth ? UINT32_MAX : 0);
    if (range.isNonNegative()) narrow(0, INT32_MAX);
  }

  bool has(u32 value) const {
    return static_cast<i32>(value) >= signed_.low && static_cast<i32>(value) <= signed_.high &&
           value >= unsigned_.low && value <= unsigned_.high && (value & ~bits_) == 0;
  }

 private:
  void narrow(i64 low, i64 high) {
    unsigned_ = {std::max(unsigned_.low, low), std::min(unsigned_.high, high)};
  }

  Interval signed_, unsigned_;
  u32 bits_;
};

// Every interval whose ends are next to 0, 2^31 or 2^32, with its members among those numbers.
void addIntervalSamples(std::vector<RangeSample>& samples) {
  std::vector<i64> ends;
  for (const i64 center : {i64{0}, i64{1} << 31, i64{1} << 32}) {
    for (i64 distance = -2; distance <= 2; ++distance) ends.push_back(center + distance);
  }
  for (auto low = ends.begin(); low != ends.end(); ++low) {
    for (auto high = low; high != ends.end(); ++high) {
      samples.push_back({IntRange::wrapping({*low, *high}), {low, high + 1}});
    }
  }
}

template <typename Visit>
void forEachSubset(u32 mask, Visit visit) {
  for (u32 subset = mask; subset != 0; subset = (subset - 1) & mask) visit(subset);
  visit(0);
}

std::vector<RangeSample> rangeSamples() {
  std::vector<RangeSample> samples;
  addIntervalSamples(samples);
  forEachSubset(0xc000'0005, [&](u32 mask) {
    samples.push_back({IntRange::withBits(mask)});
    forEachSubset(mask, [&](u32 member) { samples.back().members.push_back(member); });
  });
  for (const u32 bits : {7U, 31U, 32U, 33U, 0x1'0000U, 0x8000'0000U, 0xffff'fff8U}) {
    samples.push_back({IntRange::exactly(bits), {bits}});
  }
  return samples;
}

constexpr i64 kTrapped = -1;

// The specification's semantics, apart from the optimizer's own evaluator.
i64 concreteResult(Op op, u32 a, u32 b) {
  const i64 signedA = static_cast<i32>(a), signedB = static_cast<i32>(b);
  switch (op) {
    case Op::I32Add: return a + b;
    case Op::I32Sub: return a - b;
    case Op::I32Mul: return static_cast<u32>(u64{a} * b);
    case Op::I32DivS:
      if (b == 0 || signedA / signedB > INT32_MAX) return kTrapped;
      return static_cast<u32>(signedA / signedB);
    case Op::I32DivU: return b == 0 ? kTrapped : a / b;
    case Op::I32RemS: return b == 0 ? kTrapped : static_cast<u32>(signedA % signedB);
    case Op::I32RemU: return b == 0 ? kTrapped : a % b;
    case Op::I32And: return a & b;
    case Op::I32Or: return a | b;
    case Op::I32Xor: return a ^ b;
    case Op::I32Shl: return a << (b % 32);
    case Op::I32ShrS: return static_cast<u32>(signedA >> (b % 32));
    case Op::I32ShrU: return a >> (b % 32);
    case Op::I32Rotl: return std::rotl(a, static_cast<int>(b % 32));
    default: return std::rotr(a, static_cast<int>(b % 32));
  }
}

constexpr Op kRangeOps[] = {Op::I32Add,  Op::I32Sub,  Op::I32Mul,  Op::I32DivS, Op::I32DivU,
                            Op::I32RemS, Op::I32RemU, Op::I32And,  Op::I32Or,   Op::I32Xor,
                            Op::I32Shl,  Op::I32ShrS, Op::I32ShrU, Op::I32Rotl, Op::I32Rotr};

TEST(IntRange, ContainsWhatItIsMadeOf) {
  for (const auto& [range, members] : rangeSamples()) {
    for (const u32 member : members) ASSERT_TRUE(Admitted(range).has(member)) << member;
  }
}

TEST(IntRange, OperationsContainEveryResult) {
  const std::vector<RangeSample> samples = rangeSamples();
  for (const Op op : kRangeOps) {
    for (const RangeSample& left : samples) {
      for (const RangeSample& right : samples) {
        const Admitted admitted(rangeOfBinary(op, left.range, right.range));
        // Plain pointers are several times faster than iterators in an unoptimized build.
        const u32 *first = right.members.data(), *last = first + right.members.size();
        for (const u32 a : left.members) {
          for (const u32* b = first; b != last; ++b) {
            const i64 result = concreteResult(op, a, *b);
            if (result == kTrapped || admitted.has(static_cast<u32>(result))) continue;
            FAIL() << infoOf(op).name << " of " << a << " and " << *b;
          }
        }
      }
    }
  }
}

TEST(IntRange, UnionAndIntersectionKeepTheirMembers) {
  const std::vector<RangeSample> samples = rangeSamples();
  for (const RangeSample& left : samples) {
    for (const RangeSample& right : samples) {
      const Admitted inRight(right.range);
      const Admitted inEither(left.range.unionWith(right.range));
      const Admitted inBoth(left.range.intersection(right.range));
      for (const u32 member : right.members) ASSERT_TRUE(inEither.has(member)) << member;
      for (const u32 member : left.members) {
        ASSERT_TRUE(inEither.has(member)) << member;
        ASSERT_EQ(inBoth.has(member) && inRight.has(member), inRight.has(member)) << member;
      }
    }
  }
}

// Reaches the ranges whose three parts come from different places.
TEST(IntRange, ChainsOfStepsKeepTheirValue) {
  const std::vector<RangeSample> samples = rangeSamples();
  std::mt19937 random(1);
  const auto pick = [&](const auto& list) -> auto& { return list[random() % std::size(list)]; };
  for (u32 chain = 0; chain < 5000; ++chain) {
    const RangeSample& start = pick(samples);
    IntRange range = start.range;
    u32 value = pick(start.members);
    for (u32 step = 0; step < 12; ++step) {
      const RangeSample& other = pick(samples);
      const Op op = pick(kRangeOps);
      if (Admitted(other.range).has(value)) {
        range = range.intersection(other.range);
      } else if (random() % 2 == 0) {
        range = range.unionWith(other.range);
      } else if (const i64 result = concreteResult(op, value, pick(other.members));
                 result != kTrapped) {
        range = rangeOfBinary(op, range, other.range);
        value = static_cast<u32>(result);
      }
      ASSERT_TRUE(Admitted(range).has(value)) << "chain " << chain << ", step " << step;
    }
  }
}

// The tests above would pass if every range held every value.
TEST(IntRange, IsExactOnSimpleCases) {
  const auto between = [](i64 low, i64 high) { return IntRange::wrapping({low, high}); };
  EXPECT_EQ(rangeOfBinary(Op::I32Add, between(-2, 3), between(1, 4)), between(-1, 7));
  EXPECT_EQ(rangeOfBinary(Op::I32Sub, between(5, 9), between(1, 4)), between(1, 8));
  EXPECT_EQ(rangeOfBinary(Op::I32Mul, between(-2, 3), between(1, 5)), between(-10, 15));
  EXPECT_EQ(rangeOfBinary(Op::I32RemU, {}, IntRange::exactly(10)), between(0, 9));
  EXPECT_EQ(rangeOfBinary(Op::I32ShrU, {}, IntRange::exactly(24)), between(0, 255));
  EXPECT_EQ(between(-5, 3).intersection(between(3, 9)).asConstant(), 3U);
  EXPECT_EQ(between(1, 2).unionWith(between(6, 7)), between(1, 7));
}

}  // namespace
}  // namespace whittle
