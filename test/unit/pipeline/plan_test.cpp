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
            "recognize-runtime lift-frames trim-roots release-runtime peephole");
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
