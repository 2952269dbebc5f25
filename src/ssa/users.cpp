#include "ssa/users.h"

namespace whittle {

Users::Users(const Function& fn)
    : uses_(fn.valueCount(), [&](auto add) {
        forEachValue(fn, [&](Value user) {
          u32 index = 0;
          for (const Value used : fn.uses(user)) {
            if (fn.blockOf(used)) add(used.index, Use{user, index});
            ++index;
          }
        });
      }) {}

IdMap<Value, u32> countUses(const Function& fn) {
  IdMap<Value, u32> counts(fn.valueCount());
  forEachValue(fn, [&](Value user) {
    for (const Value used : fn.uses(user)) ++counts[used];
  });
  return counts;
}

}  // namespace whittle
