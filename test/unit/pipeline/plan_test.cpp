#include <gtest/gtest.h>

#include "pipeline/pass_table.h"

namespace whittle {
namespace {

std::string planOf(std::vector<std::string> passes, std::vector<std::string> skip = {}) {
  try {
    std::string names;
    for (const PassStep step : planSteps({.passes = std::move(passes), .skip = std::move(skip)})) {
      names.append(names.empty() ? "" : " ").append(step.pass->name);
    }
    return names;
  } catch (const Error& error) {
    return error.message;
  }
}

TEST(Plan, AddsWhatMustComeBeforeAndAfter) {
  EXPECT_EQ(planOf({"trim-roots", "peephole"}),
            "pin-runtime recognize-runtime lift-frames trim-roots release-runtime peephole");
}

TEST(Plan, AddsAProviderWhileItCanStillRun) {
  EXPECT_EQ(
      planOf({"merge-duplicates", "inline", "post-assemblyscript"}),
      "pin-runtime merge-duplicates recognize-counting inline post-assemblyscript release-runtime");
}

TEST(Plan, RefusesAPassWhoseStateHasEnded) {
  EXPECT_EQ(planOf({"inline", "lift-frames"}),
            R"("lift-frames" needs the code as asc wrote it, so it must come before "inline")");
  EXPECT_EQ(
      planOf({"inline-counts", "post-assemblyscript"}),
      R"("post-assemblyscript" needs retains and releases as calls, so it must come before "inline-counts")");
  EXPECT_EQ(
      planOf({"peephole", "trim-roots"}),
      R"("trim-roots" needs lists of roots in place of frames, so it must come before "peephole")");
}

TEST(Plan, MeetsTheContractsOfEveryPairOrRefuses) {
  for (const Pass& first : passTable()) {
    for (const Pass& second : passTable()) {
      const Options options{.passes = {{std::string(first.name), std::string(second.name)}}};
      try {
        PassStates states = kInputStates;
        for (const PassStep step : planSteps(options)) {
          const PassContract& contract = step.pass->contract;
          EXPECT_TRUE(states.has(contract.needs)) << first.name << " " << second.name;
          states = (states - contract.invalidates) | contract.provides;
        }
        EXPECT_FALSE(states.hasAny(kRuntimeStates)) << first.name << " " << second.name;
      } catch (const Error& error) {
        EXPECT_TRUE(error.message.contains("must come before")) << error.message;
      }
    }
  }
}

TEST(Plan, SkipsWhatDependsOnASkippedPass) {
  EXPECT_EQ(planOf({"trim-roots", "inline"}, {"lift-frames"}), "inline");
}

TEST(Plan, RefusesToSkipWhatMustFollow) {
  EXPECT_TRUE(planOf({"lift-frames"}, {"release-runtime"}).contains("must follow"));
  EXPECT_TRUE(planOf({}, {"lower"}).contains("cannot be skipped"));
}

TEST(Plan, NamesTheNearestPass) {
  EXPECT_EQ(planOf({"simplify-local"}),
            R"(unknown pass "simplify-local"; did you mean "simplify-locals"?)");
  EXPECT_EQ(planOf({"vacuum"}), R"(unknown pass "vacuum")");
}

TEST(Plan, FindsEveryScheduleComplete) {
  for (const char* level : {"O0", "O1", "O2", "O3", "O3s", "Os", "Oz"}) {
    EXPECT_EQ(planSteps({.level = level}).size(), scheduleOf(level).size()) << level;
  }
}

}  // namespace
}  // namespace whittle
