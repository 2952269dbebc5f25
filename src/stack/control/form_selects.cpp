// Replaces branches around short expressions with code that computes them anyway:
//
//   C  if (result t) A else B end          =>  A  B  C  select
//   C  if (result i32) A else const 0 end  =>  C  A  and       (C and A are 0 or 1; likewise `or`)
//
// and, for size only:
//
//   C  if  A  if ... end end               =>  C  A  and  if ... end
//   C  br_if $l  A  br_if $l               =>  C  A  or  br_if $l
//   i32.eqz  if A else B end               =>  if B else A end
//
// What now runs unconditionally has no effect and cannot trap. For a select it also moves before
// the condition, so that must write nothing that it reads. Linear.

#include <algorithm>
#include <utility>

#include "stack/control/conditions.h"
#include "stack/passes.h"
#include "stack/typing/typing.h"

namespace whittle {
namespace {

// How much may run needlessly in place of a branch.
constexpr size_t kMaxSpeculatedForSpeed = 3;
constexpr size_t kMaxSpeculatedForSize = 10;
// How far back the start of a condition is looked for.
constexpr size_t kMaxConditionInstrs = 48;
// An instruction moves once for each `if` around it.
constexpr size_t kMaxSwappedInstrs = 400;

class SelectFormer {
 public:
  SelectFormer(Code& code, const StackContext& context)
      : code_(code),
        module_(context.module),
        typing_(context.module, context.function, code),
        isForSize_(favorsSize(context.goal)),
        mustStay_(code.labelCount) {}

  // Writes over the code that it has read.
  void run() {
    for (size_t i = 0; i < code_.instrs.size(); ++i) {
      const Instr instr = code_.instrs[i];
      push(instr);
      if (!isControl(instr.op)) continue;
      forEachLabel(code_, instr, [&](u32 label) { mustStay_[label] = true; });
      if (opensBlock(instr.op)) {
        typing_.define(instr);
        openers_.push_back({size_ - 1});
      } else if (instr.op == Op::Else) {
        openers_.back().middle = size_ - 1;
        mustStay_[at(openers_.back().position).b] = true;
      } else if (closesBlock(instr.op) && !openers_.empty()) {
        close();
      } else if (instr.op == Op::BrIf && isForSize_) {
        joinBranches();
      }
    }
    code_.instrs.resize(size_);
  }

 private:
  struct Opener {
    size_t position;
    size_t middle = kNone;  // Of its `else`.
  };

  Instr& at(size_t position) { return code_.instrs[position]; }
  void push(const Instr& instr) { at(size_++) = instr; }
  std::span<Instr> range(size_t start, size_t end) {
    return std::span(code_.instrs).subspan(start, end - start);
  }
  void erase(size_t start, size_t count) {
    std::ranges::copy(range(start + count, size_), &at(start));
    size_ -= count;
  }

  // The start of the straight-line code that ends at `end` and does nothing to the stack but push
  // one value.
  std::optional<size_t> expressionBefore(size_t end, size_t maxLength) {
    u32 missing = 1;
    for (size_t start = end; start > 0 && end - start < maxLength;) {
      const Instr& instr = at(--start);
      if (isControl(instr.op)) break;
      const Arity arity = typing_.arityOf(instr);
      if (arity.pushes > missing) break;
      missing += arity.pops - arity.pushes;
      if (missing == 0) return start;
    }
    return std::nullopt;
  }

  // If that code is short and harmless and directly follows `op`, the position of that.
  std::optional<size_t> speculatedAfter(Op op, size_t end) {
    const auto start =
        expressionBefore(end, isForSize_ ? kMaxSpeculatedForSize : kMaxSpeculatedForSpeed);
    if (!start || *start == 0 || at(*start - 1).op != op) return std::nullopt;
    const bool isHarmless = std::ranges::none_of(range(*start, end), [&](const Instr& instr) {
      return isCall(instr.op) || instr.op == Op::F32Div || instr.op == Op::F64Div ||
             instr.op == Op::F32Sqrt || instr.op == Op::F64Sqrt ||
             module_.effectsOf(instr).hasAny(kObservable | Effect::Allocates);
    });
    return isHarmless ? std::optional(*start - 1) : std::nullopt;
  }

  void close() {
    const auto [opener, middle] = openers_.back();
    openers_.pop_back();
    const size_t inner = std::exchange(lastClosed_, opener);
    const BlockType type = code_.blockType(at(opener));
    if (at(opener).op != Op::If || type.isIndex()) return;
    if (middle == kNone) {
      if (isForSize_ && at(size_ - 2).op == Op::End) joinIfs(opener, inner);
    } else if (!replaceIfElse(opener, middle) && isForSize_) {
      swapArms(opener, middle);
    }
  }

  bool replaceIfElse(size_t opener, size_t middle) {
    return !code_.blockType(at(opener)).result().isReference() &&
           speculatedAfter(Op::Else, size_ - 1) && speculatedAfter(Op::If, middle) &&
           (replaceWithLogic(opener, middle) || replaceWithSelect(opener, middle));
  }

  // To lose an eqz, or to put first an arm that never falls through, which then needs no `else`.
  void swapArms(size_t opener, size_t middle) {
    const size_t end = size_ - 1;
    const int saved =
        infoOf(at(end - 1).op).isPolymorphic - infoOf(at(middle - 1).op).isPolymorphic;
    const int cost = negationCost(at(opener - 1));
    if (cost > 0 || cost >= saved || end - opener > kMaxSwappedInstrs) return;
    rotate(opener + 1, middle, end);
    rotate(opener + 1, opener + 2, opener + 1 + end - middle);
    Instr unneeded;
    negateCondition(at(opener - 1), unneeded);
    if (cost < 0) erase(--lastClosed_, 1);
  }

  // With a condition and an arm that are 0 or 1, the other arm's constant decides the operator.
  bool replaceWithLogic(size_t opener, size_t middle) {
    const size_t end = size_ - 1;
    if (!isBoolean(at(opener - 1)) || !isBoolean(at(middle - 1)) || !isBoolean(at(end - 1))) {
      return false;
    }
    const bool isAnd = at(end - 1).sameAs(Instr::of(Op::I32Const, 0));
    if (!isAnd && !at(middle - 1).sameAs(Instr::of(Op::I32Const, 1))) return false;
    at(end).op = isAnd ? Op::I32And : Op::I32Or;
    erase(isAnd ? middle : middle - 1, 2);
    erase(opener, 1);
    return true;
  }

  bool replaceWithSelect(size_t opener, size_t middle) {
    const std::optional<size_t> start = expressionBefore(opener, kMaxConditionInstrs);
    if (!start || !canPrecede(range(opener + 1, size_ - 1), range(*start, opener))) return false;
    at(size_ - 1).op = Op::Select;
    erase(middle, 1);
    const bool isNegated = at(opener - 1).op == Op::I32Eqz;
    if (isNegated) rotate(opener + 1, middle, size_ - 1);
    erase(opener - isNegated, 1 + isNegated);
    rotate(*start, opener - isNegated, size_ - 1);
    return true;
  }

  void rotate(size_t start, size_t middle, size_t end) {
    std::rotate(&at(start), &at(middle), &at(end));
  }

  bool canPrecede(std::span<const Instr> arms, std::span<const Instr> condition) const {
    Effects read;
    for (const Instr& instr : arms) read |= module_.effectsOf(instr) & kReadsState;
    return std::ranges::none_of(condition, [&](const Instr& instr) {
      if (instr.op == Op::LocalGet || !accessesLocal(instr.op)) {
        return conflicts(read, module_.effectsOf(instr));
      }
      return std::ranges::any_of(arms, [&](const Instr& reader) {
        return reader.op == Op::LocalGet && reader.a == instr.a;
      });
    });
  }

  void joinIfs(size_t outer, size_t inner) {
    const Instr innerIf = at(inner);
    if (!innerIf.sameAs(Instr::of(Op::If, 0, innerIf.b)) || mustStay_[innerIf.b]) return;
    if (speculatedAfter(Op::If, inner) != outer) return;
    if (!isBoolean(at(outer - 1)) || !isBoolean(at(inner - 1))) return;
    // The `and` takes the place of one `if`, so the code between the blocks' ends does not move.
    at(inner) = at(outer);
    rotate(outer, outer + 1, inner);
    at(inner - 1) = Instr::of(Op::I32And).at(innerIf.loc);
    lastClosed_ = inner;
    --size_;
  }

  void joinBranches() {
    const Instr second = at(size_ - 1);
    const std::optional<size_t> first = speculatedAfter(Op::BrIf, size_ - 1);
    if (!first || at(*first).a != second.a || !typing_.carriedTo(second.a).empty()) return;
    erase(*first, 1);
    at(size_ - 1) = Instr::of(Op::I32Or).at(second.loc);
    push(second);
  }

  Code& code_;
  const Module& module_;
  FunctionTyping typing_;
  bool isForSize_;
  std::vector<u8> mustStay_;  // By label: a branch names it, or it has an `else`.
  std::vector<Opener> openers_;
  size_t lastClosed_ = 0;
  size_t size_ = 0;
};

}  // namespace

void formSelects(Code& code, const StackContext& context) {
  if (code.labelCount > kBodyLabel + 1) SelectFormer(code, context).run();
}

}  // namespace whittle
