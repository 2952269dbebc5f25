// Typed 32-bit ids, and the dense side tables that they index.

#pragma once

#include <cassert>
#include <compare>
#include <vector>

#include "support/integers.h"

namespace whittle {

template <typename Tag>
struct Id {
  constexpr Id() = default;
  constexpr explicit Id(u32 index) : index(index) {}

  constexpr explicit operator bool() const { return index != kNone; }
  constexpr auto operator<=>(const Id&) const = default;

  u32 index = kNone;
};

// Use u8 for flags: vector<bool> is slow and hands out no references.
template <typename Key, typename T>
class IdMap {
 public:
  IdMap() = default;
  explicit IdMap(u32 size, const T& initial = T()) : items_(size, initial) {}

  T& operator[](Key key) {
    assert(key.index < items_.size());
    return items_[key.index];
  }
  const T& operator[](Key key) const {
    assert(key.index < items_.size());
    return items_[key.index];
  }

  // False for an id that was made after the table.
  bool covers(Key key) const { return key.index < items_.size(); }
  u32 size() const { return static_cast<u32>(items_.size()); }
  void assign(u32 size, const T& initial = T()) { items_.assign(size, initial); }
  void resize(u32 size, const T& initial = T()) { items_.resize(size, initial); }
  void reserve(u32 size) { items_.reserve(size); }
  Key push(const T& item) {
    items_.push_back(item);
    return Key(size() - 1);
  }

 private:
  std::vector<T> items_;
};

}  // namespace whittle
