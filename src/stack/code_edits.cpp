#include "stack/code_edits.h"

namespace whittle {

std::span<const u32> pooledWords(const Code& code, const Instr& instr) {
  const std::span pool(code.pool);
  switch (infoOf(instr.op).immediate) {
    case Immediate::LabelTable: return code.labelTable(instr);
    case Immediate::TryTable: return pool.subspan(instr.a, 2 + 3 * code.catchCount(instr));
    case Immediate::CastBranch: return pool.subspan(instr.b, 2);
    default: return {};
  }
}

void removeNops(Code& code) {
  std::erase_if(code.instrs, [](const Instr& instr) { return instr.op == Op::Nop; });
}

void normalizeLabels(Code& code) {
  std::vector<u32> newLabel(code.labelCount, kBodyLabel);
  std::vector<u32> pool;
  code.labelCount = kBodyLabel + 1;
  for (Instr& instr : code.instrs) {
    forEachLabel(code, instr, [&](u32& label) { label = newLabel[label]; });
    if (opensBlock(instr.op)) instr.b = newLabel[instr.b] = code.newLabel();
    if (code.pool.empty()) continue;
    const std::span<const u32> words = pooledWords(code, instr);
    if (words.empty()) continue;
    const bool isCast = infoOf(instr.op).immediate == Immediate::CastBranch;
    (isCast ? instr.b : instr.a) = static_cast<u32>(pool.size());
    pool.insert(pool.end(), words.begin(), words.end());
  }
  code.pool = std::move(pool);
}

}  // namespace whittle
