// What the later turns of a loop can take over from the turn before, and the test that allows it.

#pragma once

#include "analysis/loop_writes.h"

namespace whittle {

// Bytes that stay the same, from `base + start` up to `base + end`. No base stands for 0.
struct KeptBytes {
  Value base;
  i64 start, end;
};

// All that some stores can write: `count` elements of 2^scale bytes, from `base + start`.
struct WrittenBytes {
  bool operator==(const WrittenBytes&) const = default;

  Value base;
  i64 start;
  Value count;  // None for one.
  u32 scale;
  // The index, if the loop keeps it below the count but not above zero. It only rises.
  Value signedIndex;
};

// Each value named here is defined before the loop, or computed in every turn that completes.
struct SteadyState {
  struct Invariant {
    Value value;
    Value leader;  // The first instruction of a turn that computes the same.
  };
  struct Detour {
    Block block;
    // If not, nothing visible comes before it in the turn, which can therefore start again.
    bool isRuledOut;
  };

  std::vector<Invariant> invariants;
  // They are invariant provided that none of these pairs overlap.
  std::vector<std::pair<KeptBytes, WrittenBytes>> conditions;
  // And provided that the turn takes none of these.
  std::vector<Detour> detours;
};

// Whether a block is a rare side trip with a call that writes memory, such as growing an array.
bool isDetour(const Function& fn, const Program& program, Block block);

// For a short innermost loop, whose `writes` leave out its detours.
SteadyState findSteadyState(const Function& fn, Context& context, const LoopWrites& writes,
                            Loop loop);

}  // namespace whittle
