// The vectors that passes make. Their immediates come from a hash of their bytes, so they do not
// depend on which thread was first.

#include <map>
#include <mutex>

#include "wasm/module.h"

namespace whittle {

struct MadeVectors {
  std::map<Vector128, u32> immediates;  // Of the input's vectors too.
  std::map<u32, Vector128> vectors;
};

namespace {

// No input is large enough to reach these immediates.
constexpr u32 kMadeVectorBit = 1U << 31;

std::mutex madeVectorsMutex;

}  // namespace

u32 Module::internVector(const Vector128& vector) const {
  const std::scoped_lock lock(madeVectorsMutex);
  if (!madeVectors) {
    madeVectors = std::make_shared<MadeVectors>();
    for (u32 i = 0; i < vectors.size(); ++i) madeVectors->immediates.emplace(vectors[i], i);
  }
  const auto [entry, isNew] = madeVectors->immediates.try_emplace(vector);
  if (!isNew) return entry->second;
  const std::string_view bytes(reinterpret_cast<const char*>(vector.data()), vector.size());
  auto hash = static_cast<u32>(std::hash<std::string_view>()(bytes));
  while (!madeVectors->vectors.try_emplace(hash | kMadeVectorBit, vector).second) ++hash;
  return entry->second = hash | kMadeVectorBit;
}

Vector128 Module::vectorAt(u32 immediate) const {
  if (immediate < vectors.size()) return vectors[immediate];
  const std::scoped_lock lock(madeVectorsMutex);
  return madeVectors->vectors.at(immediate);
}

}  // namespace whittle
