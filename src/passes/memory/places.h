// Alias analysis. Types prove nothing in linear memory, so two accesses are apart only when their
// addresses say so: disjoint bytes from one base, constant addresses, or a fresh allocation.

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

// Whether code with these effects may change the place.
inline bool mayChange(Effects effects, const Place& place) {
  return effects.hasAny(place.kind == Place::Kind::Global ? Effects(Effect::WritesGlobal)
                                                          : Effect::WritesMemory | Effect::Host);
}

// Whether the place lies within a block that an allocator has returned in this function.
bool isInFreshBlock(const Function& fn, const Program& program, const Place& place);

}  // namespace whittle
