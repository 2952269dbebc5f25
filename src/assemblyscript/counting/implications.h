#pragma once

#include <utility>
#include <vector>

#include "support/bit_set.h"
#include "support/grouped.h"

namespace whittle {

// Numbered facts, each false until it is stated or follows from one that is. Linear time.
class Implications {
 public:
  explicit Implications(u32 count = 0) : count_(count), holds_(count) {}

  void state(u32 fact) {
    if (holds_.insert(fact)) pending_.push_back(fact);
  }
  void imply(u32 premise, u32 conclusion) { rules_.emplace_back(premise, conclusion); }

  void solve() {
    const Grouped<u32> conclusions(count_, [&](auto add) {
      for (const auto& [premise, conclusion] : rules_) add(premise, conclusion);
    });
    while (!pending_.empty()) {
      const u32 premise = pending_.back();
      pending_.pop_back();
      for (const u32 conclusion : conclusions[premise]) state(conclusion);
    }
  }
  bool operator[](u32 fact) const { return holds_.contains(fact); }

 private:
  u32 count_;
  BitSet holds_;
  std::vector<u32> pending_;
  std::vector<std::pair<u32, u32>> rules_;
};

}  // namespace whittle
