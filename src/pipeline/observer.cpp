#include "pipeline/observer.h"

#include <algorithm>

#include "ssa/ssa.h"
#include "stack/typing/verify.h"
#include "wasm/binary.h"
#include "wasm/print/printer.h"

namespace whittle {
namespace {

constexpr double kProgressStep = 0.01;

i64 sizeOf(const Module& module, u32 function, Function* body) {
  if (body == nullptr) return encodedSize(module, module.functions[function]);
  body->orderBlocks();
  return estimateBytes(*body);
}

}  // namespace

std::string displayName(const Module& module, u32 function) {
  const FunctionDefinition& definition = module.functions[function];
  if (!definition.name.empty()) return definition.name;
  return definition.inputIndex == kNone ? "new" : std::to_string(definition.inputIndex);
}

Observer::Observer(const Options& options) : options_(options), tallies_(passTable().size()) {
  for (const std::string& name : options.dump) tallyOf(findPass(name)).isDumped = true;
}

void Observer::before(const Pass& pass, const Module& module, u32 function, Function* body) {
  if (options_.stats) tallyOf(pass).bytes -= sizeOf(module, function, body);
}

void Observer::dumpOne(const Pass& pass, const Module& module, u32 function, Function* body) {
  const std::string name = displayName(module, function);
  const std::string& wanted = options_.dumpFunction;
  const bool isWanted = wanted.empty() || wanted == name ||
                        wanted == std::to_string(module.functions[function].inputIndex);
  if (!isWanted) return;
  if (body != nullptr) body->orderBlocks();
  std::string text = body != nullptr ? dump(*body) : printFunction(module, function);
  const std::scoped_lock lock(dumpsMutex_);
  dumps_.push_back({part_, function, {std::string(pass.name), name, std::move(text)}});
}

void Observer::dumpAll(const Pass& pass, const Module& module) {
  for (u32 function = 0; dumps(pass) && function < module.functions.size(); ++function) {
    if (!module.functions[function].import) dumpOne(pass, module, function, nullptr);
  }
}

void Observer::after(const Pass& pass, const Module& module, u32 function, Function* body) {
  if (dumps(pass)) dumpOne(pass, module, function, body);
  try {
    if (options_.verify && body != nullptr) verify(*body);
    if (options_.verify && body == nullptr) verifyStackCode(module, function);
  } catch (const Error& fault) {
    throw Error(ErrorCode::Internal, "after " + std::string(pass.name) + " in function " +
                                         displayName(module, function) + ": " + fault.message);
  }
  if (options_.stats) tallyOf(pass).bytes += sizeOf(module, function, body);
}

void Observer::startPart(std::string_view stage, double fraction, u32 units) {
  ++part_;
  stage_ = stage;
  partStart_ = partEnd_;
  partEnd_ = fraction;
  units_ = units;
  unitsDone_ = 0;
  report(partStart_);
}

void Observer::advance(const Workers& workers) {
  if (!options_.onProgress) return;
  const u32 done = std::min(++unitsDone_, units_);
  if (workers.onCallingThread()) report(partStart_ + (partEnd_ - partStart_) * done / units_);
}

void Observer::report(double fraction) {
  if (!options_.onProgress || (fraction < reported_ + kProgressStep && fraction < 1)) return;
  reported_ = fraction;
  options_.onProgress({stage_, fraction});
}

std::vector<PassReport> Observer::passReports() const {
  std::vector<PassReport> reports;
  for (const Pass& pass : passTable()) {
    const Tally& tally = tallies_[indexOf(pass)];
    if (!tally.hasRun) continue;
    reports.push_back(
        {std::string(pass.name), static_cast<double>(tally.nanoseconds) / 1e6, tally.bytes});
  }
  return reports;
}

// Threads add dumps in any order, but those of one function in one part come in theirs.
std::vector<Dump> Observer::takeDumps() {
  std::stable_sort(dumps_.begin(), dumps_.end(), [](const OrderedDump& a, const OrderedDump& b) {
    return std::pair(a.part, a.function) < std::pair(b.part, b.function);
  });
  std::vector<Dump> dumps;
  dumps.reserve(dumps_.size());
  for (OrderedDump& ordered : dumps_) dumps.push_back(std::move(ordered.dump));
  return dumps;
}

}  // namespace whittle
