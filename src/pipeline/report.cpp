#include "pipeline/report.h"

#include <algorithm>

namespace whittle {
namespace {

void addNotes(FunctionReport& function, const Notes& notes, const Module& module) {
  function.removed = notes.removed;
  for (const Remark& remark : notes.remarks) {
    // A budget runs out again in each sweep.
    const bool isRepeat =
        remark.subject == Subject::Budget &&
        std::any_of(function.remarks.begin(), function.remarks.end(),
                    [&](const RemarkReport& earlier) { return earlier.reason == remark.reason; });
    if (isRepeat) continue;
    const SourcePosition& position = module.locations[remark.loc];
    function.remarks.push_back({remark.subject, remark.inLoop, remark.reason, position.source,
                                position.line, position.column});
  }
}

bool isOverBudget(const FunctionReport& function) {
  return std::any_of(function.remarks.begin(), function.remarks.end(),
                     [](const RemarkReport& remark) { return remark.subject == Subject::Budget; });
}

}  // namespace

ReportBuilder::ReportBuilder(const Module& input) {
  for (u32 index = 0; index < input.functions.size(); ++index) {
    functions_.push_back({.name = displayName(input, index),
                          .inputIndex = index,
                          .outputIndex = kNone,
                          .bytesBefore = input.functions[index].inputBytes});
  }
}

Report ReportBuilder::finish(const Module& output, std::span<const u32> bodyBytes,
                             const Findings& findings, bool listsEveryFunction) {
  Report report{.runtime = findings.runtime};
  for (u32 i = 1; i < kFeatureCount; ++i) {
    const auto feature = static_cast<Feature>(i);
    if (output.features.has(feature)) report.features.emplace_back(nameOf(feature));
  }
  for (const Notes& notes : findings.notes) {
    for (size_t i = 0; i < kSubjectCount; ++i) report.removed[i] += notes.removed[i];
  }

  for (FunctionReport& function : functions_) {
    addNotes(function, findings.notes[function.inputIndex], output);
  }
  for (u32 index = 0; index < output.functions.size(); ++index) {
    const u32 input = output.functions[index].inputIndex;
    if (input == kNone)
      functions_.push_back({.name = displayName(output, index), .inputIndex = kNone});
    FunctionReport& function = input == kNone ? functions_.back() : functions_[input];
    function.outputIndex = index;
    function.bytesAfter = bodyBytes[index];
  }
  std::erase_if(functions_, [&](const FunctionReport& function) {
    const bool isImport = function.bytesBefore == 0 && function.bytesAfter == 0;
    return isImport || !(listsEveryFunction || isOverBudget(function));
  });
  report.functions = std::move(functions_);
  return report;
}

}  // namespace whittle
