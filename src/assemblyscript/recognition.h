// The steps of recognizeRuntime.

#pragma once

#include <optional>

#include "assemblyscript/runtime.h"

namespace whittle {

inline constexpr std::string_view kRuntimePrefix = "~lib/rt/";
inline constexpr std::string_view kHeapBaseName = "~lib/memory/__heap_base";

inline bool isRuntimeName(const Entity& entity) { return entity.name.starts_with(kRuntimePrefix); }

// The initial value of an i32 global, if it exists and that is a constant.
std::optional<u32> initialValue(const Module& module, u32 global);

// See Runtime::isPermanent.
std::vector<u32> findPermanentObjects(const Program& program);

// Tells the general passes what the runtime's functions do, and pins them.
void declareRuntimeEffects(Program& program, const CallGraph& graph);

}  // namespace whittle
