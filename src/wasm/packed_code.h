#pragma once

#include "wasm/code.h"

namespace whittle {

// Stack code that is put aside, in about a fifth of the memory. Unlike the binary format it keeps
// label ids and source locations, and needs no module to be read back.
class PackedCode {
 public:
  PackedCode() = default;
  explicit PackedCode(Code code);

  Code unpack() const;
  size_t instrCount() const { return instrCount_; }
  size_t localCount() const { return rest_.locals.size(); }

 private:
  Code rest_;  // All but the instructions.
  std::vector<u8> instrs_;
  size_t instrCount_ = 0;
};

}  // namespace whittle
