#include "analysis/places.h"

#include "analysis/induction.h"
#include "analysis/possible_bits.h"

namespace whittle {
namespace {

constexpr int kMaxAddressSteps = 4;

// Moves the constants that an address adds from the base to the start.
void splitAddress(const Function& fn, Place& place) {
  for (int step = 0; step < kMaxAddressSteps; ++step) {
    if (const auto address = fn.asInteger(place.base)) {
      place.start += *address;
      place.base = Value();
      return;
    }
    const Sum sum = sumOf(fn, place.base);
    if (sum.base == place.base) return;
    place.start += sum.addend;
    place.base = sum.base;
  }
}

// The host can pass one memory or global for two imports.
bool mayShareSpace(const Module& module, const Place& first, const Place& second) {
  if (first.kind != second.kind) return false;
  if (first.space == second.space) return true;
  if (first.kind == Place::Kind::Global) {
    return module.globals[first.space].import && module.globals[second.space].import;
  }
  return module.memories[first.space].import && module.memories[second.space].import;
}

// Ranges that are apart modulo 2^32 are also apart modulo 2^64.
bool rangesMeet(const Place& first, const Place& second) {
  return static_cast<u32>(second.start - first.start) < first.bytes ||
         static_cast<u32>(first.start - second.start) < second.bytes;
}

// No access reaches below its own offset.
bool liesBelow(const Function& fn, const Place& lower, const Place& other) {
  if (lower.start >= other.offset || lower.start + lower.bytes > other.offset) return false;
  return !lower.base || highestAddress(fn, lower.base) <= other.offset - lower.start - lower.bytes;
}

// An address that was known before a block was allocated does not point into it.
bool isFreshFor(const Function& fn, const Program& program, const Place& fresh,
                const Place& other) {
  if (!isInFreshBlock(fn, program, fresh)) return false;
  if (!other.base || isInFreshBlock(fn, program, other)) return true;
  const Block block = fn.blockOf(other.base);
  if (!block) return false;
  if (block == fn.blockOf(fresh.base)) return fn.op(other.base) == Op::Param;
  const u32 freshOrder = fn.orderOf(fn.blockOf(fresh.base));
  return freshOrder != kNone && fn.orderOf(block) < freshOrder;
}

}  // namespace

u64 highestAddress(const Function& fn, Value address) { return possibleBits(fn, address); }

Place placeOf(const Function& fn, Value value) {
  const Instr& instr = fn.instr(value);
  if (instr.op == Op::GlobalGet || instr.op == Op::GlobalSet) {
    return {.kind = Place::Kind::Global, .space = instr.a};
  }
  const OpInfo& info = infoOf(instr.op);
  if (info.immediate != Immediate::Access || info.effects.hasAny(Effect::Host)) return {};
  const Limits& limits = fn.module().memories[instr.memory].limits;
  if (limits.isShared || instr.b != 0) return {};

  Place place{.kind = Place::Kind::Memory,
              .bytes = info.accessBytes,
              .space = instr.memory,
              .base = fn.operand(value, 0),
              .offset = instr.a,
              .start = instr.a};
  splitAddress(fn, place);
  if (!limits.is64) place.start = static_cast<u32>(place.start);
  if (!place.base && place.start >= place.offset) place.offset = 0;
  return place;
}

bool repeats(const Place& first, const Place& second) {
  return first.bytes == second.bytes && covers(first, second) && second.offset <= first.offset;
}

bool covers(const Place& outer, const Place& inner) {
  return outer.base == inner.base && outer.kind == inner.kind && outer.space == inner.space &&
         inner.bytes <= outer.bytes &&
         inner.start - outer.start <= static_cast<u64>(outer.bytes - inner.bytes);
}

bool mayOverlap(const Function& fn, const Program& program, const Place& first,
                const Place& second) {
  if (!mayShareSpace(fn.module(), first, second)) return false;
  if (first.base == second.base) return rangesMeet(first, second);
  return !liesBelow(fn, first, second) && !liesBelow(fn, second, first) &&
         !isFreshFor(fn, program, first, second) && !isFreshFor(fn, program, second, first);
}

bool isInFreshBlock(const Function& fn, const Program& program, const Place& place) {
  if (!place.base || fn.op(place.base) != Op::Call || place.space != 0) return false;
  if (!program.directives[fn.instr(place.base).a].isAllocator) return false;
  const auto size = fn.asInteger(fn.operand(place.base, 0));
  return size && place.offset <= place.start && place.start < *size &&
         place.start + place.bytes <= *size;
}

}  // namespace whittle
