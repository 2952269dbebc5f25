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
                                                                         "extended-const",
                                                                         "wide-arithmetic"};
  return kNames[static_cast<u32>(feature)];
}

std::vector<std::string_view> namesOf(Features features) {
  std::vector<std::string_view> names;
  for (u8 index = 0; index < kFeatureCount; ++index) {
    if (features.has(Feature{index})) names.push_back(nameOf(Feature{index}));
  }
  return names;
}

Features featuresOf(Type type) {
  if (!type.isReference()) return type == Type::V128 ? Feature::Simd : Feature::Mvp;
  const HeapType heap = type.heap();
  if (isTypeIndex(heap)) return Feature::FunctionReferences;
  const Features base = type.isNullable() ? Feature::ReferenceTypes : Feature::FunctionReferences;
  if (heap == HeapType::Func || heap == HeapType::Extern) return base;
  return base |
         (heap == HeapType::Exn || heap == HeapType::NoExn ? Feature::Exceptions : Feature::Gc);
}

Features withPrerequisites(Features features) {
  using enum Feature;
  if (features.has(RelaxedSimd)) features |= Simd;
  if (features.has(Gc)) features |= FunctionReferences;
  if (features.has(FunctionReferences) || features.has(Exceptions)) features |= ReferenceTypes;
  return features;
}

}  // namespace whittle
