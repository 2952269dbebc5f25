// What passes tell the user about one function. The report is made from these.

#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "support/integers.h"

namespace whittle {

// An index into Module::locations; 0 is "unknown".
using SourceLoc = u32;

// The run-time costs that the report accounts for. `Budget` marks a cheaper treatment.
enum class Subject : u8 { Retain, Release, Root, Barrier, Check, Allocation, Budget };
inline constexpr size_t kSubjectCount = static_cast<size_t>(Subject::Budget) + 1;

struct Remark {
  Subject subject;
  SourceLoc loc;
  bool inLoop;
  std::string reason;
};

struct Notes {
  void countRemoved(Subject subject, u32 count = 1) {
    removed[static_cast<size_t>(subject)] += count;
  }
  void explainKept(Subject subject, SourceLoc loc, bool inLoop, std::string reason) {
    remarks.push_back({subject, loc, inLoop, std::move(reason)});
  }
  void overBudget(std::string what) { explainKept(Subject::Budget, 0, false, std::move(what)); }

  std::array<u32, kSubjectCount> removed{};
  std::vector<Remark> remarks;
};

}  // namespace whittle
