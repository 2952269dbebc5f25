#include "support/parallel.h"

#include <gtest/gtest.h>

#include <vector>

#include "support/error.h"

namespace whittle {
namespace {

TEST(Workers, RunEveryJobOnce) {
  Workers workers(4);
  std::vector<u32> runs(500);
  for (u32 count = 0; count <= runs.size(); ++count)
    workers.forEach(count, [&](u32 i) { ++runs[i]; });
  for (u32 i = 0; i < runs.size(); ++i) ASSERT_EQ(runs[i], runs.size() - i);
}

TEST(Workers, ReportTheFirstFailureAndGoOn) {
  Workers workers(4);
  for (u32 round = 0; round < 100; ++round) {
    u32 reported = kNone;
    try {
      workers.forEach(100, [&](u32 i) {
        if (i >= round) throw Error(ErrorCode::Invalid, "", i);
      });
    } catch (const Error& error) {
      reported = error.offset;
    }
    ASSERT_EQ(reported, round);
  }
}

}  // namespace
}  // namespace whittle
