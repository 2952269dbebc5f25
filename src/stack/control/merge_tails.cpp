// Keeps one copy of code that several paths run just before they reach the same place: a label, the
// end of the function, or a trap. When every exit of a block has the tail, it moves behind the
// block:
//
//   if  A T  else  B T  end   =>  if  A  else  B  end  T
//
// Otherwise the exits that have it branch to a copy at the end of an arm that holds them all, which
// is the innermost such or the destination's last:
//
//   block $b  A T br $b  ...  B T br $b  ...  end
//   =>  block $b  block $new  A br $new  ...  B br $new  ...  br $b  end  T  end
//
// A tail may take numbers from the code before it: the deepest becomes a block result, and the
// others pass through new locals. Every label that it names must be in scope at its new place;
// tails.h has the other conditions. The merges that save the most go first, and no instruction is
// in two. The branches that this leaves needless go in a run of simplify-control. O(n log n).

#include <algorithm>

#include "stack/control/tails.h"
#include "stack/insertions.h"
#include "stack/passes.h"
#include "wasm/limits.h"

namespace whittle {
namespace {

constexpr int kBlockBytes = 3;
constexpr int kBranchBytes = 2;
constexpr int kLocalAccessBytes = 2;
// How far out from the last exit an arm that holds the first one is looked for.
constexpr int kMaxHostDistance = 16;
// The copy that a merge keeps can share a shorter tail with others, which takes another round.
constexpr int kMaxTailRounds = 3;
// A round that saves less than a byte in this many instructions is the last.
constexpr size_t kInstrsPerByteSaved = 80;

class TailMerger {
 public:
  TailMerger(Code& code, const FunctionTyping& typing, const TailIndex& index)
      : code_(code),
        typing_(typing),
        index_(index),
        isClaimed_(code.instrs.size()),
        roles_(code.labelCount) {}

  // Returns about how many bytes it saved.
  size_t run() {
    for (const KeyedIndex& candidate : findCandidates()) tryMerge(tailsFrom(candidate.index));
    insertions_.applyTo(code_);
    return saved_;
  }

 private:
  // A host gains an exit, which a block whose tail has moved behind it must not.
  enum class Role : u8 { None, Host, Retyped };
  struct Placement {
    u32 host = kNone;  // An arm, or kNone for behind the destination's block.
    int saving = 0;
  };
  // What is put before one instruction goes in this order, with the openers between the first two.
  enum Rank : u32 { kBehindBlock = 0, kBranch = kNone - 2, kFallthrough, kSharedCopy };

  const Exit& exitOf(const Tail& tail) const { return index_.exitOf(tail); }
  Op opAt(u32 position) const { return code_.instrs[position].op; }
  u32 destination() const { return exitOf(chosen_.front()).label; }

  // The tails that have the hash of the one at `first`.
  std::span<const Tail> tailsFrom(u32 first) const {
    const std::span<const Tail> rest = index_.tails().subspan(first);
    size_t count = 1;
    while (count < rest.size() && rest[count].hash == rest[0].hash) ++count;
    return rest.first(count);
  }

  // The first tail of each group that would save something, the best group first.
  std::vector<KeyedIndex> findCandidates() {
    std::vector<KeyedIndex> candidates;
    for (u32 first = 0; first < index_.tails().size();) {
      const std::span<const Tail> tails = tailsFrom(first);
      chosen_.assign(tails.begin(), tails.end());
      if (const int saving = place().saving; saving > 0) {
        candidates.push_back({~static_cast<u64>(saving), first});
      }
      first += static_cast<u32>(tails.size());
    }
    sortByKey(candidates);
    return candidates;
  }

  Placement place() const {
    if (chosen_.size() < 2) return {};
    if (coversAllExits()) return {kNone, savedBySharing(chosen_.size())};
    Placement best = placeIn(index_.blockOf(destination()).lastArm);
    u32 host = exitOf(chosen_.back()).arm;
    for (int distance = 0; distance < kMaxHostDistance && host != kNone; ++distance) {
      const Placement nearer = placeIn(host);
      if (nearer.saving > best.saving) best = nearer;
      if (index_.arm(host).start <= chosen_.front().start) break;
      host = index_.arm(host).parent;
    }
    return best;
  }

  bool coversAllExits() const {
    const u32 label = destination();
    const BlockExtent& block = index_.blockOf(label);
    return label != kBodyLabel && (block.kind == Op::Block || block.kind == Op::If) &&
           roles_[label] == Role::None && typing_.paramsOf(label).empty() &&
           chosen_.size() == block.exitCount && chosen_.front().scopeEnd > block.end &&
           std::ranges::none_of(chosen_, [&](const Tail& tail) { return exitOf(tail).isIndirect; });
  }

  int savedBySharing(size_t copies) const {
    const Tail& tail = chosen_.front();
    const int spilled = std::max(static_cast<int>(tail.inputs) - 1, 0);
    const auto count = static_cast<int>(copies);
    return static_cast<int>(tail.bytes) * (count - 1) - spilled * kLocalAccessBytes * (count + 1);
  }

  // The chosen tails that lie in an arm. The last one must.
  std::span<const Tail> chosenIn(const ArmExtent& arm) const {
    return {std::ranges::lower_bound(chosen_, arm.start, {}, &Tail::start), chosen_.end()};
  }

  Placement placeIn(u32 host) const {
    const ArmExtent& arm = index_.arm(host);
    const std::span<const Tail> tails = chosenIn(arm);
    const bool isLoop = index_.blockOf(arm.label).kind == Op::Loop;
    if (tails.size() < 2 || arm.hasInputs || roles_[arm.label] == Role::Retyped) return {};
    if (tails.front().scopeEnd < arm.end) return {};
    const Exit& last = exitOf(tails.back());
    const bool endsHost = last.position + !endsArm(opAt(last.position)) == arm.end;
    const bool needsWayAround = !endsHost && !endsPolymorphic(arm);
    if (needsWayAround && isLoop) return {};
    if (index_.blockOf(last.label).end < arm.end) return {};

    int saving = savedBySharing(tails.size()) - kBlockBytes;
    for (const Tail& tail : tails) saving += bytesOfExit(exitOf(tail)) - kBranchBytes;
    if (endsHost) return {host, saving + kBranchBytes - bytesOfExit(last)};
    if (needsWayAround) saving -= bytesOfBranch(arm.label);
    const bool fallsToDestination = arm.label == last.label && !isLoop && !last.isTrap;
    return {host, saving - (fallsToDestination ? 0 : bytesOfBranch(last.label))};
  }

  bool endsPolymorphic(const ArmExtent& arm) const {
    return infoOf(opAt(arm.end - 1)).isPolymorphic;
  }

  static int bytesOfBranch(u32 label) { return label == kBodyLabel ? 1 : kBranchBytes; }
  int bytesOfExit(const Exit& exit) const {
    return endsArm(opAt(exit.position)) ? 0 : bytesOfBranch(exit.label);
  }

  // The tail and its exit.
  std::span<u8> claimsOf(const Tail& tail) {
    return std::span(isClaimed_).subspan(tail.start, exitOf(tail).position + 1 - tail.start);
  }

  void tryMerge(std::span<const Tail> tails) {
    chosen_.clear();
    for (const Tail& tail : tails) {
      const bool overlaps = !chosen_.empty() && exitOf(chosen_.back()).position >= tail.start;
      if (overlaps || std::ranges::contains(claimsOf(tail), 1)) continue;
      if (chosen_.empty() || index_.areEqual(chosen_.front(), tail)) chosen_.push_back(tail);
    }
    const Placement placement = place();
    if (placement.saving <= 0 || !findInputs(chosen_.front())) return;
    saved_ += placement.saving;
    if (placement.host == kNone) {
      moveBehindBlock();
    } else {
      shareAtEndOf(index_.arm(placement.host));
    }
  }

  static Instr branchFor(const Exit& exit) {
    return exit.isTrap ? Instr::of(Op::Unreachable) : Instr::of(Op::Br, exit.label);
  }

  // Returns false if they are not all numbers: the type that the consumer of a reference declares
  // may be too wide for the code after that.
  bool findInputs(const Tail& tail) {
    StackSignature signature;
    for (u32 position = tail.start; position < exitOf(tail).position; ++position) {
      const Instr& instr = code_.instrs[position];
      signature.append(typing_.signatureOf(instr));
      if (opensBlock(instr.op)) position = index_.blockOf(instr.b).end;
    }
    signature.append(typing_.signatureOf(branchFor(exitOf(tail))));
    inputs_ = std::move(signature.params);
    return code_.locals.size() + inputs_.size() <= kMaxLocals &&
           std::ranges::none_of(
               inputs_, [](Type type) { return type == Type::Bottom || type.isReference(); });
  }

  BlockType resultType() const {
    return inputs_.empty() ? BlockType() : BlockType(inputs_.front());
  }

  // Puts one copy before `position`, and leaves in each old place only the sets of its inputs.
  void moveTails(std::span<const Tail> tails, u32 position, Rank rank) {
    const auto firstLocal = static_cast<u32>(code_.locals.size());
    for (size_t i = 1; i < inputs_.size(); ++i) {
      insertions_.add(position, Instr::of(Op::LocalGet, static_cast<u32>(code_.locals.size())),
                      rank);
      code_.locals.push_back(inputs_[i]);
    }
    for (u32 from = tails.back().start; from < exitOf(tails.back()).position; ++from) {
      insertions_.add(position, code_.instrs[from], rank);
    }
    for (const Tail& tail : tails) {
      std::ranges::fill(claimsOf(tail), 1);
      const u32 exit = exitOf(tail).position;
      std::fill(&code_.instrs[tail.start], &code_.instrs[exit], Instr());
      for (auto local = static_cast<u32>(code_.locals.size()); local-- > firstLocal;) {
        insertions_.add(exit, Instr::of(Op::LocalSet, local), kBranch);
      }
    }
  }

  void moveBehindBlock() {
    const BlockExtent& block = index_.blockOf(destination());
    code_.instrs[block.opener].a = resultType().bits();
    roles_[destination()] = Role::Retyped;
    moveTails(chosen_, block.end + 1, kBehindBlock);
  }

  void shareAtEndOf(const ArmExtent& arm) {
    const std::span<const Tail> tails = chosenIn(arm);
    const Exit& exit = exitOf(tails.back());
    const u32 shared = code_.newLabel();
    roles_[arm.label] = Role::Host;
    // The block that closes last must open first.
    insertions_.add(arm.start, Instr::of(Op::Block, resultType().bits(), shared), kBranch - shared);
    insertions_.add(arm.end, Instr::of(Op::Br, arm.label), kFallthrough);
    insertions_.add(arm.end, Instr::of(Op::End), kSharedCopy);
    moveTails(tails, arm.end, kSharedCopy);
    insertions_.add(arm.end, branchFor(exit).at(code_.instrs[exit.position].loc), kSharedCopy);
    for (const Tail& tail : tails) {
      insertions_.add(exitOf(tail).position, Instr::of(Op::Br, shared), kBranch);
    }
  }

  Code& code_;
  const FunctionTyping& typing_;
  const TailIndex& index_;
  std::vector<u8> isClaimed_;
  std::vector<Role> roles_;
  Insertions insertions_;
  size_t saved_ = 0;
  // Of the merge at hand.
  std::vector<Tail> chosen_;
  std::vector<Type> inputs_;
};

}  // namespace

void mergeTails(Code& code, const StackContext& context) {
  for (int round = 0; round < kMaxTailRounds && code.labelCount > kBodyLabel + 1; ++round) {
    FunctionTyping typing(context.module, context.function, code);
    ControlOutline outline = pruneUnreachable(code, typing);
    threadBranches(code, typing, outline);
    const TailIndex index(context.module, code, typing, outline);
    const size_t saved = TailMerger(code, typing, index).run();
    if (saved == 0) return removeNops(code);
    simplifyControl(code, context);
    if (saved * kInstrsPerByteSaved < code.instrs.size()) return;
  }
}

}  // namespace whittle
