// The core's entry point. Everything here throws `Error` to refuse.

#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"
#include "support/notes.h"

namespace whittle {

struct Progress {
  std::string_view stage;
  double fraction;  // Of the whole run, from 0 to 1.
};

struct Options {
  std::string level = "O3";
  // Runs these in place of the level's schedule. The level still sets their heuristics.
  std::optional<std::vector<std::string>> passes;
  std::vector<std::string> skip;
  // Passes after which the code is printed into Result::dumps.
  std::vector<std::string> dump;
  // Limits dumps to the function with this name or index.
  std::string dumpFunction;
  // Features that the output may use even if the input does not.
  std::vector<std::string> features;
  // Custom sections to drop.
  std::vector<std::string> stripSections;
  // The "mappings" field of the input's source map.
  std::optional<std::string> mappings;
  // The indices of that map's sources that the user did not write.
  std::vector<u32> librarySources;
  std::string sourceMapUrl;
  bool debugNames = false;
  bool text = false;
  // Measures each pass and each function for the report.
  bool stats = false;
  // Verifies the code after every pass.
  bool verify = false;
  // Leaves an AssemblyScript allocator's placement alone, as --lowMemoryLimit needs.
  bool keepAllocator = false;
  // The host promises that an imported memory holds only zeros when the module is instantiated.
  bool zeroFilledMemory = false;
  u32 threads = 1;
  // Called on the calling thread.
  std::function<void(const Progress&)> onProgress;
};

struct PassReport {
  std::string name;
  double milliseconds = 0;
  // Change in code size. An estimate for passes on SSA, which has no encoding.
  i64 bytes = 0;
};

// A position in the input's source map, counted from 0; `source` is kNone without one.
struct Location {
  u32 source, line, column;
};

struct RemarkReport {
  Subject subject;
  bool inLoop;
  std::string reason;
  Location location;
};

// What one of the user's lines pays in a loop; see explain/costs.h.
struct CostReport {
  Subject subject;
  std::string reason, advice, function;
  u32 loopDepth;
  Location location, calledAt;
};

struct FunctionReport {
  std::string name;
  u32 inputIndex;   // kNone if Whittle made it.
  u32 outputIndex;  // kNone if it was removed.
  u32 bytesBefore, bytesAfter;
  std::array<u32, kSubjectCount> removed;
  std::vector<RemarkReport> remarks;
};

// An exported function. Types are spelled as in the text format.
struct ExportReport {
  std::string name;
  std::vector<std::string> params, results;
};

struct Report {
  std::string runtime;  // The recognised AssemblyScript runtime, or empty.
  std::vector<std::string> features;
  std::vector<ExportReport> exports;
  std::array<u32, kSubjectCount> removed{};
  std::vector<PassReport> passes;         // Needs Options::stats.
  std::vector<FunctionReport> functions;  // Without Options::stats, only those over a budget.
  std::vector<CostReport> costs;          // Needs Options::stats. The dearest first.
  // The kinds of cost that no pass looked for, so that `costs` may lack them.
  std::vector<Subject> unexamined;
};

struct Dump {
  std::string pass;
  std::string function;
  std::string text;
};

struct Result {
  std::vector<u8> binary;
  std::optional<std::string> mappings;
  std::string text;
  std::vector<std::string> warnings;
  std::vector<Dump> dumps;
  Report report;
};

struct PassDescription {
  std::string_view name;
  std::string_view summary;
};

Result optimize(std::span<const u8> input, const Options& options);
void validate(std::span<const u8> input);

std::vector<PassDescription> listPasses();
// The passes that a level runs, in order.
std::vector<std::string_view> listSchedule(std::string_view level);

}  // namespace whittle
