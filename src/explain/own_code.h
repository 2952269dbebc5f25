// Tells the user's own code from the library's, and finds the user's line behind a location.

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ssa/function.h"
#include "support/inlined_calls.h"

namespace whittle {

// Where an instruction comes from, as the user sees it.
struct Provenance {
  // The innermost frame that is in the user's own code.
  std::optional<InlineFrame> own;
  // The outermost function inside that frame: the one that the user called. Else kNone.
  u32 entry = kNone;
  // Whether a frame inside it belongs to the collector or the allocator.
  bool isInRuntime = false;
};

// While it exists, inlining in the module keeps chains of calls.
class OwnCode {
 public:
  // `librarySources` are indices into the source map.
  OwnCode(Module& module, std::span<const u32> librarySources);
  ~OwnCode() { module_.inlinedCalls = nullptr; }
  OwnCode(const OwnCode&) = delete;
  OwnCode& operator=(const OwnCode&) = delete;

  // asc gives no position of the user's to the library's `@inline` functions, which it expands, nor
  // to the calls behind operators and literals. This chains each to the line that it stands in.
  // Every function goes through it before any is asked about.
  void chainGeneratedCode(u32 index);
  // Put a plain position in place of each chain, for code that is to outlive this object.
  void removeChains(Code& code) const;
  void removeChains(Function& fn) const;

  Provenance provenanceOf(SourceLoc loc, u32 function) const;
  // The user's own position if there is one, else the library's.
  SourceLoc ownPositionOf(SourceLoc loc, u32 function) const;
  SourceLoc positionOf(SourceLoc loc) const { return calls_.positionOf(loc); }

 private:
  bool isOwnPosition(SourceLoc position) const;
  bool isUnmapped(u32 function) const;
  bool startsLiteral(const Instr& call) const;

  Module& module_;
  std::vector<u32> librarySources_;  // Sorted.
  // By function: the user's by its name, but without a position. There may be no source map, and
  // that of asc 0.19 leaves out the functions that have a frame on the shadow stack.
  std::vector<u8> isUnmapped_;
  InlinedCalls calls_;
};

}  // namespace whittle
