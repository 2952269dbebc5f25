// Makes `__new` carve objects out of a region: one TLSF block, zeroed in one go.
//
//   | stub | unused ....... | third | second | first |        objects grow downwards
//          ^ floor          ^ cursor
//
// Each object is a used TLSF block with the usual header, on the collector's usual list. The rest
// of the region is a used block too, whose size is written when the region goes back to TLSF; until
// then its neighbours read only its flags. It goes back before memory grows.
//
// Objects that were made together tend to die together, and the sweep meets them in that order, so
// it frees each run of adjacent ones as one block.
//
// A small heap also starts its next collection later, while the memory that it already has lasts.
// Once started, a collection goes on in the runtime's own steps.
//
// Needs a runtime that reports no single allocation or free, to a finalizer or to tracing.

#include "assemblyscript/allocation/allocation.h"
#include "assemblyscript/allocation/facts.h"
#include "assemblyscript/allocation/routine.h"
#include "ssa/ssa.h"
#include "ssa/users.h"

namespace whittle {
namespace {

// Small enough to stay in the processor's cache between being zeroed and being used.
constexpr u32 kMaxRegionBytes = 8192;
// A smaller free block is not worth making a region of. A higher limit is faster, but leaves holes
// unused and spreads the survivors until no large block is left.
constexpr u32 kMinRegionBytes = 256;
// The smallest block, which a region always keeps for itself.
constexpr u32 kRegionStubBytes = kBlockAlignment;
// Postponing a collection beyond this would push new objects out of the processor's cache.
constexpr u32 kMaxPostponedBytes = 1 << 18;
// In the collector's units of work, of which it does 2,048 at a time by default.
constexpr u32 kSweptRunCost = 10;
constexpr u32 kMaxSweepCost = 1024;

// Within what TLSF can search for.
constexpr u32 kMaxSearchedBytes = 1 << 28;
constexpr u32 kPageBytes = 1 << 16;

Word blockBytesFor(Word objectBytes) {
  return (objectBytes + (kBlockInfoBefore + kBlockAlignment - 1)) & ~(kBlockAlignment - 1);
}

Word blockBytesOf(Word blockInfo) { return (blockInfo & kWithoutFlags) + kBlockInfoBytes; }

class RegionAllocator {
 public:
  RegionAllocator(Program& program, Runtime& runtime)
      : program_(program),
        runtime_(runtime),
        parts_(runtime.parts),
        mayPostpone_(runtime.parts.hasDefaultPace && !program.module.memories[0].import),
        cursor_(addWordGlobal(program.module, "~whittle/cursor")),
        floor_(addWordGlobal(program.module, "~whittle/floor")),
        tryNew_(addRoutine(program, "~whittle/tryNew", 2, 1)),
        renewRegion_(addRoutine(program, "~whittle/renewRegion", 1, 1)),
        newInOwnBlock_(addRoutine(program, "~whittle/newInOwnBlock", 2, 1)),
        closeRegion_(addRoutine(program, "~whittle/closeRegion", 0, 0)),
        freeRange_(addRoutine(program, "~whittle/freeRange", 2, 0)),
        pace_(addRoutine(program, "~whittle/pace", 0, 0)) {}

  void install() {
    writeTryNew();
    writeFreeRange();
    writeCloseRegion();
    writePace();
    writeRenewRegion();
    moveOriginalNew();
    writeNew();
    closeRegionBeforeGrowing();
    sweepRuns();
    for (const u32 function : {renewRegion_, newInOwnBlock_, pace_, parts_.interrupt}) {
      program_.directives[function].neverInline = true;
    }
    pinFunction(program_, tryNew_);
    runtime_.allocation->tryNew = tryNew_;
  }

 private:
  // tryNew(size, id), for a size of at most kMaxRegionObjectBytes: the object, or 0.
  void writeTryNew() {
    Routine code(program_, tryNew_);
    carveIfRoom(code);
    code.leave(0);
    code.finish();
  }

  void carveIfRoom(Routine& code) {
    const Word bytes = blockBytesFor(code.param(0));
    const Word cursor = code.global(cursor_);
    code.when(cursor - code.global(floor_) >= bytes, [&] { carve(code, cursor, bytes); });
  }

  void carve(Routine& code, Word cursor, Word bytes) {
    const Word block = cursor - bytes;
    code.setGlobal(cursor_, block);
    code.store(block, 0, bytes - kBlockInfoBytes);
    code.store(block, kClassIdAt, code.param(1));
    code.store(block, kObjectSizeAt, code.param(0));

    // Every object on this list is white, and nothing reads the colour of its head.
    const Word list = code.global(parts_.fromSpace);
    const Word white = code.global(parts_.white);
    const Word last = code.load(list, kPreviousAt);
    code.store(block, kNextAt, list | white);
    code.store(block, kPreviousAt, last);
    code.store(last, kNextAt, block | white);
    code.store(list, kPreviousAt, block);
    code.leave(block + kBlockInfoBefore);
  }

  // freeRange(start, end): frees adjacent used blocks as one.
  void writeFreeRange() {
    Routine code(program_, freeRange_);
    const Word start = code.param(0);
    const Word bytes = code.param(1) - start;
    code.setGlobal(parts_.total, code.global(parts_.total) - bytes);
    const Word flags = code.load(start) & kLeftIsFree;
    code.store(start, 0, (bytes - kBlockInfoBytes) | flags);
    code.call(runtime_.free, {start + kBlockInfoBytes});
    code.leave();
    code.finish();
  }

  void writeCloseRegion() {
    Routine code(program_, closeRegion_);
    const Word floor = code.global(floor_);
    code.when(floor, [&] {
      code.call(freeRange_, {floor - kRegionStubBytes, code.global(cursor_)});
      code.setGlobal(floor_, 0);
      code.setGlobal(cursor_, 0);
    });
    code.leave();
    code.finish();
  }

  // pace() runs the collector if it is due, unless a small heap still has room.
  void writePace() {
    Routine code(program_, pace_);
    const Word total = code.global(parts_.total);
    code.when(total < code.global(parts_.threshold), [&] { code.leave(); });
    if (mayPostpone_) {
      const Word root = code.global(parts_.root);
      const Word isSmall = total < kMaxPostponedBytes;
      const Word isSmallAndIdle = isSmall & (code.global(runtime_.state) == kCollectorIdle);
      code.when(isSmallAndIdle & (root != 0), [&] {
        // The largest block is used last, so this much of it stays whole for large objects.
        const Word heapBytes = code.emit(Op::MemorySize, {}) * kPageBytes - runtime_.heapBase;
        const Word reserve = code.min(heapBytes >> 2, kMaxSearchedBytes);
        code.when(code.call(parts_.searchBlock, {root, reserve}), [&] { code.leave(); });
      });
    }
    code.call(parts_.interrupt);
    code.leave();
    code.finish();
  }

  // renewRegion(size): whether it found a region with room for such an object.
  void writeRenewRegion() {
    Routine code(program_, renewRegion_);
    const Word size = code.param(0);
    code.call(closeRegion_);
    const Word needed = blockBytesFor(size) + kRegionStubBytes;
    const Word wanted = code.max(needed, kMinRegionBytes);
    code.call(pace_);

    const Word root = code.global(parts_.root);
    code.when(root, [&] {
      const Word block = code.call(parts_.searchBlock, {root, wanted - kBlockInfoBytes});
      code.when(block, [&] {
        openRegion(code, root, block, needed);
        code.leave(1);
      });
    });
    code.leave(0);
    code.finish();
  }

  // The region ends where the collector is next due, and counts as allocated until it is closed.
  void openRegion(Routine& code, Word root, Word block, Word needed) {
    const Word total = code.global(parts_.total);
    const Word untilDue = code.max(code.global(parts_.threshold), total) - total;
    const u32 allowed = code.variable(untilDue & ~(kBlockAlignment - 1));
    if (mayPostpone_) {
      code.when(code.global(runtime_.state) == kCollectorIdle,
                [&] { code.set(allowed, kMaxRegionBytes); });
    }
    const Word limit = code.max(code.min(code.get(allowed), kMaxRegionBytes), needed);
    const Word available = blockBytesOf(code.load(block));
    code.call(parts_.removeBlock, {root, block});
    code.call(parts_.prepareBlock, {root, block, available - kBlockInfoBytes});
    code.setGlobal(parts_.total, total + available);

    // Taking the top lets the next region continue where this one ends, and keeps small objects
    // away from large ones, which TLSF takes from the bottom.
    const Word top = block + available;
    const Word start = top - code.min(available, limit);
    code.when(start != block, [&] {
      code.store(start, 0, 0);
      code.call(freeRange_, {block, start});
    });
    const Word floor = start + kRegionStubBytes;
    code.setGlobal(floor_, floor);
    code.setGlobal(cursor_, top);
    code.emit(Op::MemoryFill, {floor, 0, top - floor});
  }

  // newInOwnBlock(size, id) is the original __new, with `pace` in place of `interrupt`.
  void moveOriginalNew() {
    Routine code(program_, newInOwnBlock_);
    code.call(pace_);
    const Word object = code.call(runtime_.newObject, {code.param(0), code.param(1)});
    code.leave(object);
    code.finish();

    Function& original = *program_.body(runtime_.newObject);
    forEachInst(original, [&](Value value) {
      if (original.isCallTo(value, parts_.interrupt)) original.remove(value);
    });
    original.propagateCopies();
    inlineCall(*program_.body(newInOwnBlock_), object.value, original);
  }

  // Leaves the original code unreachable.
  void writeNew() {
    Routine code(program_, runtime_.newObject);
    const Word size = code.param(0);
    const Word id = code.param(1);
    code.when(size < kMaxRegionObjectBytes + 1, [&] {
      code.loop([&] {
        carveIfRoom(code);
        code.stopIf(code.call(renewRegion_, {size}) == 0);
      });
    });
    code.leave(code.call(newInOwnBlock_, {size, id}));
    code.finish();
  }

  void closeRegionBeforeGrowing() {
    Routine code(program_, parts_.growMemory);
    code.call(closeRegion_);
    code.when(code.call(parts_.searchBlock, {code.param(0), code.param(1)}), [&] { code.leave(); });
    code.finish();
  }

  // Static objects, and the end of the list, are left to the original code.
  void sweepRuns() {
    Routine code(program_, runtime_.step);
    const Word first = code.global(parts_.iter);
    const Word isSweeping = code.global(runtime_.state) == kCollectorSweeping;
    code.when(isSweeping & (first >= runtime_.heapBase), [&] {
      const Word end = first + blockBytesOf(code.load(first));
      const u32 start = code.variable(first);
      const u32 next = code.variable(0);
      const u32 cost = code.variable(kSweptRunCost);
      code.loop([&] {
        const Word candidate = code.load(code.get(start), kNextAt) & kWithoutFlags;
        code.set(next, candidate);
        const Word itsEnd = candidate + blockBytesOf(code.load(candidate));
        code.stopIf(itsEnd != code.get(start));
        code.set(cost, code.get(cost) + 1);
        code.stopIf(code.get(cost) >= kMaxSweepCost);
        code.set(start, candidate);
      });
      code.setGlobal(parts_.iter, code.get(next));
      code.call(freeRange_, {code.get(start), end});
      code.leave(code.get(cost));
    });
    code.finish();
  }

  Program& program_;
  Runtime& runtime_;
  const HeapParts& parts_;
  // Whether collections may start later than the runtime would start them: the user has neither
  // tuned the collector nor supplied the memory.
  const bool mayPostpone_;
  // Globals, both 0 while there is no region.
  const u32 cursor_, floor_;
  // Functions.
  const u32 tryNew_, renewRegion_, newInOwnBlock_, closeRegion_, freeRange_, pace_;
};

}  // namespace

void allocateFromRegions(Program& program, const CallGraph& graph) {
  Runtime* runtime = runtimeOf(program, RuntimeKind::Incremental);
  if (runtime == nullptr || !runtime->allocation || !runtime->parts.isComplete) return;
  if (runtime->observesObjects || program.keepAllocator) return;
  if (!program.module.features.has(Feature::BulkMemory)) return;
  // Regions leave small holes unused, so a heap that fits its limit under asc might not with them.
  if (program.module.memories[0].limits.maximum) return;
  if (!allocatesRepeatedly(program, graph)) return;
  RegionAllocator(program, *runtime).install();
  markDepthFirst(program);
}

}  // namespace whittle
