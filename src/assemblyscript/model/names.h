// The names that asc gives to the parts of its runtimes. Private to this folder.

#pragma once

#include "assemblyscript/model/model.h"

namespace whittle {

inline constexpr std::string_view kRuntimePrefix = "~lib/rt/";
inline constexpr std::string_view kHeapBaseName = "~lib/memory/__heap_base";
inline constexpr std::string_view kStackCheckName = "~stack_check";
inline constexpr std::string_view kLowMemoryLimitName = "/ASC_LOW_MEMORY_LIMIT";
// asc writes these two for each program.
inline constexpr std::string_view kVisitMembersName = "~lib/rt/__visit_members";
inline constexpr std::string_view kVisitGlobalsName = "~lib/rt/__visit_globals";
// What stands for the instructions when bulk memory is disabled.
inline constexpr std::string_view kFillName = "~lib/memory/memory.fill";
inline constexpr std::string_view kCopyName = "~lib/memory/memory.copy";

struct RuntimeVariant {
  bool owns(const Entity& entity) const {
    return entity.name.starts_with(collector) || entity.name.starts_with(allocator);
  }

  RuntimeKind kind;
  std::string_view name;
  std::string_view collector, allocator;  // The prefixes of their names.
  // A function of the collector that every such module has, until an optimizer inlines it.
  std::string_view hallmark;
  // The function of the collector that calls `__finalize`, if the model allows for one.
  std::string_view finalizing;
};

// Null if the module has none of asc's runtimes.
const RuntimeVariant* findVariant(const Module& module);
void unpinRuntimeNames(Module& module);

inline bool isRuntimeName(const Entity& entity) { return entity.name.starts_with(kRuntimePrefix); }
// One of the hooks that ASC_RTRACE and ASC_PROFILE call.
inline bool isTraceHook(const Entity& entity) {
  return entity.import && entity.import->module == "rtrace";
}

// By the exact name `prefix + name`, in linear time; kNone if there is none.
u32 findFunction(const Module& module, std::string_view prefix, std::string_view name = {});
u32 findGlobal(const Module& module, std::string_view prefix, std::string_view name = {});

bool hasI32Signature(const Module& module, u32 function, u32 params, u32 results);
// The initial value of an i32 global, if it exists and that is a constant.
std::optional<u32> initialValue(const Module& module, u32 global);

}  // namespace whittle
