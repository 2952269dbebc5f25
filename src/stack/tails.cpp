#include "stack/tails.h"

#include <algorithm>

#include "stack/keyed_index.h"
#include "support/hash.h"
#include "wasm/binary.h"

namespace whittle {
namespace {

// Tails hold whole blocks, so an instruction can be in those of many exits.
constexpr u32 kMaxTailInstrs = 200;

constexpr bool handlesExceptions(Op op) { return op == Op::Try || op == Op::TryTable; }

}  // namespace

TailIndex::TailIndex(const Module& module, const Code& code, const FunctionTyping& typing,
                     const ControlOutline& outline)
    : module_(module), code_(code), typing_(typing), extents_(code.labelCount) {
  findExits(outline);
  // An exit is worth a look only if another has the same destination and the same last instruction.
  std::vector<KeyedIndex> lastInstrs;
  for (u32 i = 0; i < exits_.size(); ++i) {
    const Exit& exit = exits_[i];
    if (exit.position == 0) continue;
    const Instr& last = code.instrs[exit.position - 1];
    lastInstrs.push_back({mixHash(mixHash(exit.label, static_cast<u64>(last.op)), last.a), i});
  }
  keepSharedKeys(lastInstrs);
  for (const auto [hash, exit] : lastInstrs) addTails(exit);
  std::vector<KeyedIndex> byHash(tails_.size());
  for (u32 i = 0; i < tails_.size(); ++i) byHash[i] = {tails_[i].hash, i};
  keepSharedKeys(byHash);
  std::vector<Tail> shared(byHash.size());
  for (u32 i = 0; i < shared.size(); ++i) shared[i] = tails_[byHash[i].index];
  tails_.swap(shared);
}

void TailIndex::findExits(const ControlOutline& outline) {
  u32 openTries = 0;
  for (const ControlPoint& point : outline.points) {
    const Instr& instr = code_.instrs[point.position];
    const bool isTry = handlesExceptions(outline.labels[point.label].kind);
    if (opensBlock(instr.op)) {
      const LabelFacts& facts = outline.labels[point.label];
      extents_[point.label] = {.opener = point.position,
                               .lastArm = point.position + 1,
                               .exitCount = facts.uses + (facts.kind == Op::If && !facts.hasElse)};
      openTries += isTry;
    } else if (endsArm(instr.op)) {
      addArmExits(point, outline, openTries > 0);
      if (closesBlock(instr.op)) openTries -= isTry;
    } else if (instr.op == Op::Br || instr.op == Op::Return || instr.op == Op::Unreachable) {
      exits_.push_back({.position = point.position,
                        .label = instr.op == Op::Br ? instr.a : kBodyLabel,
                        .isTrap = instr.op == Op::Unreachable,
                        .isInTry = openTries > 0});
    }
  }
  std::erase_if(exits_, [&](const Exit& exit) {
    const LabelFacts& facts = outline.labels[exit.label];
    return facts.isPinned || handlesExceptions(facts.kind) || !typing_.paramsOf(exit.label).empty();
  });
}

void TailIndex::addArmExits(const ControlPoint& point, const ControlOutline& outline,
                            bool isInTry) {
  const u32 position = point.position;
  BlockExtent& extent = extents_[point.label];
  if (separatesArms(code_.instrs[position].op)) extent.lastArm = position + 1;
  extent.end = position;
  if (position > 0 && infoOf(code_.instrs[position - 1].op).isPolymorphic) return;
  ++extent.exitCount;
  const LabelFacts& facts = outline.labels[point.label];
  if (facts.kind != Op::Loop) exits_.push_back({position, point.label, false, false, isInTry});
  if (facts.continuation != point.label && facts.continuation != kNone) {
    exits_.push_back({position, facts.continuation, false, true, isInTry});
  }
}

void TailIndex::addTails(u32 exitIndex) {
  const Exit& exit = exits_[exitIndex];
  u32 missing = exit.isTrap ? 0 : static_cast<u32>(typing_.carriedTo(exit.label).size());
  u32 depth = 0;
  Tail tail{.hash = mixHash(exit.label, exit.isTrap ? kNone : 0), .exit = exitIndex};
  const u32 limit = exit.position - std::min(exit.position, kMaxTailInstrs);
  for (tail.start = exit.position; tail.start-- > limit;) {
    const Instr& instr = code_.instrs[tail.start];
    if (!canMove(instr, exit)) return;
    if (instr.op == Op::End) {
      ++depth;
    } else if (opensBlock(instr.op) || instr.op == Op::Else) {
      if (depth == 0) return;
      depth -= opensBlock(instr.op);
    }
    const Instr key = comparable(tail.start, exit);
    tail.hash = mixHash(mixHash(tail.hash, static_cast<u64>(key.op)), key.wide());
    tail.bytes += encodedSize(instr, &code_);
    if (depth > 0) continue;
    const Arity arity = typing_.arityOf(instr);
    if (arity.pushes > missing) return;
    missing += arity.pops - arity.pushes;
    if (missing <= 1) tails_.push_back(tail);
  }
}

bool TailIndex::canMove(const Instr& instr, const Exit& exit) const {
  if (accessesLocal(instr.op)) return code_.locals[instr.a].isDefaultable();
  if (exit.isInTry && module_.effectsOf(instr).hasAny(Effect::Throws)) return false;
  if (instr.op == Op::Br || instr.op == Op::BrIf) {
    const BlockExtent& target = extents_[instr.a];
    return target.end < exit.position || target.end >= extents_[exit.label].end;
  }
  if (instr.op == Op::End || instr.op == Op::Else) return true;
  if (opensBlock(instr.op)) return !handlesExceptions(instr.op);
  const Immediate immediate = infoOf(instr.op).immediate;
  return !endsArm(instr.op) && immediate != Immediate::Label &&
         immediate != Immediate::LabelTable && immediate != Immediate::CastBranch;
}

// Labels that the tail defines are told apart by how far their ends are from the exit.
Instr TailIndex::comparable(u32 position, const Exit& exit) const {
  Instr instr = code_.instrs[position];
  if (opensBlock(instr.op)) instr.b = 0;
  if ((instr.op == Op::Br || instr.op == Op::BrIf) && extents_[instr.a].end < exit.position) {
    instr.b = exit.position - extents_[instr.a].end;
    instr.a = 0;
  }
  return instr;
}

bool TailIndex::areEqual(const Tail& first, const Tail& second) const {
  const Exit& a = exitOf(first);
  const Exit& b = exitOf(second);
  const u32 length = a.position - first.start;
  if (a.label != b.label || a.isTrap != b.isTrap || length != b.position - second.start)
    return false;
  for (u32 i = 0; i < length; ++i) {
    if (!comparable(first.start + i, a).sameAs(comparable(second.start + i, b))) return false;
  }
  return true;
}

}  // namespace whittle
