// Greedy from the lowest value: each cluster is the longest run that is dense enough for a table or
// narrow enough for a bit test. Linear, because the search for a run's end stops at a large gap.

#include "passes/switches/clusters.h"

#include <algorithm>
#include <bit>

namespace whittle {
namespace {

using Cases = std::span<const Decision::Case>;

// Fewer comparisons than this are faster than an indirect jump.
constexpr size_t kMinJumpTableCases = 4;
// A comparison and its branch take about seven bytes, and an entry of a table takes one.
constexpr u64 kEntriesPerCaseForSize = 5, kEntriesPerCaseForSpeed = 12;
// V8 accepts 65,520.
constexpr u64 kMaxJumpTableEntries = 16384;
// How far past a gap a run may become dense again.
constexpr u64 kGapSlack = 4;

constexpr u64 kMaskBits = 64;
constexpr size_t kMaxBitTestOutcomes = 2;
constexpr size_t kMinCasesPerMask = 3;

constexpr size_t kMaxLookupWords = 4;
constexpr u64 kMaxLookupEntries = 1024;
constexpr size_t kMinLookupCases = 3;

u64 widthOfRun(Cases cases) { return u64{cases.back().high - cases.front().low} + 1; }

Cases longestDenseRun(Cases cases, Goal goal) {
  const u64 entriesPerCase = favorsSize(goal) ? kEntriesPerCaseForSize : kEntriesPerCaseForSpeed;
  size_t longest = 1;
  for (size_t count = 2; count <= cases.size(); ++count) {
    const u64 width = widthOfRun(cases.first(count));
    if (width > std::min(kMaxJumpTableEntries, entriesPerCase * (count + kGapSlack))) break;
    if (width <= entriesPerCase * count) longest = count;
  }
  return cases.first(longest);
}

Cases longestMaskedRun(Cases cases) {
  size_t count = 1;
  while (count < cases.size() && widthOfRun(cases.first(count + 1)) <= kMaskBits &&
         outcomesOf(cases.first(count + 1), kMaxBitTestOutcomes).size() <= kMaxBitTestOutcomes) {
    ++count;
  }
  const size_t masks = outcomesOf(cases.first(count), kMaxBitTestOutcomes).size();
  return cases.first(count >= kMinCasesPerMask * masks ? count : 0);
}

// The only argument in which the outcomes differ, if it is an i32 constant in each.
std::optional<u32> findVaryingArgument(const Function& fn, const Decision& decision,
                                       std::span<const u32> outcomes) {
  const Decision::Outcome& first = decision.outcomes[outcomes[0]];
  std::optional<u32> varying;
  for (const u32 index : outcomes) {
    const Decision::Outcome& other = decision.outcomes[index];
    if (other.target != first.target) return std::nullopt;
    for (u32 i = 0; i < first.arguments.size(); ++i) {
      if (other.arguments[i] == first.arguments[i]) continue;
      if (varying.value_or(i) != i || fn.op(first.arguments[i]) != Op::I32Const ||
          fn.op(other.arguments[i]) != Op::I32Const) {
        return std::nullopt;
      }
      varying = i;
    }
  }
  return varying;
}

// Fits a line of this slope under the constants, and packs what lies above it.
std::optional<ConstantTable> pack(std::span<const u32> constants, u32 argument, u32 slope) {
  const auto level = [&](size_t i) { return static_cast<i32>(constants[i] - slope * i); };
  i64 lowest = level(0), highest = level(0);
  for (size_t i = 0; i < constants.size(); ++i) {
    lowest = std::min<i64>(lowest, level(i));
    highest = std::max<i64>(highest, level(i));
  }
  ConstantTable table{argument, static_cast<u32>(lowest), slope, 0, {}};
  if (lowest == highest) return table;
  table.fieldBits = std::bit_ceil<u32>(std::bit_width(static_cast<u64>(highest - lowest)));
  table.words.resize((constants.size() * table.fieldBits + kMaskBits - 1) / kMaskBits);
  if (table.words.size() > kMaxLookupWords) return std::nullopt;
  for (size_t i = 0; i < constants.size(); ++i) {
    const size_t bit = i * table.fieldBits;
    table.words[bit / kMaskBits] |= static_cast<u64>(level(i) - lowest) << (bit % kMaskBits);
  }
  return table;
}

Cluster firstCluster(const Function& fn, const Decision& decision, Cases cases, Goal goal) {
  using enum Cluster::Kind;
  const Cases dense = longestDenseRun(cases, goal), masked = longestMaskedRun(cases);
  if (dense.size() >= std::max(kMinLookupCases, masked.size()) &&
      constantTableOf(fn, decision, dense)) {
    return {Lookup, dense};
  }
  if (masked.size() >= dense.size()) return {BitTest, masked};
  if (dense.size() >= kMinJumpTableCases) return {JumpTable, dense};
  return {Range, cases.first(1)};
}

}  // namespace

std::vector<u32> outcomesOf(Cases cases, size_t limit) {
  std::vector<u32> outcomes;
  for (size_t i = 0; i < cases.size() && outcomes.size() <= limit; ++i) {
    if (!std::ranges::contains(outcomes, cases[i].outcome)) outcomes.push_back(cases[i].outcome);
  }
  return outcomes;
}

std::optional<ConstantTable> constantTableOf(const Function& fn, const Decision& decision,
                                             Cases cases) {
  if (widthOfRun(cases) > kMaxLookupEntries) return std::nullopt;
  std::vector<u32> entries(widthOfRun(cases), decision.fallback);
  for (const Decision::Case& item : cases)
    std::fill_n(&entries[item.low - cases[0].low], item.high - item.low + 1, item.outcome);
  const std::optional<u32> argument = findVaryingArgument(fn, decision, entries);
  if (!argument) return std::nullopt;
  for (u32& entry : entries) entry = fn.instr(decision.outcomes[entry].arguments[*argument]).a;

  auto sloped = pack(entries, *argument, entries[1] - entries[0]);
  if (sloped && sloped->words.empty()) return sloped;
  return pack(entries, *argument, 0);
}

std::vector<Cluster> formClusters(const Function& fn, const Decision& decision, Goal goal) {
  std::vector<Cluster> clusters;
  for (Cases rest = decision.cases; !rest.empty();
       rest = rest.subspan(clusters.back().cases.size())) {
    clusters.push_back(firstCluster(fn, decision, rest, goal));
  }
  return clusters;
}

}  // namespace whittle
