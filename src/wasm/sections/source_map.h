// The "mappings" field of a source map. For wasm it has one line, whose columns are byte offsets.

#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/inlined_calls.h"
#include "wasm/module.h"

namespace whittle {

// The code from `offset` up to the next mapping came from `loc`.
struct Mapping {
  u32 offset;
  SourceLoc loc;
};

// Returns the mappings in order of offset, and adds their positions to `locations`.
std::vector<Mapping> decodeMappings(std::string_view text, std::vector<SourcePosition>& locations);
std::string encodeMappings(std::span<const Mapping> mappings,
                           std::span<const SourcePosition> locations);

// Walks the mappings of one body. A mapping from before `bodyOffset` belongs to another function.
class LocationCursor {
 public:
  LocationCursor(std::span<const Mapping> mappings, u32 bodyOffset);

  SourceLoc advanceTo(u32 offset) {
    for (; next_ != end_ && next_->offset <= offset; ++next_) current_ = next_->loc;
    return current_;
  }

 private:
  const Mapping* next_;
  const Mapping* end_;
  SourceLoc current_ = 0;
};

// The source, line and column that a stack trace would give for an instruction. Without a source
// map, all instructions have the same.
using SourcePlace = std::array<u32, 3>;

inline SourcePlace sourcePlaceOf(const Module& module, const Instr& instr) {
  const InlinedCalls* chains = module.inlinedCalls;
  const SourcePosition& position =
      module.locations[chains ? chains->positionOf(instr.loc) : instr.loc];
  return {position.source, position.line, position.column};
}

}  // namespace whittle
