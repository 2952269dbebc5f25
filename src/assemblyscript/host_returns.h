// The code that follows a call to the host; see host_returns.cpp.

#pragma once

#include "assemblyscript/runtime.h"
#include "ssa/emitter.h"

namespace whittle {

// When frames are lifted: keeps the scan of the stack a function, if the host may suspend a call.
void prepareForSuspension(Program& program);

class HostReturns {
 public:
  // `hostTop` and `heldTexts` are those of host_entries.cpp.
  HostReturns(Program& program, u32 hostTop, u32 heldTexts);

  // Before the call, the stack pointer was `top` and host_top was `saved`.
  void emit(Function& fn, Value position, Value top, Value saved) const;

 private:
  void restore(Emitter emitter, Value top, Value saved) const;
  u32 addResume(u32 floor, u32 heldTexts);

  Program& program_;
  u32 hostTop_;
  u32 resume_ = kNone;  // Without it, calls end in order.
};

}  // namespace whittle
