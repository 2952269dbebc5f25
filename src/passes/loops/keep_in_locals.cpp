// Keeps a global or a field in a local while a loop reads and writes it:
//
//   loop { g = g + 1;  if (rare) call }   =>   t = g;  loop { t = t + 1;  if (rare) { g = t;  call;
//                                                                                    t = g } };  g
//                                                                                    = t
//
// The local is loaded before the loop, which must not add a trap, and again after whatever else may
// write the place. The stores stay, unless little in the loop can see the place: then they move to
// the exits, and before whatever may read it, trap or call.
//
// Outer loops go first. Linear, by a budget on the instructions that are classified.

#include <algorithm>

#include "analysis/frequencies.h"
#include "analysis/valid_addresses.h"
#include "passes/branches.h"
#include "passes/loops/duplication.h"
#include "passes/loops/passes.h"
#include "passes/loops/shape.h"
#include "ssa/emitter.h"
#include "ssa/ssa.h"
#include "ssa/users.h"

namespace whittle {
namespace {

constexpr size_t kMaxCandidatePlaces = 24;
// More would only move from memory to the engine's stack.
constexpr u32 kMaxKeptPerLoop = 8;
constexpr u64 kClassifiedPerValue = 64;
// Accesses spared in an iteration.
constexpr float kMinGain = 0.2F;
// Each is a load or store more in the file.
constexpr size_t kMaxReloads = 8, kMaxWriteBacks = 4;

// The store of the same width and type as a load, or Nop.
Op storeMatching(Op load) {
  switch (load) {
    case Op::GlobalGet: return Op::GlobalSet;
    case Op::I32Load: return Op::I32Store;
    case Op::I64Load: return Op::I64Store;
    case Op::F32Load: return Op::F32Store;
    case Op::F64Load: return Op::F64Store;
    case Op::V128Load: return Op::V128Store;
    default: return Op::Nop;
  }
}

struct KeptPlace {
  Place place;
  Instr load;
  Type type;
  Value address;  // None for a global.
  std::vector<Value> loads, stores;
  std::vector<Value> clobbers;   // The other instructions that may write it.
  std::vector<Value> observers;  // Those that need it to be in memory, the clobbers among them.
  bool delaysStores = false;
  float gain = 0;
};

// The edges that leave a loop for one block.
struct LoopExit {
  Block target;
  std::vector<Edge> edges;
};

class LocalKeeper {
 public:
  LocalKeeper(Function& fn, Context& context)
      : fn_(fn),
        program_(context.program),
        loops_(context.loops()),
        frequencies_(estimateFrequencies(fn, loops_)),
        valid_(fn, program_, context.dominators()),
        isSafe_(fn.valueCount(), 0),
        isTaken_(loops_.count(), 0),
        budget_(kClassifiedPerValue * fn.valueCount()) {
    forEachInst(fn, [&](Value value) {
      if (!placeOf(fn, value)) return;
      isSafe_[value] = valid_.cannotTrap(value, fn.blockOf(value));
      valid_.note(value);
    });
  }

  // Plans all loops before it changes any. A loop inside one that has a plan gets none.
  bool run() {
    std::vector<std::pair<Loop, std::vector<KeptPlace>>> plans;
    for (u32 index = 0; index < loops_.count(); ++index) {
      const Loop loop(index);
      isTaken_[loop] = loops_.parent(loop) && isTaken_[loops_.parent(loop)];
      std::vector<KeptPlace> kept = isTaken_[loop] ? std::vector<KeptPlace>() : plan(loop);
      if (kept.empty()) continue;
      isTaken_[loop] = 1;
      plans.emplace_back(loop, std::move(kept));
    }
    for (const auto& [loop, kept] : plans) apply(loop, kept);
    return !plans.empty();
  }

 private:
  float frequencyOf(Values values) const {
    float sum = 0;
    for (const Value value : values) sum += frequencies_[fn_.blockOf(value)];
    return sum;
  }

  std::vector<KeptPlace> plan(Loop loop) {
    const float iterations = frequencies_[loops_.header(loop)];
    const Block preheader = preheaderOf(fn_, loops_, loop);
    if (!preheader || iterations == 0 || !listInstructions(loop)) return {};
    std::vector<KeptPlace> candidates = findCandidates(loop, preheader);
    const size_t exitCount = candidates.empty() ? 0 : exitsOf(loop).size();
    for (KeptPlace& kept : candidates) {
      for (const Value value : insts_) classify(kept, value);
      weigh(kept, exitCount);
    }
    std::ranges::stable_sort(candidates, std::greater(), &KeptPlace::gain);

    std::vector<KeptPlace> chosen;
    for (KeptPlace& kept : candidates) {
      if (kept.gain < kMinGain * iterations || chosen.size() == kMaxKeptPerLoop) break;
      const auto overlaps = [&](const KeptPlace& other) {
        return mayOverlap(fn_, program_, kept.place, other.place);
      };
      if (std::ranges::none_of(chosen, overlaps)) chosen.push_back(std::move(kept));
    }
    return chosen;
  }

  // Those that have effects. Fails for a loop that is not to be changed.
  bool listInstructions(Loop loop) {
    insts_.clear();
    calls_.clear();
    for (const Block block : loops_.blocks(loop)) {
      if (!isPlainBranch(fn_.op(fn_.terminator(block)))) return false;
      for (const Value value : fn_.insts(block)) {
        if (!spend(1)) return false;
        if (fn_.isTerminator(value) || fn_.effects(value).empty()) continue;
        insts_.push_back(value);
        if (isCall(fn_.op(value))) calls_.push_back(value);
      }
    }
    return true;
  }

  bool spend(u64 steps) {
    budget_ -= std::min(budget_, steps);
    return budget_ > 0;
  }

  bool accesses(const KeptPlace& kept, Value value, Op op) const {
    const Instr& instr = fn_.instr(value);
    return instr.op == op && instr.a == kept.load.a && instr.memory == kept.load.memory &&
           (!kept.address || (instr.b == kept.load.b && fn_.operand(value, 0) == kept.address));
  }

  std::vector<KeptPlace> findCandidates(Loop loop, Block preheader) {
    std::vector<KeptPlace> candidates;
    bool runsFirst = true;
    for (const Value value : insts_) {
      runsFirst &= fn_.blockOf(value) == loops_.header(loop);
      // With an invariant address it can trap only in the first iteration, before any store.
      if (runsFirst && placeOf(fn_, value).kind == Place::Kind::Memory &&
          !loops_.contains(loop, fn_.blockOf(fn_.operand(value, 0)))) {
        isSafe_[value] = 1;
      }
      const auto isListed = [&](const KeptPlace& kept) {
        return accesses(kept, value, kept.load.op);
      };
      const Place place = storeMatching(fn_.op(value)) != Op::Nop ? placeOf(fn_, value) : Place();
      const Value address = place.kind == Place::Kind::Memory ? fn_.operand(value, 0) : Value();
      if (place && fn_.type(value).isDefaultable() && !fn_.isCold(fn_.blockOf(value)) &&
          (!address || !loops_.contains(loop, fn_.blockOf(address))) &&
          (runsFirst || valid_.cannotTrap(value, preheader)) &&
          std::ranges::none_of(candidates, isListed)) {
        if (candidates.size() == kMaxCandidatePlaces || !spend(insts_.size())) break;
        candidates.push_back({place, fn_.instr(value), fn_.type(value), address});
      }
      runsFirst &= !conflicts(Effect::Traps, fn_.effects(value));
    }
    return candidates;
  }

  void classify(KeptPlace& kept, Value value) const {
    if (accesses(kept, value, kept.load.op)) return kept.loads.push_back(value);
    if (accesses(kept, value, storeMatching(kept.load.op))) return kept.stores.push_back(value);
    bool clobbers = false, observes = true;
    if (const Place other = placeOf(fn_, value)) {
      const bool overlaps = mayOverlap(fn_, program_, kept.place, other);
      clobbers = overlaps && isWrite(fn_, value);
      observes = overlaps || isSafe_[value] == 0;
    } else {
      clobbers = mayChange(program_, fn_, value, kept.place);
    }
    if (clobbers) kept.clobbers.push_back(value);
    if (observes) kept.observers.push_back(value);
  }

  // A call costs a local about as much as a load, since the engine saves it on its stack.
  void weigh(KeptPlace& kept, size_t exitCount) const {
    if (kept.clobbers.size() > kMaxReloads || (kept.stores.empty() && kept.clobbers.empty()))
      return;
    kept.gain = frequencyOf(kept.loads) - frequencyOf(kept.clobbers) - frequencyOf(calls_);
    const float spared = frequencyOf(kept.stores) - frequencyOf(kept.observers);
    kept.delaysStores = spared > 0 && kept.observers.size() + exitCount <= kMaxWriteBacks;
    if (kept.delaysStores) kept.gain += spared;
  }

  // Stops after more of them than can be served.
  std::vector<LoopExit> exitsOf(Loop loop) const {
    std::vector<LoopExit> exits;
    for (const Block block : loops_.blocks(loop)) {
      for (u32 i = 0; i < fn_.successors(block).size() && exits.size() <= kMaxWriteBacks; ++i) {
        const Block target = fn_.successor(block, i);
        if (loops_.contains(loop, target)) continue;
        auto exit = std::ranges::find(exits, target, &LoopExit::target);
        if (exit == exits.end()) exit = exits.insert(exit, {target, {}});
        exit->edges.push_back({block, i});
      }
    }
    return exits;
  }

  void apply(Loop loop, std::span<const KeptPlace> places) {
    const Value entry = fn_.terminator(preheaderOf(fn_, loops_, loop));
    std::vector<Value> exits;
    if (std::ranges::any_of(places, &KeptPlace::delaysStores)) {
      for (const LoopExit& exit : exitsOf(loop))
        exits.push_back(fn_.terminator(gatherEdges(fn_, exit.target, exit.edges)));
    }
    const auto firstVariable = static_cast<u32>(fn_.variables().size());
    // One place's accesses can be another's observers, so they go only after all are served.
    for (const KeptPlace& kept : places)
      addTransfers(kept, fn_.addVariable(kept.type), entry, exits);
    for (u32 i = 0; i < places.size(); ++i) replaceAccesses(places[i], firstVariable + i);
  }

  void addTransfers(const KeptPlace& kept, u32 variable, Value entry, Values exits) {
    // Another place's local may be the address by now.
    std::vector<Value> operands;
    if (kept.address) operands.push_back(fn_.resolve(kept.address));
    const auto loadBefore = [&](Value position) {
      Emitter emitter(fn_, position);
      emitter.setVariable(variable, emitter.emitTyped(kept.load, kept.type, operands));
    };
    const auto storeBefore = [&](Value position) {
      Emitter emitter(fn_, position);
      std::vector<Value> all = operands;
      all.push_back(emitter.getVariable(variable));
      emitter.emitTyped(fn_.instr(kept.stores[0]), Type::Void, all);
    };
    loadBefore(entry);
    if (kept.delaysStores) {
      std::ranges::for_each(kept.observers, storeBefore);
      std::ranges::for_each(exits, storeBefore);
    }
    for (const Value clobber : kept.clobbers) loadBefore(firstPointAfter(fn_, clobber));
  }

  void replaceAccesses(const KeptPlace& kept, u32 variable) {
    for (const Value load : kept.loads) fn_.replace(load, Emitter(fn_, load).getVariable(variable));
    for (const Value store : kept.stores) {
      Emitter(fn_, store).setVariable(variable, fn_.operands(store).back());
      if (kept.delaysStores) fn_.remove(store);
    }
  }

  Function& fn_;
  const Program& program_;
  const Loops& loops_;
  const IdMap<Block, float> frequencies_;
  ValidAddresses valid_;
  IdMap<Value, u8> isSafe_;  // For an access: it cannot trap where it is.
  IdMap<Loop, u8> isTaken_;
  u64 budget_;
  std::vector<Value> insts_, calls_;
};

}  // namespace

void keepInLocals(Function& fn, Context& context) {
  if (context.loops().count() == 0 || fn.hasHandlers() || !fn.variables().empty()) return;
  addPreheaders(fn, context);
  if (!LocalKeeper(fn, context).run()) return;
  fn.orderBlocks();
  promoteVariables(fn, context);
}

}  // namespace whittle
