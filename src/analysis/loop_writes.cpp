#include "analysis/loop_writes.h"

#include <algorithm>

namespace whittle {
namespace {

// Further stores count as writing anywhere.
constexpr size_t kMaxStoresPerLoop = 16;

}  // namespace

void LoopWrites::Writes::add(const Function& fn, Value store) {
  if (stores.size() < kMaxStoresPerLoop) {
    stores.push_back(store);
  } else {
    anywhere |= fn.effects(store);
  }
}

LoopWrites::LoopWrites(const Function& fn, const Program& program, const Loops& loops,
                       FunctionRef<bool(Block)> isLeftOut)
    : fn_(fn), program_(program), writes_(loops.count()) {
  if (loops.count() == 0) return;
  for (const Block block : fn.blocks()) {
    const Loop loop = loops.loopOf(block);
    if (!loop || isLeftOut(block)) continue;
    for (const Value value : fn.insts(block)) {
      if (placeOf(fn, value).kind != Place::Kind::Memory) {
        const Effects effects = effectsOnReturn(program, fn, value);
        writes_[loop].anywhere |= effects;
        if (effects.has(Effect::WritesGlobal))
          writes_[loop].globals.unite(globalsWrittenOnReturn(program, fn, value));
      } else if (isWrite(fn, value)) {
        writes_[loop].add(fn, value);
      }
    }
  }
  for (u32 index = loops.count(); index-- > 0;) {
    const Writes& inner = writes_[Loop(index)];
    const Loop parent = loops.parent(Loop(index));
    if (!parent) continue;
    writes_[parent].anywhere |= inner.anywhere;
    writes_[parent].globals.unite(inner.globals);
    for (const Value store : inner.stores) writes_[parent].add(fn, store);
  }
}

bool LoopWrites::mayChange(Loop loop, const Place& place) const {
  return othersMayChange(loop, place) || std::ranges::any_of(stores(loop), [&](Value store) {
           return mayOverlap(fn_, program_, placeOf(fn_, store), place);
         });
}

}  // namespace whittle
