#include "pipeline/optimize.h"

#include <algorithm>
#include <new>

#include "pipeline/report.h"
#include "support/concat.h"
#include "wasm/binary.h"
#include "wasm/limits.h"
#include "wasm/print/printer.h"

namespace whittle {
namespace {

Feature findFeature(const std::string& name) {
  for (u32 i = 0; i < kFeatureCount; ++i) {
    if (nameOf(static_cast<Feature>(i)) == name) return static_cast<Feature>(i);
  }
  throw Error(ErrorCode::BadOption, "unknown feature \"" + name + "\"");
}

void stripSections(Module& module, const std::vector<std::string>& names) {
  std::erase_if(module.customSections, [&](const CustomSection& section) {
    return std::find(names.begin(), names.end(), section.name) != names.end();
  });
}

struct ExceededLimit {
  const char* name;
};

Result runPipeline(std::span<const u8> input, const Options& options) {
  const std::vector<PassStep> steps = planSteps(options);
  Observer observer(options);
  Workers workers(options.threads);
  Result result;

  Module module;
  const Pass& read = findPass("read");
  observer.startPart(read.name, kCodingShare, 1);
  observer.time(read,
                [&] { module = readModule(input, options.mappings, workers, result.warnings); });
  for (const std::string& name : options.features) module.features |= findFeature(name);
  stripSections(module, options.stripSections);
  observer.dumpAll(read, module);
  ReportBuilder report(module);

  const Findings findings = runSteps(steps, module, options, workers, observer);

  WrittenModule written;
  const Pass& write = findPass("write");
  observer.startPart(write.name, 1, 1);
  observer.dumpAll(write, module);
  const WriteOptions writeOptions{options.debugNames, options.mappings.has_value(),
                                  options.sourceMapUrl};
  observer.time(write, [&] { written = writeModule(module, writeOptions, workers); });
  if (const char* limit = findExceededLimit(module, written)) throw ExceededLimit{limit};
  observer.startPart("done", 1, 1);

  result.binary = std::move(written.bytes);
  if (options.mappings) result.mappings = std::move(written.mappings);
  result.warnings.insert(result.warnings.end(), findings.warnings.begin(), findings.warnings.end());
  result.dumps = observer.takeDumps();
  result.report = report.finish(module, written.bodyBytes, findings, options.stats);
  result.report.passes = observer.passReports();
  if (options.text) result.text = printModule(module);
  return result;
}

// Passes may add locals and bytes, which a module that is close to an engine's limit cannot afford.
Result runWithinLimits(std::span<const u8> input, const Options& options) {
  try {
    return runPipeline(input, options);
  } catch (const ExceededLimit& limit) {
    const std::string problem = concat({"the output would exceed the limit on ", limit.name});
    if (options.level == "O0" && !options.passes) throw Error(ErrorCode::Limit, problem);
    Options milder = options;
    milder.level = options.level == "O1" || options.passes ? "O0" : "O1";
    milder.passes.reset();
    Result result = runWithinLimits(input, milder);
    result.warnings.push_back(concat({problem, ", so -", milder.level, " was used instead"}));
    return result;
  }
}

template <typename Work>
auto reportingExhaustion(Work work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    throw Error(ErrorCode::OutOfMemory, "the module needs more memory than is available");
  }
}

}  // namespace

Result optimize(std::span<const u8> input, const Options& options) {
  return reportingExhaustion([&] { return runWithinLimits(input, options); });
}

void validate(std::span<const u8> input) {
  reportingExhaustion([&] {
    Workers workers(1);
    std::vector<std::string> warnings;
    readModule(input, std::nullopt, workers, warnings);
  });
}

std::vector<PassDescription> listPasses() {
  std::vector<PassDescription> passes;
  for (const Pass& pass : passTable()) passes.push_back({pass.name, pass.summary});
  return passes;
}

std::vector<std::string_view> listSchedule(std::string_view level) {
  std::vector<std::string_view> names;
  for (const PassStep step : planSteps({.level = std::string(level)}))
    names.push_back(step.pass->name);
  return names;
}

}  // namespace whittle
