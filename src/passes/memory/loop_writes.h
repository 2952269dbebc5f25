#pragma once

#include "passes/memory/places.h"

namespace whittle {

// What each loop may write on a path that stays in it.
class LoopWrites {
 public:
  LoopWrites(const Function& fn, const Program& program, const Loops& loops);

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
