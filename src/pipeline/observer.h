// Watches passes run, for the options that ask: times, sizes, dumps, checks and progress.

#pragma once

#include <atomic>
#include <chrono>
#include <mutex>

#include "pipeline/pass_table.h"

namespace whittle {

std::string displayName(const Module& module, u32 function);

class Observer {
 public:
  explicit Observer(const Options& options);

  // Runs `work`, and adds its time to the pass's. Safe on any thread, as are the two below.
  template <typename Work>
  void time(const Pass& pass, Work work) {
    if (!options_.stats) return work();
    const auto start = std::chrono::steady_clock::now();
    work();
    tallyOf(pass).hasRun = true;
    tallyOf(pass).nanoseconds += (std::chrono::steady_clock::now() - start).count();
  }

  // Whether any option needs to see a function before or after the pass.
  bool watches(const Pass& pass) const { return options_.stats || options_.verify || dumps(pass); }
  // `body` is null for stack code.
  void before(const Pass& pass, const Module& module, u32 function, Function* body);
  void after(const Pass& pass, const Module& module, u32 function, Function* body);
  // For the stages that change no code.
  void dumpAll(const Pass& pass, const Module& module);

  // Starts the part of the run that ends at `fraction`, and takes `units` calls of advance().
  void startPart(std::string_view stage, double fraction, u32 units);
  void advance(const Workers& workers);

  std::vector<PassReport> passReports() const;
  std::vector<Dump> takeDumps();

 private:
  struct Tally {
    std::atomic<i64> nanoseconds = 0, bytes = 0;
    std::atomic<bool> hasRun = false;
    bool isDumped = false;
  };
  struct OrderedDump {
    u32 part, function;
    Dump dump;
  };

  static size_t indexOf(const Pass& pass) { return &pass - passTable().data(); }
  Tally& tallyOf(const Pass& pass) { return tallies_[indexOf(pass)]; }
  bool dumps(const Pass& pass) const { return tallies_[indexOf(pass)].isDumped; }
  void dumpOne(const Pass& pass, const Module& module, u32 function, Function* body);
  void report(double fraction);

  const Options& options_;
  std::vector<Tally> tallies_;
  std::mutex dumpsMutex_;
  std::vector<OrderedDump> dumps_;

  std::string_view stage_;
  u32 part_ = 0, units_ = 0;
  std::atomic<u32> unitsDone_ = 0;
  double partStart_ = 0, partEnd_ = 0, reported_ = -1;
};

}  // namespace whittle
