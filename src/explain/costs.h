// Turns the remarks of passes into a ranked list of the user's lines that are costly in a loop.

#pragma once

#include <string>
#include <vector>

#include "explain/loop_nesting.h"
#include "explain/own_code.h"
#include "explain/wording.h"

namespace whittle {

struct Cost {
  Subject subject;
  Wording wording;
  u32 function;
  SourceLoc position;
  u32 loopDepth;
  // For a line that is in a loop only through its callers: the call in that loop. Else 0.
  SourceLoc calledAt;
};

// One cost for each line, the dearest first.
std::vector<Cost> rankCosts(const Program& program, const LoopNesting& nesting,
                            const OwnCode& ownCode);

}  // namespace whittle
