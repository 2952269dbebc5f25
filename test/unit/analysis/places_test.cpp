// What alias analysis claims of two accesses, against their concrete addresses.

#include "analysis/places.h"

#include <gtest/gtest.h>

#include "ssa/emitter.h"

namespace whittle {
namespace {

// The bytes that an access touches in a memory that fills the address space.
struct Touched {
  bool traps;
  u64 first, last;
};

struct SampleAccess {
  Place place;
  u32 base;                      // Accesses with one base see the same value of it.
  std::vector<Touched> touched;  // By the value of the base.
  std::string text;
};

// Loads from `base + addend` at an offset, in a memory of 32 or 64 bits.
class PlacesTest : public testing::TestWithParam<bool> {
 protected:
  PlacesTest() {
    const std::vector<Type> params(2, type_);
    module_.functions.emplace_back().type = module_.functionType(params, {});
    module_.memories.emplace_back().limits.is64 = GetParam();
    fn_.emplace(module_, 0);
    program_.directives.resize(1);
  }

  Emitter emitter() { return {*fn_, Function::entry(), 0}; }
  Value param(u32 index) const { return fn_->params(Function::entry())[index]; }
  bool overlap(const Place& a, const Place& b) const { return mayOverlap(*fn_, program_, a, b); }

  void addAccesses(u32 baseIndex, Value base, const std::vector<u64>& values) {
    for (const i64 addend : {-5, -1, 0, 3}) {
      const Op add = GetParam() ? Op::I64Add : Op::I32Add,
               sub = GetParam() ? Op::I64Sub : Op::I32Sub;
      const Value address =
          addend == 0 ? base
                      : emitter().emit(addend == -1 ? sub : add,
                                       {base, fn_->integer(type_, addend == -1 ? 1 : addend)});
      for (const u32 offset : {0U, 1U, 7U, 8U, UINT32_MAX - 3}) {
        for (const Op op : {Op::I32Load8U, Op::I32Load, Op::I64Load}) {
          const u32 bytes = infoOf(op).accessBytes;
          SampleAccess& access =
              accesses_.emplace_back(placeOf(*fn_, emitter().load(op, address, offset)), baseIndex);
          access.text = (testing::Message() << bytes << " bytes at base " << baseIndex << " + "
                                            << addend << ", offset " << offset)
                            .GetString();
          for (const u64 value : values) {
            const u64 operand = (value + addend) & top_, reach = u64{offset} + bytes - 1;
            access.touched.push_back(
                {reach > top_ || operand > top_ - reach, operand + offset, operand + reach});
          }
        }
      }
    }
  }

  // Checks `holds` on every pair of addresses that two accesses with the claim can have.
  template <typename Claims, typename Holds>
  void checkClaims(Claims claims, Holds holds) {
    std::vector<u64> nearZero;
    for (i64 value = -12; value <= 12; ++value) nearZero.push_back(value);
    addAccesses(0, param(0), nearZero);
    const Op mask = GetParam() ? Op::I64And : Op::I32And;
    addAccesses(1, emitter().emit(mask, {param(1), fn_->integer(type_, 5)}), {0, 1, 4, 5});
    addAccesses(2, fn_->integer(type_, 4), {4});

    u32 claimCount = 0;
    for (const SampleAccess& a : accesses_) {
      for (const SampleAccess& b : accesses_) {
        if (!claims(a.place, b.place)) continue;
        claimCount += &a != &b ? 1 : 0;
        for (size_t i = 0; i < a.touched.size(); ++i) {
          const size_t end = a.base == b.base ? i + 1 : b.touched.size();
          for (size_t j = a.base == b.base ? i : 0; j < end; ++j) {
            if (!holds(a.touched[i], b.touched[j])) FAIL() << a.text << "; " << b.text;
          }
        }
      }
    }
    EXPECT_GT(claimCount, 0U);
  }

  const Type type_ = GetParam() ? Type::I64 : Type::I32;
  const u64 top_ = GetParam() ? UINT64_MAX : UINT32_MAX;
  Module module_;
  std::optional<Function> fn_;
  Workers workers_{1};
  std::vector<Notes> notes_;
  Program program_{module_, Goal{}, workers_, notes_};
  std::vector<SampleAccess> accesses_;
};

TEST_P(PlacesTest, ThatDoNotOverlapShareNoByte) {
  checkClaims([&](const Place& a, const Place& b) { return !overlap(a, b); },
              [](const Touched& a, const Touched& b) {
                return a.traps || b.traps || a.last < b.first || b.last < a.first;
              });
}

TEST_P(PlacesTest, ThatCoverOthersHaveAllTheirBytes) {
  checkClaims(covers, [](const Touched& outer, const Touched& inner) {
    return outer.traps || inner.traps || (outer.first <= inner.first && inner.last <= outer.last);
  });
}

TEST_P(PlacesTest, ThatRepeatOthersHaveTheirBytesAndDoNotTrap) {
  checkClaims(repeats, [](const Touched& a, const Touched& b) {
    return a.traps || (!b.traps && a.first == b.first && a.last == b.last);
  });
}

TEST_P(PlacesTest, WithAMaskedBaseLieBelowAHigherOffset) {
  const Value masked =
      emitter().emit(GetParam() ? Op::I64And : Op::I32And, {param(0), fn_->integer(type_, 12)});
  const Place low = placeOf(*fn_, emitter().load(Op::I32Load, masked));
  EXPECT_FALSE(overlap(low, placeOf(*fn_, emitter().load(Op::I32Load, param(1), 16))));
  EXPECT_TRUE(overlap(low, placeOf(*fn_, emitter().load(Op::I32Load, param(1), 15))));
}

TEST_P(PlacesTest, InTwoMemoriesOverlapOnlyIfBothAreImported) {
  module_.memories.emplace_back().limits.is64 = GetParam();
  const Place first = placeOf(*fn_, emitter().load(Op::I32Load, param(0)));
  Place second = first;
  second.space = 1;
  module_.memories[0].import.emplace();
  EXPECT_FALSE(overlap(first, second));
  module_.memories[1].import.emplace();
  EXPECT_TRUE(overlap(first, second));
  EXPECT_FALSE(covers(first, second));
}

INSTANTIATE_TEST_SUITE_P(Is64Bit, PlacesTest, testing::Bool());

}  // namespace
}  // namespace whittle
