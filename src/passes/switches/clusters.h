// How the cases of a decision are told apart: in runs of neighbours, each with its own technique.

#pragma once

#include "passes/switches/decision.h"

namespace whittle {

struct Cluster {
  enum class Kind : u8 {
    Range,      // One comparison.
    BitTest,    // For each outcome, a mask with a bit for each value.
    JumpTable,  // A br_table.
    Lookup,     // No branch: the outcomes differ only in one constant, which is computed.
  };

  u32 low() const { return cases.front().low; }
  u64 width() const { return u64{cases.back().high - low()} + 1; }

  Kind kind;
  std::span<const Decision::Case> cases;
};

// The constant of a Lookup for the value `low + i` is `base + slope * i` plus the i-th field of
// `words`. The table is held in constants, because no address in memory is known to be free.
struct ConstantTable {
  u32 argument;  // Its index among the outcomes' arguments.
  u32 base, slope;
  u32 fieldBits;  // A power of two, or 0 if there are no words.
  std::vector<u64> words;
};

std::optional<ConstantTable> constantTableOf(const Function& fn, const Decision& decision,
                                             std::span<const Decision::Case> cases);

// The distinct outcomes of the cases, in order of appearance, or more than `limit` of them.
std::vector<u32> outcomesOf(std::span<const Decision::Case> cases, size_t limit);

// In ascending order of their values.
std::vector<Cluster> formClusters(const Function& fn, const Decision& decision, Goal goal);

}  // namespace whittle
