#pragma once

#include "ssa/function.h"
#include "ssa/global_set.h"

namespace whittle {

// What a function does by itself, leaving its callees aside.
struct BodyScan {
  struct Call {
    u32 target;  // A function, or for an indirect call its canonical type.
    bool isIndirect;
    bool returnsAfter;  // Whether a path leads on from it to the caller.
    bool isCold;
    u8 loopDepth;  // An estimate.

    bool operator==(const Call&) const = default;
  };

  Effects effects, onReturn;
  GlobalSet writtenGlobals;  // On the paths that return.
  bool returns = false;
  std::vector<Call> calls;
  std::vector<u32> referenced;  // By ref.func.
  std::vector<u32> writtenTables;

  bool operator==(const BodyScan&) const = default;
};

// The function must be ordered.
BodyScan scanBody(const Function& fn);

}  // namespace whittle
