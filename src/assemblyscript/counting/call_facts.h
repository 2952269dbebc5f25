// What each function may do to counts, and what its callers promise about its parameters.

#pragma once

#include "assemblyscript/counting/holds.h"
#include "assemblyscript/counting/implications.h"
#include "assemblyscript/counting/owners.h"

namespace whittle {

class CallFacts {
 public:
  CallFacts(const Program& program, const CallGraph& graph, const CountedRuntime& runtime);

  Origins originsOf(const Function& fn) const { return {fn, runtime_, results_}; }

  // Whether a value of this function may be an object at count 0.
  bool mayBeUncounted(const Function& fn, Origin origin) const;
  // Whether every caller has a hold on each of these parameters for the whole call.
  bool areBorrowed(const Function& fn, u32 params) const;

  // Whether, while the call runs, an object may have a lower count than it had before.
  bool mayLowerCounts(const Function& fn, Value call) const;
  bool mayStoreReference(const Function& fn, Value inst, const Origins& origins) const;
  // Whether freeing an object that the function made may lower the count of an older one.
  bool mayMoveCounts(const Function& fn) const { return facts_[traitOf(fn.index(), Trait::Moves)]; }

 private:
  enum class Trait : u8 {
    Lowers,  // Gives up a count that it did not add, or collects cycles.
    Frees,   // Releases a hold that may be an object's only count.
    Moves,   // Stores a reference without retaining it, or retains an older object at count 0.
    Stores,  // Stores any reference.
  };
  enum class ParamFault : u8 { Uncounted, Unowned };
  static constexpr u32 kTraitCount = 4, kParamFaultCount = 2;

  // A target is a function, or stands for all that an indirect call of one type may reach.
  u32 targetOf(const Function& fn, Value call) const;
  u32 targetOfType(u32 type) const;
  u32 paramCountOf(u32 target) const;
  u32 traitOf(u32 target, Trait trait) const { return starts_[target] + static_cast<u32>(trait); }
  u32 faultOf(u32 target, u32 param, ParamFault fault) const {
    return starts_[target] + kTraitCount + param * kParamFaultCount + static_cast<u32>(fault);
  }
  bool anyHasFault(u32 function, u32 params, ParamFault fault) const;

  void describeOutside();
  void describeTables();
  void describeRuntime();
  void describeBody(const Function& fn);
  void describeCall(const Function& fn, Value call, const Origins& origins, const Owners& owners);
  void describeCount(const Function& fn, Value call, const Origins& origins, const Holds& holds);
  void distrustCallers(u32 target);
  void distrustCallee(u32 target);
  void inheritTraits(u32 caller, u32 callee);
  void followParams(u32 function, u32 params, ParamFault fault, u32 conclusion);

  const Program& program_;
  const CountedRuntime& runtime_;
  std::vector<Origin> results_;
  std::vector<u32> starts_;  // By target: its first fact.
  Implications facts_;
};

}  // namespace whittle
