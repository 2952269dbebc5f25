// Removes unused locals and renumbers the others: those of one type share a declaration, and the
// busiest get the indices that take one byte. Parameters stay. O(n log n) in the locals.

#include <algorithm>

#include "stack/code_edits.h"
#include "stack/keyed_index.h"
#include "stack/passes.h"

namespace whittle {
namespace {

constexpr size_t kOneByteLocals = 128;

// The declared locals that are used, busiest first. That also makes the same indices common in all
// functions, which compresses well.
std::vector<KeyedIndex> rankLocals(const Code& code, u32 paramCount) {
  std::vector<u32> uses(code.locals.size() + 1);
  for (const Instr& instr : code.instrs) ++uses[localSlotOf(instr)];
  std::vector<KeyedIndex> ranked;
  for (u32 local = paramCount; local < code.locals.size(); ++local) {
    if (uses[local + 1] > 0) ranked.push_back({~uses[local + 1], local});
  }
  sortByKey(ranked);
  return ranked;
}

}  // namespace

void orderLocals(Code& code, const StackContext& context) {
  const auto paramCount =
      static_cast<u32>(context.module.signatureOf(context.function).params.size());
  if (code.locals.size() == paramCount) return;
  std::vector<KeyedIndex> order = rankLocals(code, paramCount);
  for (u32 rank = 0; rank < order.size(); ++rank) {
    // The long indices take the types in the opposite order, so that one declaration spans the two.
    const u32 type = code.locals[order[rank].index].bits();
    order[rank].key = u64{paramCount + rank < kOneByteLocals ? type : ~type} << 32 | rank;
  }
  sortByKey(order);

  std::vector<u32> shift(code.locals.size() + 1);
  std::vector<Type> locals(code.locals.begin(), code.locals.begin() + paramCount);

  for (const KeyedIndex& entry : order) {
    shift[entry.index + 1] = static_cast<u32>(locals.size()) - entry.index;
    locals.push_back(code.locals[entry.index]);
  }
  code.locals.swap(locals);
  if (std::ranges::all_of(shift, [](u32 by) { return by == 0; })) return;
  for (Instr& instr : code.instrs) instr.a += shift[localSlotOf(instr)];
}

}  // namespace whittle
