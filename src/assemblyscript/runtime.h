// What is known about a recognised AssemblyScript runtime. docs/assemblyscript.md has the rules.

#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "ssa/context.h"

namespace whittle {

enum class RuntimeKind : u8 { Incremental, Minimal, Stub, Counted };

// The header of an object under the runtimes that do not count references, in bytes before the
// object's address.
inline constexpr u32 kBlockInfoBefore = 20;
inline constexpr u32 kNextAndColorBefore = 16;
inline constexpr u32 kPreviousBefore = 12;
inline constexpr u32 kClassIdBefore = 8;
inline constexpr u32 kObjectSizeBefore = 4;

struct AllocationFacts;
struct CountedRuntime;

// Indices are kNone for what the module lacks. Each function here is pinned until releaseRuntime.
struct Runtime {
  // Whether keeping this constant alive achieves nothing: it is null, a static object without
  // pointers, or a static object that a constant global holds.
  bool isPermanent(u64 address) const;

  RuntimeKind kind = RuntimeKind::Incremental;

  u32 newObject = kNone;  // __new(size, id)
  u32 renew = kNone;      // __renew(object, size)
  u32 link = kNone;       // __link(parent, child, expectMultiple); only when Incremental
  u32 collect = kNone, pin = kNone, unpin = kNone;
  u32 alloc = kNone, realloc = kNone, free = kNone;  // The allocator's __alloc and so on.
  u32 reset = kNone;                                 // Of the stub allocator.
  u32 step = kNone;                                  // Of the incremental collector.
  u32 abort = kNone;
  u32 returningAbort = kNone;  // Stands in for `abort` where the code after it may run.

  // The shadow stack's functions. These two of asc's are not pinned.
  u32 stackCheck = kNone, visitStack = kNone;
  u32 stackOverflow = kNone, popFrame = kNone;  // See addStackFunctions.

  // Globals, only when Incremental.
  u32 stackPointer = kNone;
  u32 state = kNone;

  u32 dataEnd = 0, heapBase = 0;
  std::vector<u32> permanentObjects;  // Sorted.
  // The collector runs code with effects, such as a __finalize, so no object may be removed.
  bool observesObjects = false;

  // Whether calls list their roots. A function that was too big to lift keeps its own frame.
  bool hasLiftedFrames = false;
  std::vector<u32> unliftedFunctions;

  std::vector<u32> pinned;
  std::shared_ptr<AllocationFacts> allocation;
  std::shared_ptr<CountedRuntime> counted;  // Only when Counted.
};

// The runtime, if it is of this kind.
inline Runtime* runtimeOf(const Program& program, RuntimeKind kind) {
  return program.runtime && program.runtime->kind == kind ? program.runtime.get() : nullptr;
}

// By exact name, in linear time; kNone if there is none.
u32 findFunction(const Module& module, std::string_view name);
u32 findGlobal(const Module& module, std::string_view name);

// A mutable i32.
u32 addWordGlobal(Module& module, std::string name, u32 initialValue = 0);

// Pins a function, if it exists, until releaseRuntime.
void pinFunction(Program& program, u32 function);

// Whether the instruction is a call that may reach the collector, and so needs its roots.
inline bool isGcPoint(const Program& program, const Function& fn, Value value) {
  return effectsOf(program, fn, value).has(Effect::Collects);
}

}  // namespace whittle
