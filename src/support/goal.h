#pragma once

#include "support/integers.h"

namespace whittle {

// What a level trades for what: -Oz, -Os, -O3s, -O1 and -O2, and -O3.
enum class Goal : u8 { Smallest, Small, Compact, Fast, Fastest };

constexpr bool favorsSize(Goal goal) { return goal <= Goal::Compact; }

}  // namespace whittle
