// What each level runs. Neighbouring function passes make one sweep, in which each function goes
// through all of them before its callers start.

#include "pipeline/pass_table.h"

namespace whittle {
namespace {

enum : u8 {
  kO1 = 1 << 0,
  kO2 = 1 << 1,
  kO3 = 1 << 2,
  kO3s = 1 << 3,
  kOs = 1 << 4,
  kOz = 1 << 5,
  kSpeed = kO2 | kO3,
  kSize = kO3s | kOs | kOz,
  kSsa = kSpeed | kSize,
  kAll = kO1 | kSsa,
};

struct Level {
  std::string_view name;
  u8 bit;
  Goal goal;
};

constexpr Level kLevels[] = {
    {"O0", 0, Goal::Fast},       {"O1", kO1, Goal::Fast},      {"O2", kO2, Goal::Fast},
    {"O3", kO3, Goal::Fastest},  {"O3s", kO3s, Goal::Compact}, {"Os", kOs, Goal::Small},
    {"Oz", kOz, Goal::Smallest},
};

struct Row {
  std::string_view pass;
  u8 levels = kSsa;
  bool onlyIfChanged = false;
};

constexpr Row ifChanged(std::string_view pass, u8 levels = kSsa) { return {pass, levels, true}; }

// clang-format off
constexpr Row kSchedule[] = {
    {"pin-runtime"},
    {"merge-duplicates"},
    {"remove-unused"},

    // Recognise the AssemblyScript runtime, before inlining hides it.
    {"recognize-runtime"},
    {"recognize-counting"},
    {"lift-frames"},
    {"trim-roots"},
    {"find-class-layouts"},
    {"allocate-from-regions", kSpeed},
    {"inline-library", kSpeed},
    {"post-assemblyscript"},

    {"fold-globals"},
    {"split-slow-paths", kSpeed},

    // Bottom-up.
    {"simplify-arithmetic"},
    {"find-cold-blocks"},
    {"inline"},
    ifChanged("simplify-arithmetic"),
    {"inline-for-escape", kSpeed},
    ifChanged("simplify-arithmetic"),
    {"merge-blocks"},
    {"propagate-constants", kSpeed},
    {"replace-objects"},
    ifChanged("simplify-arithmetic"),
    {"thread-jumps"},
    {"remove-redundant-params"},
    {"number-values"},
    {"forward-loads"},
    ifChanged("number-values"),
    {"propagate-ranges"},
    ifChanged("simplify-arithmetic"),
    {"remove-dead-stores"},
    {"merge-failures", kSpeed},
    ifChanged("remove-redundant-params"),
    {"remove-dead-code"},
    ifChanged("merge-blocks"),
    {"loop-tail-calls", kSpeed},
    {"summarize-objects", kSpeed},

    // What callers know.
    {"fold-start"},
    {"fold-globals"},
    {"trim-roots"},
    {"post-assemblyscript"},
    {"trim-signatures"},
    {"predict-callbacks", kO3},
    {"resolve-calls"},
    {"inline-hottest", kSize},

    // Revisit what that changed.
    ifChanged("find-cold-blocks"),
    {"inline"},
    ifChanged("inline-for-escape", kSpeed),
    ifChanged("simplify-arithmetic"),
    ifChanged("merge-blocks"),
    {"unroll-loops", kO3},
    {"sink-allocations", kSpeed},
    ifChanged("replace-objects"),
    ifChanged("simplify-arithmetic"),
    ifChanged("thread-jumps"),
    ifChanged("remove-redundant-params"),
    ifChanged("number-values"),
    ifChanged("forward-loads"),
    {"hoist-invariants", kSpeed},
    {"peel-loops", kO3},
    {"reassociate"},
    ifChanged("number-values"),
    ifChanged("propagate-ranges"),
    ifChanged("remove-dead-stores", kSpeed),
    ifChanged("merge-failures", kSpeed),
    ifChanged("remove-redundant-params"),
    ifChanged("remove-dead-code"),
    ifChanged("merge-blocks"),
    {"form-switches"},
    {"convert-branches"},
    {"inline-guards", kSpeed},
    ifChanged("summarize-objects", kSpeed),
    {"explain-checks"},

    // Expand the runtime's operations, and lay out frames last.
    {"post-assemblyscript"},
    {"post-assemblyscript-finalize"},
    {"explain-allocations"},
    {"remove-barriers"},
    {"split-allocations", kO3},
    {"shorten-copies", kSpeed},
    {"expose-runtime"},
    {"inline-bump-allocation", kSpeed},
    {"inline-counts", kSpeed},
    {"inline-barriers", kSpeed},
    {"lay-out-frames"},
    {"release-runtime"},
    {"outline-failures", kSpeed},
    {"split-long-calls", kO3},

    // Shape the loops, and prepare for lowering.
    {"inline-shrinking"},
    {"rotate-loops"},
    ifChanged("simplify-arithmetic"),
    ifChanged("merge-blocks", kSpeed),
    ifChanged("hoist-invariants", kSpeed),
    {"keep-in-locals", kSpeed},
    ifChanged("remove-redundant-params"),
    ifChanged("remove-dead-code"),
    ifChanged("merge-blocks"),

    // Stack code. What lowering writes needs no clean-up before its locals are simplified.
    {"peephole", kO1},
    {"simplify-control", kO1},
    {"merge-tails", kSize},
    {"simplify-locals", kAll},
    {"remove-dead-sets", kAll},
    {"remove-drops", kAll},
    {"peephole", kSize},
    {"form-selects", kAll},
    {"simplify-control"},
    {"carry-constants", kOz},
    {"type-endless-blocks", kOz},
    {"order-locals", kAll},

    // The whole module.
    {"merge-duplicates", kAll},
    {"merge-similar", kSize},
    {"remove-unused", kAll},
    {"shorten-constants", kSize},
    {"pack-data", kAll},
    {"order-indices", kAll},
    {"invite-inlining"},
};
// clang-format on

const Level& findLevel(std::string_view name) {
  for (const Level& level : kLevels) {
    if (level.name == name) return level;
  }
  throw Error(ErrorCode::BadOption, "unknown level \"" + std::string(name) +
                                        "\"; the levels are O0, O1, O2, O3, O3s, Os and Oz");
}

}  // namespace

Goal goalOf(std::string_view level) { return findLevel(level).goal; }

std::vector<PassStep> scheduleOf(std::string_view level) {
  const u8 bit = findLevel(level).bit;
  std::vector<PassStep> steps;
  for (const Row& row : kSchedule) {
    if ((row.levels & bit) != 0) steps.push_back({&findPass(row.pass), row.onlyIfChanged});
  }
  return steps;
}

}  // namespace whittle
