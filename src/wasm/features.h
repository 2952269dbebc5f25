#pragma once

#include <string_view>
#include <vector>

#include "support/flags.h"
#include "wasm/types.h"

namespace whittle {

enum class Feature : u8 {
  Mvp,
  MutableGlobals,
  SignExtension,
  SaturatingConversions,
  MultiValue,
  BulkMemory,
  ReferenceTypes,
  Simd,
  RelaxedSimd,
  Threads,
  TailCalls,
  LegacyExceptions,
  Exceptions,
  FunctionReferences,
  Gc,
  MultiMemory,
  Memory64,
  ExtendedConstants,
  WideArithmetic,
};
inline constexpr u32 kFeatureCount = static_cast<u32>(Feature::WideArithmetic) + 1;

using Features = Flags<Feature>;
inline constexpr Features kAllFeatures = Features::fromBits((1U << kFeatureCount) - 1);

// wasm-opt's spelling, such as "sign-ext".
std::string_view nameOf(Feature feature);
std::vector<std::string_view> namesOf(Features features);

// What it takes to name `type` as the type of a value.
Features featuresOf(Type type);
// Adds the proposals that those in `features` build on.
Features withPrerequisites(Features features);

}  // namespace whittle
