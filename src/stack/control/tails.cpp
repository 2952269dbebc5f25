#include "stack/control/tails.h"

#include <algorithm>

#include "stack/keyed_index.h"
#include "support/hash.h"
#include "wasm/binary.h"
#include "wasm/sections/source_map.h"

namespace whittle {
namespace {

// Their sum bounds a tail: tails hold whole blocks, so an instruction can be in those of many
// exits.
constexpr u32 kTailStageLengths[] = {2, 4, 12, 40, 200};
constexpr u32 kMaxTailInputs = 3;

constexpr bool handlesExceptions(Op op) { return op == Op::Try || op == Op::TryTable; }

// A stack trace names the place of a call or a trap, so those of different places differ.
SourcePlace tracedPlaceOf(const Module& module, const Instr& instr) {
  const bool isTraced = instr.loc != 0 && infoOf(instr.op).effects.has(Effect::Traps);
  return isTraced ? sourcePlaceOf(module, instr) : SourcePlace{};
}

}  // namespace

TailIndex::TailIndex(const Module& module, const Code& code, const FunctionTyping& typing,
                     const ControlOutline& outline)
    : module_(module), code_(code), typing_(typing), blocks_(code.labelCount) {
  findExits(outline);
  findTails();
  std::vector<KeyedIndex> byHash(tails_.size());
  for (u32 i = 0; i < tails_.size(); ++i) byHash[i] = {tails_[i].hash, i};
  keepSharedKeys(byHash);
  std::vector<Tail> shared(byHash.size());
  for (u32 i = 0; i < shared.size(); ++i) shared[i] = tails_[byHash[i].index];
  tails_.swap(shared);
}

void TailIndex::findExits(const ControlOutline& outline) {
  arms_.push_back({.label = kBodyLabel, .parent = kNone, .start = 0});
  u32 arm = 0;
  for (const ControlPoint& point : outline.points) {
    const Instr& instr = code_.instrs[point.position];
    const LabelFacts& facts = outline.labels[point.label];
    if (opensBlock(instr.op)) {
      blocks_[point.label] = {.kind = facts.kind,
                              .opener = point.position,
                              .exitCount = facts.uses + (facts.kind == Op::If && !facts.hasElse)};
      arm = startArm(point, arm);
    } else if (endsArm(instr.op)) {
      endArm(point, arm, facts);
      arm = separatesArms(instr.op) ? startArm(point, arms_[arm].parent) : arms_[arm].parent;
    } else if (instr.op == Op::Br || instr.op == Op::Return || instr.op == Op::Unreachable) {
      const u32 label = instr.op == Op::Br ? instr.a : kBodyLabel;
      exits_.push_back({point.position, label, arm, instr.op == Op::Unreachable});
    }
  }
}

u32 TailIndex::startArm(const ControlPoint& point, u32 parent) {
  BlockExtent& block = blocks_[point.label];
  const Instr& start = code_.instrs[point.position];
  block.lastArm = static_cast<u32>(arms_.size());
  arms_.push_back({.label = point.label,
                   .parent = parent,
                   .start = point.position + 1,
                   .isInTry = arms_[parent].isInTry || handlesExceptions(block.kind),
                   .hasInputs = !typing_.armInputs(start, point.label).empty()});
  return block.lastArm;
}

void TailIndex::endArm(const ControlPoint& point, u32 arm, const LabelFacts& facts) {
  const u32 position = point.position;
  arms_[arm].end = blocks_[point.label].end = position;
  if (position > 0 && infoOf(code_.instrs[position - 1].op).isPolymorphic) return;
  ++blocks_[point.label].exitCount;
  if (facts.kind != Op::Loop) exits_.push_back({position, point.label, arm});
  if (facts.continuation != point.label && facts.continuation != kNone) {
    exits_.push_back(
        {.position = position, .label = facts.continuation, .arm = arm, .isIndirect = true});
  }
}

// Tails grow in stages, and one that no other matches after a stage grows no further.
void TailIndex::findTails() {
  std::vector<Growth> growths(exits_.size());
  std::vector<KeyedIndex> growing(exits_.size());
  for (u32 i = 0; i < exits_.size(); ++i) {
    const Exit& exit = exits_[i];
    growths[i].tail = {
        .hash = mixHash(exit.label, exit.isTrap ? kNone : 0),
        .exit = i,
        .start = exit.position,
        .inputs = exit.isTrap ? 0 : static_cast<u32>(typing_.carriedTo(exit.label).size()),
        .scopeEnd = kNone};
    growing[i] = {growths[i].tail.hash, i};
  }
  for (const u32 stageLength : kTailStageLengths) {
    keepSharedKeys(growing);
    size_t kept = 0;
    for (const KeyedIndex entry : growing) {
      Growth& growth = growths[entry.index];
      u32 grown = 0;
      while (grown < stageLength && grow(growth)) ++grown;
      if (grown == stageLength) growing[kept++] = {growth.tail.hash, entry.index};
    }
    growing.resize(kept);
  }
}

// Takes in one more instruction, or returns false.
bool TailIndex::grow(Growth& growth) {
  auto& [tail, depth] = growth;
  const Exit& exit = exits_[tail.exit];
  if (tail.start == arms_[exit.arm].start) return false;
  const Instr& instr = code_.instrs[--tail.start];
  if (!canMove(instr, exit)) return false;
  depth += instr.op == Op::End;
  depth -= opensBlock(instr.op);
  if ((instr.op == Op::Br || instr.op == Op::BrIf) && blocks_[instr.a].end >= exit.position) {
    tail.scopeEnd = std::min(tail.scopeEnd, blocks_[instr.a].end);
  }
  const Instr key = comparable(tail.start, exit);
  tail.hash = mixHash(mixHash(tail.hash, static_cast<u64>(key.op)), key.wide());
  tail.hash += tracedPlaceOf(module_, key)[1];
  tail.bytes += encodedSize(instr, &code_);
  if (depth > 0) return true;
  const Arity arity = typing_.arityOf(instr);
  if (arity.pushes > tail.inputs) return false;
  tail.inputs += arity.pops - arity.pushes;
  if (tail.inputs <= kMaxTailInputs) tails_.push_back(tail);
  return true;
}

bool TailIndex::canMove(const Instr& instr, const Exit& exit) const {
  if (accessesLocal(instr.op)) return code_.locals[instr.a].isDefaultable();
  if (arms_[exit.arm].isInTry && module_.effectsOf(instr).hasAny(Effect::Throws)) return false;
  if (instr.op == Op::Br || instr.op == Op::BrIf || instr.op == Op::End || instr.op == Op::Else)
    return true;
  if (opensBlock(instr.op)) return !handlesExceptions(instr.op);
  const Immediate immediate = infoOf(instr.op).immediate;
  return !endsArm(instr.op) && immediate != Immediate::Label &&
         immediate != Immediate::LabelTable && immediate != Immediate::CastBranch;
}

// Labels that the tail defines are told apart by how far their ends are from the exit.
Instr TailIndex::comparable(u32 position, const Exit& exit) const {
  Instr instr = code_.instrs[position];
  if (opensBlock(instr.op)) instr.b = 0;
  if ((instr.op == Op::Br || instr.op == Op::BrIf) && blocks_[instr.a].end < exit.position) {
    instr.b = exit.position - blocks_[instr.a].end;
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
    const Instr inFirst = comparable(first.start + i, a);
    const Instr inSecond = comparable(second.start + i, b);
    if (!inFirst.sameAs(inSecond)) return false;
    if (tracedPlaceOf(module_, inFirst) != tracedPlaceOf(module_, inSecond)) return false;
  }
  return tracedPlaceOf(module_, code_.instrs[a.position]) ==
         tracedPlaceOf(module_, code_.instrs[b.position]);
}

}  // namespace whittle
