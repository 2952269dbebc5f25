#pragma once

#include <vector>

#include "support/integers.h"

namespace whittle {

class UnionFind {
 public:
  explicit UnionFind(u32 size = 0) : parent_(size) {
    for (u32 i = 0; i < size; ++i) parent_[i] = i;
  }

  u32 find(u32 member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }
  // The leader of `into` leads the union.
  void unite(u32 into, u32 other) { parent_[find(other)] = find(into); }

 private:
  std::vector<u32> parent_;
};

}  // namespace whittle
