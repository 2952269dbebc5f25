// Turns the options into a list of steps that meets the contracts in the pass table.
//
// The planner follows the states through the list. Where a pass needs one that has never held, it
// inserts the provider, early enough for the provider's own needs, and starts again.

#include <algorithm>
#include <array>
#include <utility>

#include "pipeline/pass_table.h"
#include "support/concat.h"

namespace whittle {
namespace {

size_t editDistance(std::string_view first, std::string_view second) {
  std::vector<size_t> row(second.size() + 1);
  for (size_t i = 0; i < row.size(); ++i) row[i] = i;
  for (const char letter : first) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (letter == second[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

std::string quoted(std::string_view name) { return "\"" + std::string(name) + "\""; }

template <typename Visit>
void forEachState(PassStates states, Visit visit) {
  for (u32 index = 0; index < kPassStateCount; ++index) {
    const auto state = static_cast<PassState>(index);
    if (states.has(state)) visit(state);
  }
}

// Null for the states of the input.
const Pass* providerOf(PassState state) {
  const std::span<const Pass> table = passTable();
  const auto provides = [&](const Pass& pass) { return pass.contract.provides.has(state); };
  const auto found = std::ranges::find_if(table, provides);
  return found == table.end() ? nullptr : &*found;
}

bool worksOnSsa(const Pass& pass) {
  return std::holds_alternative<ProgramPass>(pass.run) ||
         std::holds_alternative<FunctionPass>(pass.run) || pass.name == "build-ssa";
}

bool worksOnStackCode(const Pass& pass) {
  return std::holds_alternative<ModulePass>(pass.run) ||
         std::holds_alternative<CodePass>(pass.run) || pass.name == "lower";
}

// The states at one place in a list of steps.
struct StateTrace {
  StateTrace() { invalidatedAt.fill(kNone); }

  void invalidate(PassStates states, u32 step) {
    forEachState(states & holding,
                 [&](PassState state) { invalidatedAt[static_cast<u32>(state)] = step; });
    holding -= states;
  }
  u32 endOf(PassState state) const { return invalidatedAt[static_cast<u32>(state)]; }

  PassStates holding = kInputStates;
  std::array<u32, kPassStateCount> invalidatedAt;  // The index of a step, or kNone.
};

class Planner {
 public:
  explicit Planner(const std::vector<std::string>& skip) {
    for (const std::string& name : skip) {
      const Pass& pass = findPass(name);
      if (std::holds_alternative<Stage>(pass.run)) {
        throw Error(ErrorCode::BadOption, quoted(name) + " is a stage, and cannot be skipped");
      }
      skipped_.push_back(&pass);
    }
  }

  void add(PassStep step) {
    if (!isSkipped(*step.pass)) steps_.push_back(step);
  }

  // Ends, because each state gains at most one provider, and then holds or has been invalidated.
  std::vector<PassStep> finish() {
    while (insertMissingStep()) continue;
    return std::move(steps_);
  }

 private:
  bool isSkipped(const Pass& pass) const {
    if (skipped_.empty()) return false;
    bool result = std::ranges::contains(skipped_, &pass);
    forEachState(pass.contract.needs - kInputStates,
                 [&](PassState state) { result = result || isSkipped(*providerOf(state)); });
    return result;
  }

  // Returns false if the list is complete.
  bool insertMissingStep() {
    StateTrace trace;
    bool isInSsa = false;
    for (u32 index = 0; index < steps_.size(); ++index) {
      const Pass& pass = *steps_[index].pass;
      if (isInSsa && worksOnStackCode(pass)) {
        if (trace.holding.hasAny(kRuntimeStates)) return insertRelease(index);
        trace.invalidate(kInputStates, index);
        isInSsa = false;
      }
      const PassStates missing = pass.contract.needs - trace.holding;
      if (!missing.empty()) return insertProvider(missing, index, trace);
      // Any pass that needs the module as it was read works on stack code.
      if (worksOnSsa(pass)) trace.invalidate(PassState::AsRead, index);
      isInSsa |= worksOnSsa(pass);
      trace.invalidate(pass.contract.invalidates, index);
      trace.holding |= pass.contract.provides;
    }
    return trace.holding.hasAny(kRuntimeStates) && insertRelease(static_cast<u32>(steps_.size()));
  }

  bool insertRelease(u32 index) {
    const Pass& release = findPass("release-runtime");
    if (isSkipped(release)) {
      throw Error(
          ErrorCode::BadOption,
          quoted(release.name) +
              " must follow \"recognize-runtime\" and \"recognize-counting\"; skip those too");
    }
    steps_.insert(steps_.begin() + index, {&release});
    return true;
  }

  bool insertProvider(PassStates missing, u32 index, const StateTrace& trace) {
    const Pass* provider = nullptr;
    forEachState(missing, [&](PassState state) {
      if (trace.endOf(state) != kNone) refuse(index, state, trace.endOf(state));
      if (provider == nullptr) provider = providerOf(state);
    });
    forEachState(provider->contract.needs - trace.holding,
                 [&](PassState state) { index = std::min(index, trace.endOf(state)); });
    steps_.insert(steps_.begin() + index, {provider});
    return true;
  }

  [[noreturn]] void refuse(u32 index, PassState state, u32 end) const {
    // The runtime is released for the pass that leaves SSA, and that is the one to name.
    const bool leavesSsa =
        steps_[end].pass->name == "release-runtime" && worksOnStackCode(*steps_[end + 1].pass);
    const Pass& culprit = *steps_[leavesSsa ? end + 1 : end].pass;
    throw Error(ErrorCode::BadOption,
                concat({quoted(steps_[index].pass->name), " needs ", describe(state),
                        ", so it must come before ", quoted(culprit.name)}));
  }

  std::vector<const Pass*> skipped_;
  std::vector<PassStep> steps_;
};

}  // namespace

const Pass& findPass(std::string_view name) {
  const std::span<const Pass> table = passTable();
  for (const Pass& pass : table) {
    if (pass.name == name) return pass;
  }
  const Pass& nearest = *std::min_element(table.begin(), table.end(), [&](auto& a, auto& b) {
    return editDistance(name, a.name) < editDistance(name, b.name);
  });
  // A name of which more than a third would have to change is no slip of the pen.
  const bool isClose = 3 * editDistance(name, nearest.name) <= name.size();
  const std::string hint = isClose ? "; did you mean " + quoted(nearest.name) + "?" : "";
  throw Error(ErrorCode::BadOption, "unknown pass " + quoted(name) + hint);
}

std::vector<PassStep> planSteps(const Options& options) {
  Planner planner(options.skip);
  const bool isLone = options.passes && options.passes->size() == 1;
  const Pass* guest = isLone ? &findPass(options.passes->front()) : nullptr;
  if (options.passes && (guest == nullptr || guest->contract.joinsBefore.empty())) {
    for (const std::string& name : *options.passes) planner.add({&findPass(name)});
  } else {
    for (const PassStep step : scheduleOf(options.level)) {
      if (guest != nullptr && step.pass->name == guest->contract.joinsBefore) planner.add({guest});
      planner.add(step);
    }
  }
  return planner.finish();
}

}  // namespace whittle
