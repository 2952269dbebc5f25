// Turns the options into a list of steps that meets the prerequisites in the pass table.

#include <algorithm>
#include <utility>

#include "pipeline/pass_table.h"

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
    const Pass& pass = *step.pass;
    if (isSkipped(pass)) return;
    const bool leavesSsa = std::holds_alternative<ModulePass>(pass.run) ||
                           std::holds_alternative<CodePass>(pass.run) || pass.name == "lower";
    if (leavesSsa) closeAll();
    if (!pass.after.empty() && !hasRun(findPass(pass.after))) add({&findPass(pass.after)});
    steps_.push_back(step);
    std::erase_if(open_, [&](const Pass* opener) { return opener->closedBy == pass.name; });
    if (!pass.closedBy.empty()) open_.push_back(&pass);
  }

  std::vector<PassStep> finish() {
    closeAll();
    return std::move(steps_);
  }

 private:
  bool isSkipped(const Pass& pass) const {
    return std::find(skipped_.begin(), skipped_.end(), &pass) != skipped_.end() ||
           (!pass.after.empty() && isSkipped(findPass(pass.after)));
  }

  bool hasRun(const Pass& pass) const {
    return std::any_of(steps_.begin(), steps_.end(),
                       [&](PassStep step) { return step.pass == &pass; });
  }

  void closeAll() {
    while (!open_.empty()) {
      const Pass& opener = *open_.back();
      const Pass& closer = findPass(opener.closedBy);
      if (isSkipped(closer)) {
        throw Error(ErrorCode::BadOption, quoted(closer.name) + " must follow " +
                                              quoted(opener.name) + "; skip that one too");
      }
      add({&closer});
    }
  }

  std::vector<const Pass*> skipped_, open_;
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
  // A lone stress pass joins the level's schedule, so that it sees exactly the level's rewrites.
  const bool isStress = options.passes && options.passes->size() == 1 &&
                        options.passes->front().starts_with("stress-");
  if (options.passes && !isStress) {
    for (const std::string& name : *options.passes) planner.add({&findPass(name)});
  } else {
    for (const PassStep step : scheduleOf(options.level)) {
      if (isStress && step.pass->name == "release-runtime")
        planner.add({&findPass(options.passes->front())});
      planner.add(step);
    }
  }
  return planner.finish();
}

}  // namespace whittle
