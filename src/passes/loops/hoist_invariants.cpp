// Computes before a loop what every turn would compute alike.
//
// A read moves only if nothing in the loop may write its place. What may trap moves only from the
// start of the header, before anything visible has happened, or if an earlier access shows that it
// cannot trap: a load of a length vouches for the fields before it.
//
// Inner loops go first. Linear, because each loop gives up a bounded number of instructions.

#include "analysis/induction.h"
#include "analysis/loop_writes.h"
#include "analysis/valid_addresses.h"
#include "passes/loops/passes.h"
#include "passes/loops/shape.h"
#include "ssa/users.h"

namespace whittle {
namespace {

// Each takes a register, or a stack slot, for the whole loop.
constexpr u32 kMaxHoistedPerLoop = 24;
// In a longer loop, a block that may be skipped probably is.
constexpr size_t kMaxSpeculatedLoopBlocks = 24;

class Hoister {
 public:
  Hoister(Function& fn, Context& context)
      : fn_(fn),
        dominators_(context.dominators()),
        loops_(context.loops()),
        writes_(fn, context.program, loops_),
        valid_(fn, context.program, dominators_) {
    forEachInst(fn, [&](Value value) {
      if (placeOf(fn, value)) valid_.note(value);
    });
  }

  void run() {
    const Grouped<Block> ownBlocks(loops_.count(), [&](auto add) {
      for (const Block block : fn_.blocks()) {
        if (loops_.loopOf(block) && !fn_.isCold(block)) add(loops_.loopOf(block).index, block);
      }
    });
    for (u32 index = loops_.count(); index-- > 0;) hoistFrom(Loop(index), ownBlocks[index]);
  }

 private:
  void hoistFrom(Loop loop, std::span<const Block> blocks) {
    const Block preheader = preheaderOf(fn_, loops_, loop);
    if (!preheader) return;
    const Block lastSure = lastSureBlock(fn_, loops_, dominators_, loop);
    const bool speculates =
        loops_.isInnermost(loop) && loops_.blocks(loop).size() <= kMaxSpeculatedLoopBlocks;
    u32 budget = kMaxHoistedPerLoop;
    for (const Block block : blocks) {
      if (!speculates && !dominators_.dominates(block, lastSure)) continue;
      bool runsFirst = block == loops_.header(loop);
      for (const Value value : fn_.insts(block)) {
        if (isInvariant(loop, value) && (runsFirst || isSafeIn(preheader, value))) {
          fn_.insertBefore(fn_.terminator(preheader), value);
          if (--budget == 0) return;
        } else if (runsFirst && conflicts(Effect::Traps, fn_.effects(value))) {
          runsFirst = false;
        }
      }
    }
  }

  bool isInvariant(Loop loop, Value value) const {
    const Op op = fn_.op(value);
    // An engine joins a comparison with the branch on it, which it cannot do from afar.
    const bool isComparison = infoOf(op).isTest;
    if (fn_.type(value) == Type::Void || op == Op::Result || op == Op::Caught || isComparison) {
      return false;
    }
    for (const Value used : fn_.uses(value)) {
      if (loops_.contains(loop, fn_.blockOf(used))) return false;
    }
    if ((fn_.effects(value) - Effect::Traps).empty()) return true;
    const Place place = placeOf(fn_, value);
    return place && !writes_.mayChange(loop, place);
  }

  bool isSafeIn(Block preheader, Value value) const {
    if (placeOf(fn_, value)) return valid_.cannotTrap(value, preheader);
    return fn_.effects(value).empty() && !isCall(fn_.op(value));
  }

  Function& fn_;
  const Dominators& dominators_;
  const Loops& loops_;
  const LoopWrites writes_;
  ValidAddresses valid_;
};

}  // namespace

void hoistInvariants(Function& fn, Context& context) {
  if (context.loops().count() == 0) return;
  addPreheaders(fn, context);
  Hoister(fn, context).run();
}

}  // namespace whittle
