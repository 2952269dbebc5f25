#include "stack/values/block_exits.h"

namespace whittle {

void BlockExits::add(u32 label, u32 local, BlockExit exit) {
  Label& entry = labels_[label];
  if (entry.local != kNone && entry.local != local) return exclude(label);
  entry.local = local;
  if (entry.latest != kNone && links_[entry.latest].exit.set == exit.set) {
    // The value that the last br_if left behind serves this exit too.
    links_[entry.latest].exit.spare = exit.spare;
    return;
  }
  links_.push_back({exit, entry.latest});
  entry.latest = static_cast<u32>(links_.size() - 1);
}

std::optional<int> BlockExits::saving(u32 label, std::span<const Instr> code,
                                      bool isLocalRead) const {
  constexpr int kSetBytes = 2;
  int saved = 0;
  for (u32 link = labels_[label].latest; link != kNone; link = links_[link].earlier) {
    const BlockExit& exit = links_[link].exit;
    if (code[exit.set].op != Op::LocalSet) return std::nullopt;
    if (exit.isSetUnseen || !isLocalRead) saved += kSetBytes;
    if (exit.spare != kNone) --saved;
  }
  return saved;
}

void BlockExits::rewrite(u32 label, std::span<Instr> code, bool isLocalRead) const {
  for (u32 link = labels_[label].latest; link != kNone; link = links_[link].earlier) {
    const BlockExit& exit = links_[link].exit;
    if (exit.isSetUnseen || !isLocalRead) {
      code[exit.set] = Instr();
    } else {
      code[exit.set].op = Op::LocalTee;
    }
    if (exit.spare != kNone) code[exit.spare].op = Op::Drop;
  }
}

}  // namespace whittle
