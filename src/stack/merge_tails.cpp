// Keeps one copy of code that several paths run just before they reach the same place: a label, the
// end of the function, or a trap. When every exit of a block has the tail, it moves behind the
// block:
//
//   if  A T  else  B T  end   =>  if  A  else  B  end  T
//
// Otherwise the exits that have it branch to a copy at the end of the block's last arm:
//
//   block $b  A T br $b  ...  B T br $b  ...  end
//   =>  block $b  block $new  A br $new  ...  B br $new  ...  br $b  end  T  end
//
// A tail may take one number from the code before it, which becomes a block result. tails.h says
// which tails can move. Those that save the most go first, and no instruction is in two merges. The
// branches that this leaves needless go in a run of simplify-control. O(n log n).

#include <algorithm>

#include "stack/keyed_index.h"
#include "stack/passes.h"
#include "stack/tails.h"

namespace whittle {
namespace {

constexpr int kBlockBytes = 3;
constexpr int kBranchBytes = 2;

class TailMerger {
 public:
  TailMerger(Code& code, const FunctionTyping& typing, const TailIndex& index)
      : code_(code),
        typing_(typing),
        index_(index),
        isClaimed_(code.instrs.size()),
        isRetyped_(code.labelCount) {}

  void run() {
    for (const KeyedIndex& candidate : findCandidates()) tryMerge(tailsFrom(candidate.index));
    if (!insertions_.empty()) applyInsertions();
  }

 private:
  // What is put before one instruction goes in this order.
  enum class Slot : u8 { BehindBlock, Opener, Branch, Fallthrough, SharedCopy };
  struct Insertion {
    u32 position;
    Slot slot;
    Instr instr;
  };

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
      if (const int saving = narrowAndPrice(); saving > 0) {
        candidates.push_back({~static_cast<u64>(saving), first});
      }
      first += static_cast<u32>(tails.size());
    }
    sortByKey(candidates);
    return candidates;
  }

  const Exit& exitOf(const Tail& tail) const { return index_.exitOf(tail); }
  Op opAt(u32 position) const { return code_.instrs[position].op; }

  bool coversAllExits() const {
    const u32 label = exitOf(chosen_.front()).label;
    const BlockExtent& block = index_.extentOf(label);
    return label != kBodyLabel && opAt(block.opener) != Op::Loop &&
           chosen_.size() == block.exitCount &&
           std::ranges::none_of(chosen_, [&](const Tail& tail) { return exitOf(tail).isIndirect; });
  }

  // Drops the chosen tails that the merge cannot serve, and returns the bytes that it would save.
  int narrowAndPrice() {
    if (chosen_.size() < 2) return 0;
    const auto bytes = static_cast<int>(chosen_.front().bytes);
    if (coversAllExits()) return bytes * static_cast<int>(chosen_.size() - 1);

    const u32 label = exitOf(chosen_.front()).label;
    const BlockExtent& block = index_.extentOf(label);
    const bool fallsThrough = !infoOf(opAt(block.end - 1)).isPolymorphic;
    if (isRetyped_[label] ||
        (fallsThrough && label != kBodyLabel && opAt(block.opener) == Op::Loop)) {
      return 0;
    }
    std::erase_if(chosen_, [&](const Tail& tail) { return tail.start < block.lastArm; });
    int saving = -bytes - kBlockBytes;
    bool hasLastExit = false;
    for (const Tail& tail : chosen_) {
      const u32 position = exitOf(tail).position;
      const bool isLast = position + !endsArm(opAt(position)) == block.end;
      hasLastExit |= isLast;
      saving += bytes + bytesOfExit(position) - (isLast ? 0 : kBranchBytes);
    }
    if (fallsThrough && !hasLastExit) saving -= label == kBodyLabel ? 1 : kBranchBytes;
    if (!chosen_.empty() && exitOf(chosen_.front()).isTrap) --saving;
    if (label != kBodyLabel && opAt(block.opener) == Op::Loop) saving -= kBranchBytes;
    return saving;
  }

  int bytesOfExit(u32 position) const {
    if (endsArm(opAt(position))) return 0;
    return opAt(position) == Op::Br ? kBranchBytes : 1;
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
    if (narrowAndPrice() <= 0) return;
    const std::optional<BlockType> input = inputOf(chosen_.front());
    if (!input) return;
    for (const Tail& tail : chosen_) std::ranges::fill(claimsOf(tail), 1);
    if (coversAllExits()) {
      moveBehindBlock(*input);
    } else {
      shareAtEndOfArm(*input);
    }
    for (const Tail& tail : chosen_) removals_.emplace_back(tail.start, exitOf(tail).position);
  }

  static Instr branchFor(const Exit& exit) {
    return exit.isTrap ? Instr::of(Op::Unreachable) : Instr::of(Op::Br, exit.label);
  }

  // What the tail takes from the code before it, as a block's type. A reference will not do: the
  // type that its consumer declares may be too wide for the code after that.
  std::optional<BlockType> inputOf(const Tail& tail) const {
    StackSignature signature;
    for (u32 position = tail.start; position < exitOf(tail).position; ++position) {
      const Instr& instr = code_.instrs[position];
      signature.append(typing_.signatureOf(instr));
      if (opensBlock(instr.op)) position = index_.extentOf(instr.b).end;
    }
    signature.append(typing_.signatureOf(branchFor(exitOf(tail))));
    if (signature.params.empty()) return BlockType();
    const Type type = signature.params.front();
    if (type == Type::Bottom || type.isReference()) return std::nullopt;
    return BlockType(type);
  }

  void insertTail(u32 before, Slot slot) {
    const Tail& tail = chosen_.back();
    for (u32 position = tail.start; position < exitOf(tail).position; ++position) {
      insertions_.push_back({before, slot, code_.instrs[position]});
    }
  }

  void moveBehindBlock(BlockType input) {
    const u32 label = exitOf(chosen_.front()).label;
    const BlockExtent& block = index_.extentOf(label);
    code_.instrs[block.opener].a = input.bits();
    isRetyped_[label] = true;
    insertTail(block.end + 1, Slot::BehindBlock);
  }

  void shareAtEndOfArm(BlockType input) {
    const Exit& exit = exitOf(chosen_.back());
    const BlockExtent& block = index_.extentOf(exit.label);
    const u32 shared = code_.newLabel();
    openers_.push_back({block.lastArm, Slot::Opener, Instr::of(Op::Block, input.bits(), shared)});
    for (const Tail& tail : chosen_) {
      const u32 position = exitOf(tail).position;
      const Instr branch = Instr::of(Op::Br, shared).at(code_.instrs[position].loc);
      insertions_.push_back({position, Slot::Branch, branch});
    }
    insertions_.push_back({block.end, Slot::Fallthrough, Instr::of(Op::Br, exit.label)});
    insertions_.push_back({block.end, Slot::SharedCopy, Instr::of(Op::End)});
    insertTail(block.end, Slot::SharedCopy);
    const SourceLoc loc = code_.instrs[exit.position].loc;
    insertions_.push_back({block.end, Slot::SharedCopy, branchFor(exit).at(loc)});
  }

  void applyInsertions() {
    for (const auto [start, end] : removals_) {
      std::fill(code_.instrs.begin() + start, code_.instrs.begin() + end, Instr());
    }
    // The block that was closed first is opened last.
    insertions_.insert(insertions_.end(), openers_.rbegin(), openers_.rend());
    std::vector<KeyedIndex> order(insertions_.size());
    for (u32 i = 0; i < order.size(); ++i) {
      order[i] = {u64{insertions_[i].position} << 8 | static_cast<u8>(insertions_[i].slot), i};
    }
    sortByKey(order);
    std::vector<Instr> out;
    out.reserve(code_.instrs.size() + insertions_.size());
    auto next = order.begin();
    for (u32 position = 0; position < code_.instrs.size(); ++position) {
      for (; next != order.end() && insertions_[next->index].position == position; ++next) {
        out.push_back(insertions_[next->index].instr);
      }
      out.push_back(code_.instrs[position]);
    }
    code_.instrs.swap(out);
  }

  Code& code_;
  const FunctionTyping& typing_;
  const TailIndex& index_;
  std::vector<u8> isClaimed_;
  std::vector<u8> isRetyped_;
  std::vector<Tail> chosen_;
  std::vector<Insertion> insertions_;
  std::vector<Insertion> openers_;
  std::vector<std::pair<u32, u32>> removals_;
};

}  // namespace

void mergeTails(Code& code, const StackContext& context) {
  if (code.labelCount == kBodyLabel + 1) return;
  FunctionTyping typing(context.module, context.function, code);
  ControlOutline outline = pruneUnreachable(code, typing);
  threadBranches(code, typing, outline);
  const TailIndex index(context.module, code, typing, outline);
  const size_t size = code.instrs.size();
  TailMerger(code, typing, index).run();
  if (code.instrs.size() != size) simplifyControl(code, context);
  removeNops(code);
}

}  // namespace whittle
