// Runs a list of steps over a module, moving between stack code and SSA as they require.

#pragma once

#include <optional>

#include "pipeline/observer.h"

namespace whittle {

// What the passes had to say.
struct Findings {
  std::vector<Notes> notes;  // By index in the input. The last is for functions that passes made.
  std::vector<CostReport> costs;
  std::string runtime;
  std::vector<std::string> warnings;
};

// The share of a run's progress that reading and writing each stand for.
inline constexpr double kCodingShare = 0.05;

Findings runSteps(std::span<const PassStep> steps, Module& module, const Options& options,
                  Workers& workers, Observer& observer);

}  // namespace whittle
