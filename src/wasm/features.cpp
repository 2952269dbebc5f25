#include "wasm/features.h"

#include <array>

namespace whittle {

std::string_view nameOf(Feature feature) {
  static constexpr std::array<std::string_view, kFeatureCount> kNames = {"mvp",
                                                                         "mutable-globals",
                                                                         "sign-ext",
                                                                         "nontrapping-float-to-int",
                                                                         "multivalue",
                                                                         "bulk-memory",
                                                                         "reference-types",
                                                                         "simd",
                                                                         "relaxed-simd",
                                                                         "threads",
                                                                         "tail-call",
                                                                         "legacy-exceptions",
                                                                         "exception-handling",
                                                                         "function-references",
                                                                         "gc",
                                                                         "multimemory",
                                                                         "memory64",
                                                                         "extended-const"};
  return kNames[static_cast<u32>(feature)];
}

}  // namespace whittle
