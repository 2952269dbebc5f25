#pragma once

#include "passes/memory/places.h"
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
  // Its writes are these stores, whose places are known, and these effects.
  Values stores(Loop loop) const { return writes_[loop].stores; }
  Effects anywhere(Loop loop) const { return writes_[loop].anywhere; }

 private:
  struct Writes {
    void add(const Function& fn, Value store);

    Effects anywhere;
    std::vector<Value> stores;
  };

  const Function& fn_;
  const Program& program_;
  IdMap<Loop, Writes> writes_;
};

}  // namespace whittle
