#pragma once

#include "analysis/places.h"
#include "support/function_ref.h"

namespace whittle {

// What each loop may write on a path that stays in it.
class LoopWrites {
 public:
  LoopWrites(const Function& fn, const Program& program, const Loops& loops)
      : LoopWrites(fn, program, loops, [](Block) { return false; }) {}
  LoopWrites(const Function& fn, const Program& program, const Loops& loops,
             FunctionRef<bool(Block)> isLeftOut);

  bool mayChange(Loop loop, const Place& place) const;
  // Whether anything in it but these stores to memory, whose places are known, may change a place.
  Values stores(Loop loop) const { return writes_[loop].stores; }
  bool othersMayChange(Loop loop, const Place& place) const {
    return whittle::mayChange(writes_[loop].anywhere, writes_[loop].globals, place);
  }

 private:
  struct Writes {
    void add(const Function& fn, Value store);

    Effects anywhere;
    GlobalSet globals;
    std::vector<Value> stores;
  };

  const Function& fn_;
  const Program& program_;
  IdMap<Loop, Writes> writes_;
};

}  // namespace whittle
