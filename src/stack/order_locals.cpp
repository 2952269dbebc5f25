// Removes unused locals and renumbers the others: those of one type share a declaration, and the
// busiest get the indices that take one byte. Parameters stay. O(n log n) in the locals.

#include <algorithm>

#include "stack/code_edits.h"
#include "stack/passes.h"

namespace whittle {
namespace {

constexpr size_t kOneByteLocals = 128;

struct LocalUse {
  u32 local;
  u32 typeBits;
  u32 count;
};

// In the order of their first use.
std::vector<LocalUse> findUsedLocals(const Code& code, size_t paramCount) {
  std::vector<LocalUse> used;
  std::vector<u32> entryOf(code.locals.size(), kNone);
  for (const Instr& instr : code.instrs) {
    if (!accessesLocal(instr.op) || instr.a < paramCount) continue;
    if (entryOf[instr.a] == kNone) {
      entryOf[instr.a] = static_cast<u32>(used.size());
      used.push_back({instr.a, code.locals[instr.a].bits(), 0});
    }
    ++used[entryOf[instr.a]].count;
  }
  return used;
}

}  // namespace

void orderLocals(Code& code, const StackContext& context) {
  const size_t paramCount = context.module.signatureOf(context.function).params.size();
  if (code.locals.size() == paramCount) return;
  std::vector<LocalUse> used = findUsedLocals(code, paramCount);
  const size_t shortCount = std::min(used.size(), kOneByteLocals - std::min(paramCount, kOneByteLocals));
  // Sorting by use also makes the same indices common in all functions, which compresses well.
  std::ranges::stable_sort(used, std::greater(), &LocalUse::count);
  // The two parts go in opposite orders of type, so that the declaration between them is shared.
  std::ranges::stable_sort(std::span(used).first(shortCount), std::less(), &LocalUse::typeBits);
  std::ranges::stable_sort(std::span(used).subspan(shortCount), std::greater(), &LocalUse::typeBits);

  std::vector<u32> newIndex(code.locals.size());
  code.locals.resize(paramCount);
  for (const LocalUse& use : used) {
    newIndex[use.local] = static_cast<u32>(code.locals.size());
    code.locals.push_back(Type::fromBits(use.typeBits));
  }
  for (Instr& instr : code.instrs) {
    if (accessesLocal(instr.op) && instr.a >= paramCount) instr.a = newIndex[instr.a];
  }
}

}  // namespace whittle
