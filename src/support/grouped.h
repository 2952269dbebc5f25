#pragma once

#include <span>
#include <vector>

#include "support/integers.h"

namespace whittle {

// Items grouped by a dense key, in two allocations. Each group keeps the order of arrival.
template <typename T>
class Grouped {
 public:
  Grouped() = default;

  // `enumerate(add)` runs twice and must call `add(key, item)` for the same items both times.
  template <typename Enumerate>
  Grouped(u32 keyCount, Enumerate enumerate) : starts_(keyCount + 2) {
    enumerate([&](u32 key, const T&) { ++starts_[key + 2]; });
    for (u32 key = 2; key < starts_.size(); ++key) starts_[key] += starts_[key - 1];
    items_.resize(starts_.back());
    enumerate([&](u32 key, const T& item) { items_[starts_[key + 1]++] = item; });
    starts_.pop_back();
  }

  std::span<const T> operator[](u32 key) const {
    return {items_.data() + starts_[key], starts_[key + 1] - starts_[key]};
  }
  u32 keyCount() const { return starts_.empty() ? 0 : static_cast<u32>(starts_.size() - 1); }

 private:
  std::vector<u32> starts_;
  std::vector<T> items_;
};

}  // namespace whittle
