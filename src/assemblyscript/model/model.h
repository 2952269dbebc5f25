// All that the passes know of an AssemblyScript runtime: which function and global plays which
// role, and what the module lets them assume. Only this folder looks at names, and it gives out a
// model only if every function of the runtime is one that asc has shipped.
//
// Indices are kNone for what the module lacks.

#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "assemblyscript/model/layout.h"
#include "ssa/call_graph.h"

namespace whittle {

enum class RuntimeKind : u8 { Incremental, Minimal, Stub, Counted };

// The inner workings of the incremental collector and of TLSF, named as in rt/itcms.ts and
// rt/tlsf.ts. These functions are not pinned, so they serve only until inlining starts.
struct HeapParts {
  u32 interrupt = kNone, makeGray = kNone, linkTo = kNone, unlink = kNone;
  u32 searchBlock = kNone, removeBlock = kNone, prepareBlock = kNone, growMemory = kNone;
  // Globals.
  u32 total = kNone, threshold = kNone, white = kNone, iter = kNone;
  u32 fromSpace = kNone, toSpace = kNone, root = kNone;

  bool isComplete = false;
  bool hasDefaultPace = false;  // No ASC_GC_* setting changes when collections start.
};

// Functions of the standard library. They guide inlining, and nothing is assumed of what they do.
struct LibraryHints {
  u32 compareStrings = kNone, stringEquals = kNone;
  std::vector<u32> growthPaths;  // What a container calls to double its capacity.
};

// The runtime of asc 0.8 to 0.17.
struct CountingRoles {
  u32 retain = kNone, release = kNone, decrement = kNone, collect = kNone, abort = kNone;
  u32 allocate = kNone;  // Takes a size and a class id, and returns an object at count 0.
  // Each resizes an object. The one from before 0.17 leaves its result at count 0 if it moves it.
  u32 renew = kNone, reallocate = kNone;
  std::vector<u32> allocatorFunctions;  // The entries, these among them.
  std::vector<u32> ownFunctions;        // All of the allocator and the collector. Sorted.

  u32 heapBase = 0;
  u32 headerSize = 0;
  bool hasCycles = false;  // asc leaves the cycle collector out when no class can form a cycle.
  // Before 0.17. Then a release may collect too, as it allocates the buffer of cycle candidates.
  bool allocatorCollects = false;
};

struct RuntimeModel {
  // Whether keeping this constant alive achieves nothing: it is null, a static object without
  // pointers, or a static object that a constant global holds.
  bool isPermanent(u64 address) const;

  RuntimeKind kind = RuntimeKind::Incremental;
  std::string_view name;  // For the report.

  // Only when Counted, and then nothing below is set.
  std::optional<CountingRoles> counting;

  u32 newObject = kNone;  // __new(size, id)
  u32 renew = kNone;      // __renew(object, size)
  u32 collect = kNone, pin = kNone, unpin = kNone;
  u32 alloc = kNone, realloc = kNone, free = kNone;  // The allocator's __alloc and so on.
  u32 visit = kNone, visitMembers = kNone, visitGlobals = kNone;
  u32 abort = kNone;

  // Only when Stub.
  u32 reset = kNone;

  // Only when Incremental.
  u32 link = kNone;  // __link(parent, child, expectMultiple)
  u32 step = kNone, stackCheck = kNone, visitStack = kNone;
  u32 stackPointer = kNone, state = kNone;  // Globals.
  HeapParts parts;

  LibraryHints library;

  u32 dataEnd = 0, heapBase = 0;
  std::vector<u32> permanentObjects;  // Sorted.
  // The collector runs code with effects, such as a __finalize, so no object may be removed.
  bool observesObjects = false;
  bool watchesMemorySize = false;  // The program reads it, and __new may change it.
  bool hasLowMemoryLimit = false;
};

// A guess from the names of its functions, for heuristics. It needs no runtime.
bool isFromAssemblyScript(const Module& module);

// Before any pass that merges or removes functions: keeps the names that the model is read from.
void pinRuntimeNames(Module& module);

// Tests use small runtimes of their own, which are taken at their names.
enum class Trust : u8 { Fingerprints, Names };

// Each lifts the pins from a runtime of its family. If that differs from asc's, it adds a warning
// and gives no model.
std::optional<RuntimeModel> readTracingModel(Program& program, Trust trust);
std::optional<RuntimeModel> readCountingModel(Program& program, const CallGraph& graph,
                                              Trust trust);

// For `npm run fingerprints`: adds a warning "NAME FINGERPRINT" for each function of the runtime.
void listFingerprints(Program& program, const CallGraph& graph);

// The value of an i32 constant, or of an immutable global that holds one.
std::optional<u32> knownAddress(const Function& fn, Value value);

}  // namespace whittle
