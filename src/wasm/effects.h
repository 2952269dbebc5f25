// What an instruction may do besides turning operands into results.

#pragma once

#include "support/flags.h"

namespace whittle {

// Each Writes follows its Reads; conflicts() relies on that.
enum class Effect : u8 {
  ReadsMemory,  // Contents or size of any memory.
  WritesMemory,
  ReadsGlobal,  // Mutable globals only.
  WritesGlobal,
  ReadsTable,  // Tables, and whether segments were dropped.
  WritesTable,
  ReadsHeap,  // Fields of wasm GC objects.
  WritesHeap,
  ReadsRuntime,  // The state that an AssemblyScript allocator and collector keep behind their
                 // calls.
  WritesRuntime,
  ReadsLocal,
  WritesLocal,
  Traps,
  Throws,
  Diverges,   // May never finish.
  Allocates,  // Each result is a new object, or is otherwise free to differ between two runs.
  Host,       // Is seen from outside, or orders other threads: host calls, atomics, fences.
  Collects,   // May scan the AssemblyScript shadow stack.
  Branches,   // Structured control and branches.
};

using Effects = Flags<Effect>;

constexpr Effects operator|(Effect first, Effect second) { return Effects(first) | second; }

inline constexpr Effects kReadsState = Effect::ReadsMemory | Effect::ReadsGlobal |
                                       Effect::ReadsTable | Effect::ReadsHeap |
                                       Effect::ReadsRuntime;
inline constexpr Effects kWritesState = Effect::WritesMemory | Effect::WritesGlobal |
                                        Effect::WritesTable | Effect::WritesHeap |
                                        Effect::WritesRuntime;
// What a call to unknown code may do.
inline constexpr Effects kAnyCall = kReadsState | kWritesState | Effect::Traps | Effect::Throws |
                                    Effect::Diverges | Effect::Allocates | Effect::Host |
                                    Effect::Collects;
// An instruction with any of these stays even when its results are unused.
inline constexpr Effects kObservable = kWritesState | Effect::WritesLocal | Effect::Traps |
                                       Effect::Throws | Effect::Diverges | Effect::Host |
                                       Effect::Collects | Effect::Branches;

// The effects that an instruction with `effects` may not change places with. Two traps may swap,
// but a trap crosses no visible write and no other way of leaving.
constexpr Effects conflictsOf(Effects effects) {
  constexpr Effects kReads = kReadsState | Effect::ReadsLocal;
  constexpr Effects kWrites = kWritesState | Effect::WritesLocal;
  constexpr Effects kLeaves = Effect::Throws | Effect::Diverges | Effect::Branches;
  constexpr Effects kVisible = kWritesState | Effect::Host | Effect::Collects;
  const u32 writes = (effects & kWrites).bits();
  Effects result = Effects::fromBits(((effects & kReads).bits() << 1) | writes | (writes >> 1));
  if (effects.hasAny(kVisible)) result |= kLeaves | Effect::Traps | Effect::Host | Effect::Collects;
  if (effects.hasAny(Effect::Host | Effect::Collects)) result |= kWritesState;
  if (effects.hasAny(Effect::Host)) result |= kReadsState;
  if (effects.hasAny(kReadsState)) result |= Effect::Host;
  if (effects.hasAny(Effect::Traps)) result |= kVisible | kLeaves;
  if (effects.hasAny(kLeaves)) result |= kVisible | kLeaves | Effect::Traps;
  // A handler or a branch target in this function sees the locals.
  if (effects.hasAny(Effect::Throws | Effect::Branches)) result |= Effect::WritesLocal;
  if (effects.hasAny(Effect::WritesLocal)) result |= Effect::Throws | Effect::Branches;
  return result;
}

constexpr bool conflicts(Effects first, Effects second) {
  return conflictsOf(first).hasAny(second);
}

}  // namespace whittle
