#pragma once

#include <bit>
#include <cassert>
#include <vector>

#include "support/integers.h"

namespace whittle {

class BitSet {
 public:
  BitSet() = default;
  explicit BitSet(u32 size) : words_((size + 63) / 64) {}

  bool contains(u32 index) const { return (words_[index / 64] & mask(index)) != 0; }
  void erase(u32 index) { words_[index / 64] &= ~mask(index); }
  // Returns whether the index is new.
  bool insert(u32 index) {
    const bool isNew = !contains(index);
    words_[index / 64] |= mask(index);
    return isNew;
  }
  void clear() { words_.assign(words_.size(), 0); }

  // Returns whether the set grew.
  bool unite(const BitSet& other) {
    assert(words_.size() == other.words_.size());
    u64 added = 0;
    for (size_t i = 0; i < words_.size(); ++i) {
      added |= other.words_[i] & ~words_[i];
      words_[i] |= other.words_[i];
    }
    return added != 0;
  }
  void intersect(const BitSet& other) {
    assert(words_.size() == other.words_.size());
    for (size_t i = 0; i < words_.size(); ++i) words_[i] &= other.words_[i];
  }

  template <typename Visit>
  void forEach(Visit visit) const {
    for (u32 i = 0; i < words_.size(); ++i) {
      for (u64 word = words_[i]; word != 0; word &= word - 1) {
        visit(i * 64 + static_cast<u32>(std::countr_zero(word)));
      }
    }
  }

  bool operator==(const BitSet&) const = default;

 private:
  static u64 mask(u32 index) { return u64{1} << (index % 64); }

  std::vector<u64> words_;
};

}  // namespace whittle
