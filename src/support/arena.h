// Bump allocation for the many short lists of the IR. Nothing moves and nothing is freed before the
// arena is, so a span stays readable even after its list has grown.

#pragma once

#include <algorithm>
#include <cassert>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "support/integers.h"

namespace whittle {

class Arena {
 public:
  template <typename T>
  T* allocate(u32 count) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) == alignof(u32));
    const size_t words = size_t{count} * (sizeof(T) / sizeof(u32));
    if (words > left_) addChunk(words);
    u32* start = next_;
    next_ += words;
    left_ -= words;
    return reinterpret_cast<T*>(start);
  }

 private:
  void addChunk(size_t words);

  std::vector<std::unique_ptr<u32[]>> chunks_;
  u32* next_ = nullptr;
  size_t left_ = 0;
};

template <typename T>
class ArenaList {
 public:
  u32 size() const { return size_; }
  std::span<T> span() const { return {data_, size_}; }
  T& operator[](u32 index) const {
    assert(index < size_);
    return data_[index];
  }

  void assign(Arena& arena, std::span<const T> items) {
    size_ = static_cast<u32>(items.size());
    if (size_ > capacity_) {
      data_ = arena.allocate<T>(size_);
      capacity_ = size_;
    }
    for (u32 i = 0; i < size_; ++i) data_[i] = items[i];
  }
  void reserve(Arena& arena, u32 capacity) {
    if (capacity <= capacity_) return;
    T* grown = arena.allocate<T>(capacity);
    for (u32 i = 0; i < size_; ++i) grown[i] = data_[i];
    data_ = grown;
    capacity_ = capacity;
  }
  void push(Arena& arena, T item) {
    if (size_ == capacity_) reserve(arena, std::max(2U, capacity_ * 2));
    data_[size_++] = item;
  }
  // Moves the last item into the gap.
  void swapRemove(u32 index) {
    (*this)[index] = data_[size_ - 1];
    --size_;
  }
  void truncate(u32 size) {
    assert(size <= size_);
    size_ = size;
  }

 private:
  T* data_ = nullptr;
  u32 size_ = 0;
  u32 capacity_ = 0;
};

}  // namespace whittle
