// The calls through which code was inlined, so that a report can name the line that a user wrote.
//
// Inlining gives each copied instruction a chain in place of its location: the location that it had
// in the callee, and that of the call. Either may be a chain itself. Equal chains have equal ids.
// Which id a chain gets depends on the timing of threads, so ids are only ever compared for
// equality, and none outlives the SSA form.

#pragma once

#include <array>
#include <map>
#include <mutex>
#include <vector>

#include "support/notes.h"

namespace whittle {

// A position, and the function whose source has it. That is kNone for what the compiler generated.
struct InlineFrame {
  SourceLoc position;
  u32 function;
};

// Safe on any thread.
class InlinedCalls {
 public:
  static bool isChain(SourceLoc loc) { return loc >= kFirstChain; }

  SourceLoc chain(SourceLoc inCallee, u32 callee, SourceLoc call);
  // What a source map says of the instruction.
  SourceLoc positionOf(SourceLoc loc) const;
  // The frames of a location in `function`, innermost first.
  std::vector<InlineFrame> framesOf(SourceLoc loc, u32 function) const;

 private:
  static constexpr SourceLoc kFirstChain = 1U << 31;

  struct Link {
    SourceLoc inCallee;
    u32 callee;
    SourceLoc call, position;
  };

  SourceLoc lookUpPosition(SourceLoc loc) const {
    return isChain(loc) ? links_[loc - kFirstChain].position : loc;
  }

  mutable std::mutex mutex_;
  std::vector<Link> links_;
  std::map<std::array<u32, 3>, SourceLoc> ids_;
};

}  // namespace whittle
