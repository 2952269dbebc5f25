// For simplify-locals: the sets that the exits of each block end with, and whether one set after
// the block would be shorter.

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "wasm/code.h"

namespace whittle {

struct BlockExit {
  u32 set;  // Positions in the code.
  // After a br_if, a nop to become the `drop` of the value that it leaves when not taken.
  u32 spare = kNone;
  // Whether nothing reads the local or leaves between the set and the exit, or after it.
  bool isSetUnseen = false;
};

class BlockExits {
 public:
  explicit BlockExits(u32 labelCount) : labels_(labelCount) {}

  // The block cannot take a result: it has one, or some exit sets nothing or can carry nothing.
  void exclude(u32 label) { labels_[label].isExcluded = true; }
  bool isExcluded(u32 label) const { return labels_[label].isExcluded; }

  void add(u32 label, u32 local, BlockExit exit);

  // The local that every exit sets, or kNone.
  u32 localOf(u32 label) const { return isExcluded(label) ? kNone : labels_[label].local; }

  // The bytes that `rewrite` removes, or nothing if a set has been rewritten since it was added.
  // `isLocalRead` is false if no write but the one after the block will matter.
  std::optional<int> saving(u32 label, std::span<const Instr> code, bool isLocalRead) const;
  // Makes each exit carry its value.
  void rewrite(u32 label, std::span<Instr> code, bool isLocalRead) const;

 private:
  struct Label {
    u32 local = kNone;
    u32 latest = kNone;
    bool isExcluded = false;
  };
  struct Link {
    BlockExit exit;
    u32 earlier;
  };

  std::vector<Label> labels_;
  std::vector<Link> links_;
};

}  // namespace whittle
