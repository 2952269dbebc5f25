// The internals of the incremental collector and of TLSF that the region allocator builds on.

#pragma once

#include <optional>

#include "assemblyscript/runtime.h"

namespace whittle {

// A block starts with its size, less these four bytes, and two flags. Its size is a multiple of 16.
inline constexpr u32 kBlockInfoBytes = 4;
inline constexpr u32 kBlockAlignment = 16;
inline constexpr u32 kLeftIsFree = 2;
// Of a block's size, and of an object's link to the next, whose flags are its colour.
inline constexpr u32 kWithoutFlags = ~3U;

// An object's header, from the start of its block.
inline constexpr u32 kNextAt = kBlockInfoBefore - kNextAndColorBefore;
inline constexpr u32 kPreviousAt = kBlockInfoBefore - kPreviousBefore;
inline constexpr u32 kClassIdAt = kBlockInfoBefore - kClassIdBefore;
inline constexpr u32 kObjectSizeAt = kBlockInfoBefore - kObjectSizeBefore;

inline constexpr u32 kGray = 2;

inline constexpr u32 kCollectorIdle = 0;
inline constexpr u32 kCollectorSweeping = 2;

// Named as in rt/itcms.ts and rt/tlsf.ts.
struct HeapParts {
  // Functions.
  u32 interrupt, step, searchBlock, removeBlock, prepareBlock, growMemory, allocateBlock, free;
  u32 makeGray, linkTo, visitMembers;
  // Globals.
  u32 total, threshold, state, white, iter, fromSpace, toSpace, root;
  // Whether collections may start later than the runtime would start them: the user has neither
  // tuned the collector nor limited memory.
  bool mayPostpone;
};

// Empty unless every part is there, with its signature, and is called as expected.
std::optional<HeapParts> findHeapParts(const Program& program, const CallGraph& graph);

void markDepthFirst(Program& program, const HeapParts& parts);

}  // namespace whittle
