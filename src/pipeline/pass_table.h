#pragma once

#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "pipeline/optimize.h"
#include "pipeline/pass_state.h"
#include "ssa/context.h"
#include "stack/context.h"

namespace whittle {

// The four kinds of pass. The runner builds SSA and lowers it again wherever the kind calls for it.
using ModulePass = void (*)(Module&, const ModuleContext&);
using CodePass = void (*)(Code&, const StackContext&);
using ProgramPass = void (*)(Program&, const CallGraph&);
using FunctionPass = void (*)(Function&, Context&);
// Work that the runner does by itself. It has a row so that it can be timed and dumped.
struct Stage {};

struct PassContract {
  // A list in which one of these has never held gains the first pass in the table that provides it,
  // and skipping that pass skips this one. A list in which it has been invalidated is refused.
  PassStates needs;
  PassStates provides;
  PassStates invalidates = kInputStates;
  // Whether it reads the bodies of callees, so that its sweep must go bottom-up.
  bool readsCallees = false;
  // If it is the only pass named, it joins the level's schedule before this one.
  std::string_view joinsBefore;
};

struct Pass {
  std::string_view name;
  std::variant<Stage, ModulePass, CodePass, ProgramPass, FunctionPass> run;
  std::string_view summary;
  PassContract contract;
};

std::span<const Pass> passTable();
// Throws an Error that names the nearest pass if there is no such one.
const Pass& findPass(std::string_view name);

struct PassStep {
  const Pass* pass;
  // For a function pass: leave out the functions that have not changed since it last saw them.
  bool onlyIfChanged = false;
};

Goal goalOf(std::string_view level);
std::vector<PassStep> scheduleOf(std::string_view level);
// The level's schedule or the user's list, less the skipped passes, with every contract met.
std::vector<PassStep> planSteps(const Options& options);

}  // namespace whittle
