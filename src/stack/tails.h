// For merge-tails: the runs of code that lead up to the same destination.

#pragma once

#include <vector>

#include "stack/control_outline.h"

namespace whittle {

// A place where control leaves for a destination.
struct Exit {
  u32 position;  // Of a br, return or unreachable, or of what ends an arm that falls through.
  u32 label;     // The destination. The body's for a trap.
  bool isTrap = false;
  // It falls off the end of an inner block, after which only the destination follows.
  bool isIndirect = false;
  bool isInTry = false;
};

// The code from `start` up to an exit, which pops at most one value that it did not push.
struct Tail {
  u64 hash;  // Of the code and the destination.
  u32 exit;
  u32 start;
  u32 bytes;
};

struct BlockExtent {
  u32 opener = kNone;  // kNone for the body.
  u32 lastArm = 0;     // The position of the first instruction in it.
  u32 end = 0;
  u32 exitCount = 0;  // Of any kind, with the missing `else` of an `if`.
};

// Holds only tails that could run at the end of their destination's block just as well: they name
// no label that is out of scope there, use no local without a default, and throw nothing inside a
// try.
class TailIndex {
 public:
  TailIndex(const Module& module, const Code& code, const FunctionTyping& typing,
            const ControlOutline& outline);

  // Only those whose hash another has. They are adjacent, and in the order of the code.
  std::span<const Tail> tails() const { return tails_; }
  const Exit& exitOf(const Tail& tail) const { return exits_[tail.exit]; }
  const BlockExtent& extentOf(u32 label) const { return extents_[label]; }

  bool areEqual(const Tail& first, const Tail& second) const;

 private:
  void findExits(const ControlOutline& outline);
  void addArmExits(const ControlPoint& point, const ControlOutline& outline, bool isInTry);
  void addTails(u32 exitIndex);
  bool canMove(const Instr& instr, const Exit& exit) const;
  Instr comparable(u32 position, const Exit& exit) const;

  const Module& module_;
  const Code& code_;
  const FunctionTyping& typing_;
  std::vector<BlockExtent> extents_;
  std::vector<Exit> exits_;
  std::vector<Tail> tails_;
};

}  // namespace whittle
