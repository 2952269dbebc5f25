// Alias analysis. Types prove nothing in linear memory, so two accesses are apart only when their
// addresses say so: disjoint bytes from one base, bounded addresses, or a fresh allocation.

#pragma once

#include "ssa/context.h"

namespace whittle {

// A global, or some bytes of an unshared memory.
struct Place {
  enum class Kind : u8 { Unknown, Memory, Global };

  explicit operator bool() const { return kind != Kind::Unknown; }

  Kind kind = Kind::Unknown;
  u8 bytes = 1;
  u32 space = 0;   // The index of the memory or global.
  Value base;      // None for a constant address.
  u32 offset = 0;  // The part of `start` that is added without wrapping.
  u64 start = 0;   // From the base, modulo the size of the address space.
};

// What a load, store, global.get or global.set touches. Unknown for anything else, and for an
// access that other threads can see.
Place placeOf(const Function& fn, Value value);

// For an instruction with a place.
inline bool isWrite(const Function& fn, Value access) { return fn.type(access) == Type::Void; }

// Whether the second has the bytes of the first, and cannot trap once the first has not.
bool repeats(const Place& first, const Place& second);

// Whether every byte of `inner` is in `outer`, if neither access traps.
bool covers(const Place& outer, const Place& inner);

bool mayOverlap(const Function& fn, const Program& program, const Place& first,
                const Place& second);

// Whether code with these effects, which writes only these globals, may change the place.
inline bool mayChange(Effects effects, const GlobalSet& globals, const Place& place) {
  return place.kind == Place::Kind::Global ? globals.mayContain(place.space)
                                           : effects.hasAny(Effect::WritesMemory | Effect::Host);
}

// The same for an instruction without a place, as seen by the code after it.
inline bool mayChange(const Program& program, const Function& fn, Value value, const Place& place) {
  return mayChange(effectsOnReturn(program, fn, value), globalsWrittenOnReturn(program, fn, value),
                   place);
}

// The highest address that a value can be, from a short look at how it is computed.
u64 highestAddress(const Function& fn, Value address);

// Whether the place lies within a block that an allocator has returned in this function.
bool isInFreshBlock(const Function& fn, const Program& program, const Place& place);

}  // namespace whittle
