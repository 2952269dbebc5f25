#include "pipeline/report.h"

#include <algorithm>

#include "pipeline/explainer.h"
#include "wasm/print/printer.h"

namespace whittle {
namespace {

// Outside loops, the others matter only through the costs that callers' loops make of them.
bool isListed(const Remark& remark) {
  return remark.loopDepth > 0 || remark.subject == Subject::Retain ||
         remark.subject == Subject::Release || remark.subject == Subject::Budget;
}

std::vector<Subject> findUnexamined(const Findings& findings) {
  std::vector<Subject> subjects{Subject::Allocation, Subject::Check, Subject::Barrier};
  std::erase_if(subjects, [&](Subject subject) {
    return std::ranges::any_of(findings.notes, [&](const Notes& notes) {
      return notes.isExamined[static_cast<size_t>(subject)];
    });
  });
  return subjects;
}

std::vector<ExportReport> describeExports(const Module& module) {
  std::vector<ExportReport> reports;
  for (const Export& exported : module.exports) {
    if (exported.kind != ExternalKind::Function) continue;
    ExportReport& report = reports.emplace_back(exported.name);
    const Signature signature = module.signatureOf(exported.index);
    for (const Type type : signature.params) report.params.push_back(printType(type));
    for (const Type type : signature.results) report.results.push_back(printType(type));
  }
  return reports;
}

void addNotes(FunctionReport& function, const Notes& notes, const Module& module) {
  function.removed = notes.removed;
  for (const Remark& remark : notes.remarks) {
    // A budget runs out again in each sweep.
    const bool isRepeat =
        remark.subject == Subject::Budget &&
        std::any_of(function.remarks.begin(), function.remarks.end(),
                    [&](const RemarkReport& earlier) { return earlier.reason == remark.reason; });
    if (isRepeat || !isListed(remark)) continue;
    function.remarks.push_back(
        {remark.subject, remark.loopDepth > 0, remark.reason, locationOf(module, remark.loc)});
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
  Report report{.runtime = findings.runtime,
                .exports = describeExports(output),
                .costs = findings.costs,
                .unexamined = findUnexamined(findings)};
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
    if (output.functions[index].isPadding) continue;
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
