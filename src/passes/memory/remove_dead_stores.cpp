// Removes a store, to memory or a global, that every path overwrites before anything can see it.
//
// The host sees memory after a trap, so nothing between the two stores may trap, leave the function
// or read the place. If the first store may itself trap, the second takes that over, and then
// nothing else may be written in between either.
//
// One walk forwards to find the accesses that cannot trap, and one backwards with a bounded set of
// places. Nothing is carried around a loop.

#include <algorithm>

#include "analysis/valid_addresses.h"
#include "passes/memory/passes.h"
#include "ssa/users.h"
#include "support/bit_set.h"

namespace whittle {
namespace {

constexpr size_t kMaxPendingStores = 16;

constexpr Effects kExposesState = Effect::Traps | Effect::Throws | Effect::Diverges | Effect::Host |
                                  Effect::Collects | Effect::ReadsMemory | Effect::ReadsGlobal;

// A store that is certain to come.
struct PendingStore {
  Value store;
  bool isAfterOtherWrite = false;
};

class DeadStoreRemover {
 public:
  DeadStoreRemover(Function& fn, Context& context)
      : fn_(fn), program_(context.program), mayTrap_(fn.valueCount()), atStart_(fn.blockCount()) {
    ValidAddresses valid(fn, program_, context.dominators());
    forEachInst(fn, [&](Value value) {
      if (!placeOf(fn, value) || valid.cannotTrap(value, fn.blockOf(value))) return;
      mayTrap_.insert(value.index);
      valid.note(value);
    });
  }

  void run() {
    for (size_t i = fn_.blocks().size(); i-- > 0;) {
      const Block block = fn_.blocks()[i];
      leave(block);
      for (Value value = fn_.terminator(block); value;) {
        const Value previous = fn_.previous(value);
        visit(value);
        value = previous;
      }
      atStart_[block].assign(arena_, pending_);
    }
  }

 private:
  // The target of a back edge has not been visited, so it promises nothing.
  void leave(Block block) {
    pending_.clear();
    const std::span<const Edge> successors = fn_.successors(block);
    if (successors.empty()) return;
    const std::span<const PendingStore> first = atStart_[successors[0].block].span();
    for (PendingStore store : first) {
      const auto isOnEdge = [&](Edge edge) { return joinWith(store, edge.block); };
      if (std::ranges::all_of(successors.subspan(1), isOnEdge)) pending_.push_back(store);
    }
  }

  // Whether the same store is certain to come in `block`.
  bool joinWith(PendingStore& store, Block block) const {
    const Place place = placeOf(fn_, store.store);
    for (const PendingStore other : atStart_[block].span()) {
      const Place otherPlace = placeOf(fn_, other.store);
      if (!repeats(place, otherPlace) || !repeats(otherPlace, place)) continue;
      store.isAfterOtherWrite |= other.isAfterOtherWrite;
      if (mayTrap_.contains(other.store.index)) store.store = other.store;
      return true;
    }
    return false;
  }

  void visit(Value value) {
    const Place place = placeOf(fn_, value);
    if (place && isWrite(fn_, value)) {
      visitStore(value, place);
    } else if (pending_.empty()) {
      return;
    } else if (place && !mayTrap_.contains(value.index)) {
      std::erase_if(pending_, [&](PendingStore later) {
        return mayOverlap(fn_, program_, placeOf(fn_, later.store), place);
      });
    } else if (fn_.effects(value).hasAny(kExposesState)) {
      pending_.clear();
    } else if (fn_.effects(value).hasAny(kWritesState)) {
      passWrite();
    }
  }

  void visitStore(Value store, const Place& place) {
    const auto later = std::ranges::find_if(
        pending_, [&](PendingStore pending) { return overwrites(pending, store, place); });
    if (later == pending_.end()) {
      if (mayTrap_.contains(store.index)) pending_.clear();
      passWrite();
      if (pending_.size() < kMaxPendingStores) pending_.push_back({store});
      return;
    }
    if (mayTrap_.contains(store.index)) {
      mayTrap_.insert(later->store.index);
      pending_ = {*later};
    }
    fn_.remove(store);
  }

  bool overwrites(PendingStore later, Value store, const Place& place) const {
    const Place laterPlace = placeOf(fn_, later.store);
    if (mayTrap_.contains(store.index)) {
      return !later.isAfterOtherWrite && repeats(place, laterPlace) && repeats(laterPlace, place);
    }
    return mayTrap_.contains(later.store.index) ? repeats(place, laterPlace)
                                                : covers(laterPlace, place);
  }

  void passWrite() {
    for (PendingStore& later : pending_) later.isAfterOtherWrite = true;
  }

  Function& fn_;
  const Program& program_;
  BitSet mayTrap_;
  std::vector<PendingStore> pending_;
  Arena arena_;
  IdMap<Block, ArenaList<PendingStore>> atStart_;
};

// Most functions write no place twice in a row, and this finds that out without any table.
bool mayRepeatStore(const Function& fn) {
  constexpr u32 kFilterBits = 256;
  BitSet seen(kFilterBits);
  bool repeated = false;
  forEachInst(fn, [&](Value value) {
    if (repeated || fn.type(value) != Type::Void) return;
    const Place place = placeOf(fn, value);
    if (!place) return;
    const u64 word = place.start / 16 * 31 + place.space;
    repeated = !seen.insert(static_cast<u32>((word + place.base.index * 7) % kFilterBits));
  });
  return repeated;
}

}  // namespace

void removeDeadStores(Function& fn, Context& context) {
  if (mayRepeatStore(fn)) DeadStoreRemover(fn, context).run();
}

}  // namespace whittle
