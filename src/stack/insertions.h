#pragma once

#include <vector>

#include "stack/keyed_index.h"
#include "wasm/code.h"

namespace whittle {

// Instructions to add to stack code in one sweep, so that positions hold until then.
class Insertions {
 public:
  // Those before one position go in the order of `rank`, and then in that of adding.
  void add(u32 before, const Instr& instr, u32 rank = 0) {
    places_.push_back({u64{before} << 32 | rank, static_cast<u32>(instrs_.size())});
    instrs_.push_back(instr);
  }

  void applyTo(Code& code);

 private:
  std::vector<KeyedIndex> places_;
  std::vector<Instr> instrs_;
};

}  // namespace whittle
