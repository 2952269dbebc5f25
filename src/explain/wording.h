// Puts a cost into the words of the user's source, and says what would remove it.

#pragma once

#include <string>
#include <string_view>

#include "support/goal.h"
#include "support/notes.h"

namespace whittle {

struct Circumstances {
  // The name of the function that the user's line calls and that has the cost, or empty.
  std::string_view entry;
  // Whether a call that was not inlined lies between the user's line and the cost.
  bool isBehindCall;
  Goal goal;
};

struct Wording {
  std::string reason;
  std::string_view advice;  // Empty if no change to the source is known to help.
  // It is paid ever more rarely, as when an array grows.
  bool isAmortized = false;
};

Wording wordCost(const Remark& remark, const Circumstances& circumstances);

}  // namespace whittle
