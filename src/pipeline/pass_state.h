// What can be true of the code between two passes. Each row of the pass table says which of these
// states it needs, provides and invalidates, and plan.cpp checks every list of passes against that.

#pragma once

#include <string_view>

#include "support/flags.h"

namespace whittle {

enum class PassState : u8 {
  // These two hold at the start, and no pass brings them back.
  AsRead,
  AsAscWrote,

  OrderedBlocks,
  PinnedNames,
  // The next two say that a pass has looked for the runtime. If the module has none, the passes
  // that
  // need it do nothing.
  TracingRuntime,
  CountingRuntime,
  HiddenRuntimeState,
  ExposedRuntimeState,
  RootLists,
  ClassLayouts,
  Regions,
  CountCalls,
};
inline constexpr u32 kPassStateCount = static_cast<u32>(PassState::CountCalls) + 1;

using PassStates = Flags<PassState>;

constexpr PassStates operator|(PassState first, PassState second) {
  return PassStates(first) | second;
}

// What holds for the input, and what any rewrite invalidates.
inline constexpr PassStates kInputStates = PassState::AsRead | PassState::AsAscWrote;
// What must be given up, by `release-runtime`, before the code leaves SSA.
inline constexpr PassStates kRuntimeStates =
    PassState::TracingRuntime | PassState::CountingRuntime | PassState::HiddenRuntimeState |
    PassState::ExposedRuntimeState | PassState::RootLists | PassState::ClassLayouts |
    PassState::Regions | PassState::CountCalls;

// Completes "this pass needs ...".
constexpr std::string_view describe(PassState state) {
  switch (state) {
    case PassState::AsRead: return "the module as it was read";
    case PassState::AsAscWrote: return "the code as asc wrote it";
    case PassState::OrderedBlocks: return "ordered blocks";
    case PassState::PinnedNames: return "the runtime's names";
    case PassState::TracingRuntime: return "the recognised runtime";
    case PassState::CountingRuntime: return "the recognised counting runtime";
    case PassState::HiddenRuntimeState: return "the runtime's state hidden behind its calls";
    case PassState::ExposedRuntimeState: return "the runtime's state exposed";
    case PassState::RootLists: return "lists of roots in place of frames";
    case PassState::ClassLayouts: return "the layouts of classes";
    case PassState::Regions: return "the region allocator";
    case PassState::CountCalls: return "retains and releases as calls";
  }
  return {};
}

}  // namespace whittle
