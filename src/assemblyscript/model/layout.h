// The layouts and constants of asc's runtimes. The code that uses them has a fingerprint, so they
// hold for every runtime that is recognised. Check them before adding a release to the table.

#pragma once

#include "support/integers.h"

namespace whittle {

// --- An object's header under the runtimes that do not count references.

// In bytes before the object's address.
inline constexpr u32 kBlockInfoBefore = 20;
inline constexpr u32 kNextAndColorBefore = 16;
inline constexpr u32 kPreviousBefore = 12;
inline constexpr u32 kClassIdBefore = 8;
inline constexpr u32 kObjectSizeBefore = 4;

// From the start of its block.
inline constexpr u32 kNextAt = kBlockInfoBefore - kNextAndColorBefore;
inline constexpr u32 kPreviousAt = kBlockInfoBefore - kPreviousBefore;
inline constexpr u32 kClassIdAt = kBlockInfoBefore - kClassIdBefore;
inline constexpr u32 kObjectSizeAt = kBlockInfoBefore - kObjectSizeBefore;

// --- The allocators.

// A block starts with its size, less these four bytes, and two flags. Its size is a multiple of 16.
inline constexpr u32 kBlockInfoBytes = 4;
inline constexpr u32 kBlockAlignment = 16;
inline constexpr u32 kLeftIsFree = 2;
// Of a block's size, and of an object's link to the next, whose flags are its colour.
inline constexpr u32 kWithoutFlags = ~3U;
// Every release of the allocator accepts an object of up to this size.
inline constexpr u32 kLargestSafeAllocation = (1U << 30) - 64;

// --- The incremental collector.

inline constexpr u32 kCollectorIdle = 0;
inline constexpr u32 kCollectorMarking = 1;
inline constexpr u32 kCollectorSweeping = 2;
inline constexpr u32 kGray = 2;
inline constexpr u32 kSlotBytes = 4;  // Of the shadow stack.

// --- Reference counting.

// An object's count is in the low bits of a word of its header. The rest is the cycle collector's.
inline constexpr u32 kCountMask = (1U << 28) - 1;
inline constexpr u32 kCountOffsetInHeader = 4;
// The flags BUFFERED and PURPLE. No other flags make a larger word.
inline constexpr u32 kCycleCandidateFlags = 0xB0000000;

}  // namespace whittle
