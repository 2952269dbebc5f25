// The code that pushes and pops shadow-stack frames.

#pragma once

#include <array>

#include "assemblyscript/roots.h"
#include "ssa/emitter.h"

namespace whittle {

// Shared functions, for cold code and for the size levels. Those that nothing calls are dropped.
struct StackHelpers {
  static constexpr u32 kMaxPushed = 4;

  explicit StackHelpers(Program& program);

  // Pushes the values, in a frame that popFrame pops.
  void emitPush(Emitter emitter, Values values) const;

  std::array<u32, kMaxPushed> pushers;  // For one value and up.
  u32 pushZeros;                        // Takes a size in bytes, and returns the address.
};

// Lowers the stack pointer before `position`, which moves to a new block, and returns it. Nothing
// that may trap or collect may come before every new slot has been written.
Value emitFramePush(Function& fn, Value position, Value bytes, const Runtime& runtime);

// The same, for a frame that holds these values.
Value emitValuePush(Function& fn, Value position, Values values, const Runtime& runtime);

}  // namespace whittle
