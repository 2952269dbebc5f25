#pragma once

#include <string_view>

#include "support/flags.h"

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
};
inline constexpr u32 kFeatureCount = static_cast<u32>(Feature::ExtendedConstants) + 1;

using Features = Flags<Feature>;

// wasm-opt's spelling, such as "sign-ext".
std::string_view nameOf(Feature feature);

}  // namespace whittle
