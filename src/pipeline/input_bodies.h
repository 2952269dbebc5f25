// The bodies that went into SSA, so that a function which comes out worse can have its own back.

#pragma once

#include <optional>

#include "ssa/program.h"
#include "wasm/packed_code.h"

namespace whittle {

// An input body that is still valid, for a function that lowering may have made worse.
struct Rival {
  // Both have been through the same passes on stack code.
  bool beats(u32 bytes, u32 loweredBytes, size_t loweredLocals) const;

  Code code;
  // The lowered body wins within these, even if it is the larger.
  u32 allowedBytes = 0;
  size_t allowedLocals = 0;
};

class InputBodies {
 public:
  // Before any SSA pass has changed the module.
  explicit InputBodies(const Module& module);

  // These two may run for different functions at once.
  void keep(u32 function, Code code);
  // For a function whose lowered code is in the module. Frees its input body.
  std::optional<Rival> takeRival(const Program& program, const Function& fn);

 private:
  bool isStillValid(const Program& program, u32 function, const Code& code) const;

  std::vector<PackedCode> bodies_;
  std::vector<u32> functionTypes_;
  std::vector<u8> wasMutable_;  // By global.
};

}  // namespace whittle
