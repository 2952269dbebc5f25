#include "stack/insertions.h"

#include <algorithm>

namespace whittle {

void Insertions::applyTo(Code& code) {
  sortByKey(places_);
  const size_t oldSize = code.instrs.size();
  code.instrs.resize(oldSize + instrs_.size());
  Instr* const first = code.instrs.data();
  Instr* unmoved = first + oldSize;
  Instr* written = first + code.instrs.size();
  for (size_t i = places_.size(); i-- > 0;) {
    Instr* const place = first + (places_[i].key >> 32);
    written = std::copy_backward(place, unmoved, written);
    unmoved = place;
    *--written = instrs_[places_[i].index];
  }
}

}  // namespace whittle
