// A legacy pad is a `try` around everything that throws to it, and maybe around other code too. So
// an instruction whose pad is not the innermost one gets a `try ... delegate` of its own. A pad of
// the newer form has no scope: each instruction that throws to it gets a `try_table` with its
// clauses and those of the pads around it. An outer pad is reached in the same way, by guarding the
// whole `try`.

#include "lower/guards.h"

#include "lower/block_types.h"
#include "lower/edges.h"

namespace whittle {
namespace {

bool catchesAll(CatchKind kind) {
  return kind == CatchKind::CatchAll || kind == CatchKind::CatchAllRef;
}

}  // namespace

void Guards::beforeThrower(Value inst) {
  const Block pad = padOf(fn_, inst);
  if (pad == catcher_) return;
  const Module& module = fn_.module();
  const bool returns = isCall(fn_.op(inst));
  open(inst, pad,
       returns ? blockTypeOf(module, calleeSignature(module, fn_.instr(inst)).results)
               : BlockType());
}

void Guards::afterInst(Value inst) {
  if (open_.empty() || open_.back().inst != inst) return;
  if (close() && infoOf(fn_.op(inst)).isPolymorphic) {
    code_.instrs.push_back(Instr::of(Op::Unreachable).at(fn_.loc(inst)));
  }
}

void Guards::beforeTry(const Scope& scope, Value dispatch) {
  const std::vector<Handlers::Clause>& clauses = fn_.handlers(dispatch).clauses;
  const bool letsNothingPass = !clauses.empty() && catchesAll(clauses.back().kind);
  // A try_table would also catch what the arms throw, but those have guards of their own.
  open(dispatch, letsNothingPass ? catcher_ : padOf(fn_, dispatch), scope.type);
  catcher_ = scope.target;
}

void Guards::open(Value inst, Block pad, BlockType type) {
  Guard guard{.inst = inst, .catcherOutside = catcher_, .catcherInside = pad};
  if (pad != catcher_) {
    guard.hasTryTable = pad && !isLegacyPad(fn_, pad);
    const Block legacyPad = guard.hasTryTable ? chainOf(pad).legacyPad : pad;
    if (legacyPad != catcher_) {
      guard.delegateLabel = legacyPad ? plan_.scopeBefore[legacyPad].index : kBodyLabel;
      code_.instrs.push_back(Instr::of(Op::Try, type.bits(), code_.newLabel()).at(fn_.loc(inst)));
    }
  }
  if (guard.hasTryTable) {
    const std::vector<CatchClause>& clauses = chainOf(pad).clauses;
    const u32 offset = static_cast<u32>(code_.pool.size());
    code_.pool.insert(code_.pool.end(), {type.bits(), static_cast<u32>(clauses.size())});
    for (const auto [kind, tag, label] : clauses) {
      code_.pool.insert(code_.pool.end(), {static_cast<u32>(kind), tag, label});
    }
    code_.instrs.push_back(Instr::of(Op::TryTable, offset, code_.newLabel()).at(fn_.loc(inst)));
  }
  catcher_ = pad;
  open_.push_back(guard);
}

// Returns whether the guard had any scope.
bool Guards::close() {
  const Guard guard = open_.back();
  open_.pop_back();
  catcher_ = guard.catcherOutside;
  const SourceLoc loc = fn_.loc(guard.inst);
  const bool delegates = guard.delegateLabel != kNone;
  if (guard.hasTryTable) code_.instrs.push_back(Instr::of(Op::End).at(loc));
  if (delegates) code_.instrs.push_back(Instr::of(Op::Delegate, guard.delegateLabel).at(loc));
  return guard.hasTryTable || delegates;
}

const Guards::Chain& Guards::chainOf(Block pad) {
  chains_.resize(fn_.blockCount());
  std::vector<Block> unknown;
  for (Block link = pad; link && !isLegacyPad(fn_, link) && !chains_[link].isKnown;
       link = padOf(fn_, fn_.first(link))) {
    unknown.push_back(link);
  }
  for (; !unknown.empty(); unknown.pop_back())
    chains_[unknown.back()] = extendChain(unknown.back());
  return chains_[pad];
}

// The chain of the outer pad is known. A clause that an earlier one hides is left out.
Guards::Chain Guards::extendChain(Block pad) const {
  Chain chain{.isKnown = true};
  const auto add = [&](CatchClause clause) {
    const auto hides = [&](CatchClause earlier) {
      return catchesAll(earlier.kind) || earlier.tag == clause.tag;
    };
    if (std::ranges::none_of(chain.clauses, hides)) chain.clauses.push_back(clause);
  };
  u32 edge = 0;
  for (const auto [kind, tag] : fn_.handlers(fn_.first(pad)).clauses) {
    add({kind, tag, plan_.scopeBefore[fn_.successor(pad, edge++)].index});
  }
  chain.legacyPad = padOf(fn_, fn_.first(pad));
  if (chain.legacyPad && !isLegacyPad(fn_, chain.legacyPad)) {
    const Chain& outer = chains_[chain.legacyPad];
    for (const CatchClause clause : outer.clauses) add(clause);
    chain.legacyPad = outer.legacyPad;
  }
  return chain;
}

}  // namespace whittle
