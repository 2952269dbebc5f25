// What passes tell the user about one function. The report is made from these.

#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "support/integers.h"

namespace whittle {

// An index into Module::locations; 0 is "unknown". In SSA it may be a chain: see inlined_calls.h.
using SourceLoc = u32;

// The run-time costs that the report accounts for. `Budget` marks a cheaper treatment.
enum class Subject : u8 { Retain, Release, Root, Barrier, Check, Allocation, Budget };
inline constexpr size_t kSubjectCount = static_cast<size_t>(Subject::Budget) + 1;

struct Remark {
  Subject subject;
  SourceLoc loc;
  u32 loopDepth;  // Within its function.
  std::string reason;
};

struct Notes {
  void countRemoved(Subject subject, u32 count = 1) {
    removed[static_cast<size_t>(subject)] += count;
  }
  void explainKept(Subject subject, SourceLoc loc, u32 loopDepth, std::string reason) {
    remarks.push_back({subject, loc, loopDepth, std::move(reason)});
  }
  void overBudget(std::string what) { explainKept(Subject::Budget, 0, 0, std::move(what)); }
  // Says that each cost of this kind has a remark, so that the report can tell none from unknown.
  void markExamined(Subject subject) { isExamined[static_cast<size_t>(subject)] = true; }

  std::array<u32, kSubjectCount> removed{};
  std::array<bool, kSubjectCount> isExamined{};
  std::vector<Remark> remarks;
};

}  // namespace whittle
