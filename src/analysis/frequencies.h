#pragma once

#include "ssa/loops.h"

namespace whittle {

// Estimates are capped here, so that their sums and products stay finite.
inline constexpr float kMaxFrequency = 1e12F;

// A guess at how often each block of an ordered function runs for each call of it: a loop repeats
// eight times, the other branches go each way alike, and cold blocks never run. Linear.
IdMap<Block, float> estimateFrequencies(const Function& fn, const Loops& loops);

}  // namespace whittle
