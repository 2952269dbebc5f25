#pragma once

#include <array>

#include "wasm/module.h"

namespace whittle {

// A set of globals in constant space. Distant indices share a bit, so it may contain too many.
class GlobalSet {
 public:
  static GlobalSet all() {
    GlobalSet set;
    set.words_.fill(~u64{0});
    return set;
  }

  void insert(u32 global) { words_[global / 64 % kWords] |= u64{1} << (global % 64); }
  bool mayContain(u32 global) const {
    return ((words_[global / 64 % kWords] >> (global % 64)) & 1) != 0;
  }
  // Returns whether the set grew.
  bool unite(const GlobalSet& other) {
    const GlobalSet before = *this;
    for (u32 i = 0; i < kWords; ++i) words_[i] |= other.words_[i];
    return *this != before;
  }

  bool operator==(const GlobalSet&) const = default;

 private:
  static constexpr u32 kWords = 4;
  std::array<u64, kWords> words_{};
};

// For an instruction that may write globals. The host can pass one global for two imports.
inline GlobalSet globalsWrittenBy(const Module& module, const Instr& instr) {
  if (instr.op != Op::GlobalSet || module.globals[instr.a].import) return GlobalSet::all();
  GlobalSet set;
  set.insert(instr.a);
  return set;
}

}  // namespace whittle
