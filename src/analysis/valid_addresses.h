#pragma once

#include "analysis/places.h"

namespace whittle {

// Which accesses cannot trap. A memory never shrinks, so an access that has succeeded vouches for
// every later one from the same address that ends no higher.
class ValidAddresses {
 public:
  ValidAddresses(const Function& fn, const Program& program, const Dominators& dominators);

  // Records an instruction with a place. Call it in reverse postorder.
  void note(Value access);
  // Whether an instruction with a place is safe in `block`, after those noted there.
  bool cannotTrap(Value access, Block block) const;

 private:
  struct Witness {
    Value access;
    u32 previous;
  };

  u64 endOf(Value access) const;
  bool isInInitialMemory(Value access) const;

  const Function& fn_;
  const Program& program_;
  const Dominators& dominators_;
  IdMap<Value, u32> latest_;  // By address.
  std::vector<Witness> witnesses_;
};

}  // namespace whittle
