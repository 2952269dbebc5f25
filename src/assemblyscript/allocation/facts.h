// What the allocation passes tell each other.

#pragma once

#include <optional>
#include <vector>

#include "assemblyscript/runtime.h"

namespace whittle {

// Larger objects are never kept in values.
inline constexpr u32 kMaxReplacedBytes = 128;

// Larger objects come straight from TLSF, whose cost is small beside that of filling them.
inline constexpr u32 kMaxRegionObjectBytes = 1024;

// Bit i is set if the collector follows the pointer at offset 4 * i.
using PointerFields = u32;
static_assert(kMaxReplacedBytes / 4 <= 32);

// What inlining a function would do for the objects that go in and come out. It only guides
// inlining, so it need not be exact.
struct EscapeSummary {
  u32 bytes = 0;
  // Bit i stands for parameter i.
  u32 containedParams = 0;  // The object does not escape, except in the result.
  u32 returnedParams = 0;   // It is the result, or is stored in it.
  bool returnsNewObject = false;
};

struct AllocationFacts {
  // By class id; empty for a class whose visitor does more than visit fixed fields.
  std::vector<std::optional<PointerFields>> layouts;
  // By function. A sweep writes a function's entry and reads those of finished functions.
  std::vector<EscapeSummary> summaries;
  // By function, as findPathsToRecursion gave it before inlining.
  std::vector<u8> mayRecurse;
  // Like __new, but returns 0 rather than collect. kNone if the allocator was left alone.
  u32 tryNew = kNone;
};

// A step of allocateFromRegions; see mark_depth_first.cpp.
void markDepthFirst(Program& program);

// See repetition.cpp.
bool allocatesRepeatedly(const Program& program, const CallGraph& graph);

// A frame that was not lifted stores its roots, which counts as escaping, so it needs no test here.
inline bool mayReplaceObjectsIn(const Function& fn, const Program& program) {
  const Runtime* runtime = program.runtime.get();
  return runtime != nullptr && runtime->allocation && !runtime->observesObjects &&
         !fn.hasHandlers();
}

}  // namespace whittle
