// The steps of reading a model. Private to this folder.

#pragma once

#include "assemblyscript/model/names.h"

namespace whittle {

// A hash of what the function does, and of its name; see fingerprint.cpp.
u32 fingerprintOf(const Function& fn);
// A weaker one, which code added to the function leaves as it is: of the collector's private
// functions that it calls, and of the collector's globals that it sets.
u32 outlineOf(const Function& fn, const RuntimeVariant& variant);
// Whether it is the call to `abort` of a failed check, whatever `abort` stands for.
bool reportsFailure(const Function& fn, Value call);

struct Verdict {
  std::vector<u32> changedFunctions;
  bool hasFinalizer = false;
};

Verdict verifyRuntime(const Program& program, const RuntimeVariant& variant);
void warnOfChanges(Program& program, std::vector<u32> functions);

// See the members of RuntimeModel.
std::vector<u32> findPermanentObjects(const Program& program, const RuntimeModel& model);
bool visitorsHaveEffects(const Program& program, const RuntimeModel& model);
bool watchesMemorySize(const Program& program, const RuntimeModel& model);

}  // namespace whittle
