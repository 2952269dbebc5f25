// The limits of the WebAssembly JavaScript API. No engine on the web takes a module past them.

#pragma once

#include "support/integers.h"

namespace whittle {

inline constexpr u32 kMaxModuleBytes = 1U << 30;
inline constexpr u32 kMaxTypes = 1'000'000;
inline constexpr u32 kMaxSubtypeDepth = 63;
inline constexpr u32 kMaxFunctions = 1'000'000;
inline constexpr u32 kMaxImports = 1'000'000;
inline constexpr u32 kMaxExports = 1'000'000;
inline constexpr u32 kMaxGlobals = 1'000'000;
inline constexpr u32 kMaxTags = 1'000'000;
inline constexpr u32 kMaxTables = 100'000;
inline constexpr u32 kMaxMemories = 100;
inline constexpr u32 kMaxDataSegments = 100'000;
inline constexpr u32 kMaxElementSegments = 10'000'000;
inline constexpr u32 kMaxSegmentItems = 10'000'000;
inline constexpr u32 kMaxParams = 1'000;
inline constexpr u32 kMaxResults = 1'000;
inline constexpr u32 kMaxStructFields = 10'000;
inline constexpr u32 kMaxFixedArrayLength = 10'000;
inline constexpr u32 kMaxBodyBytes = 7'654'321;
inline constexpr u32 kMaxLocals = 50'000;  // With the parameters.

struct Module;
struct WrittenModule;

// Names a limit that optimizing took the module past, such as "locals", or returns null.
const char* findExceededLimit(const Module& module, const WrittenModule& written);

}  // namespace whittle
