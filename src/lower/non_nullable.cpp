// A non-nullable local counts as set only until the end of the scope that sets it, which is less
// than dominance promises. A local that is read beyond that becomes nullable, and each of its reads
// is followed by a ref.as_non_null, which cannot fail.

#include "lower/stages.h"
#include "support/bit_set.h"

namespace whittle {
namespace {

BitSet findLocalsReadUnset(const Code& code, u32 paramCount) {
  const u32 count = static_cast<u32>(code.locals.size());
  BitSet isSet(count), isReadUnset(count);
  std::vector<u32> setOrder;
  std::vector<size_t> scopeStarts{0};
  for (const Instr& instr : code.instrs) {
    switch (instr.op) {
      case Op::LocalGet:
      case Op::LocalSet:
      case Op::LocalTee:
        if (instr.a < paramCount || code.locals[instr.a].isDefaultable()) break;
        if (instr.op != Op::LocalGet && isSet.insert(instr.a)) setOrder.push_back(instr.a);
        if (!isSet.contains(instr.a)) isReadUnset.insert(instr.a);
        break;
      case Op::Block:
      case Op::Loop:
      case Op::If:
      case Op::Try:
      case Op::TryTable: scopeStarts.push_back(setOrder.size()); break;
      case Op::Else:
      case Op::Catch:
      case Op::CatchAll:
      case Op::Delegate:
      case Op::End:
        for (; setOrder.size() > scopeStarts.back(); setOrder.pop_back())
          isSet.erase(setOrder.back());
        if (instr.op == Op::End || instr.op == Op::Delegate) scopeStarts.pop_back();
        break;
      default: break;
    }
  }
  return isReadUnset;
}

}  // namespace

void repairNonNullableLocals(Code& code, u32 paramCount) {
  if (std::ranges::all_of(std::span(code.locals).subspan(paramCount), &Type::isDefaultable)) return;
  const BitSet weakened = findLocalsReadUnset(code, paramCount);
  weakened.forEach([&](u32 local) { code.locals[local] = code.locals[local].asNullable(); });
  std::vector<Instr> repaired;
  repaired.reserve(code.instrs.size());
  for (const Instr& instr : code.instrs) {
    repaired.push_back(instr);
    if ((instr.op == Op::LocalGet || instr.op == Op::LocalTee) && weakened.contains(instr.a)) {
      repaired.push_back(Instr::of(Op::RefAsNonNull).at(instr.loc));
    }
  }
  code.instrs = std::move(repaired);
}

}  // namespace whittle
