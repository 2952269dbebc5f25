// For merge-tails: the runs of code that lead up to the same destination.

#pragma once

#include <vector>

#include "stack/control/control_outline.h"

namespace whittle {

// A place where control leaves for a destination.
struct Exit {
  u32 position;  // Of a br, return or unreachable, or of what ends an arm that falls through.
  u32 label;     // The destination. The body's for a trap.
  u32 arm;
  bool isTrap = false;
  // It falls off the end of an inner block, after which only the destination follows.
  bool isIndirect = false;
};

// The code from `start` up to an exit.
struct Tail {
  u64 hash;  // Of the code and the destination.
  u32 exit;
  u32 start;
  u32 bytes;
  u32 inputs;  // How many values it takes from the code before it.
  // The first `end` after which some label that it names is out of scope.
  u32 scopeEnd;
};

struct ArmExtent {
  u32 label;
  u32 parent;  // kNone for the body.
  u32 start;   // The position of its first instruction.
  u32 end = 0;
  bool isInTry = false;
  bool hasInputs = false;
};

struct BlockExtent {
  Op kind = Op::Block;
  u32 opener = kNone;
  u32 end = 0;
  u32 lastArm = 0;
  u32 exitCount = 0;  // Of any kind, with the missing `else` of an `if`.
};

// Holds only tails that could run in an enclosing arm just as well, given their labels: they use no
// local without a default, and throw nothing inside a try.
class TailIndex {
 public:
  TailIndex(const Module& module, const Code& code, const FunctionTyping& typing,
            const ControlOutline& outline);

  // Only those whose hash another has. They are adjacent, and in the order of the code.
  std::span<const Tail> tails() const { return tails_; }
  const Exit& exitOf(const Tail& tail) const { return exits_[tail.exit]; }
  const BlockExtent& blockOf(u32 label) const { return blocks_[label]; }
  const ArmExtent& arm(u32 index) const { return arms_[index]; }

  bool areEqual(const Tail& first, const Tail& second) const;

 private:
  struct Growth {
    Tail tail;
    u32 depth = 0;  // How many blocks it has the end of but not yet the start.
  };

  void findExits(const ControlOutline& outline);
  u32 startArm(const ControlPoint& point, u32 parent);
  void endArm(const ControlPoint& point, u32 arm, const LabelFacts& facts);
  void findTails();
  bool grow(Growth& growth);
  bool canMove(const Instr& instr, const Exit& exit) const;
  Instr comparable(u32 position, const Exit& exit) const;

  const Module& module_;
  const Code& code_;
  const FunctionTyping& typing_;
  std::vector<BlockExtent> blocks_;
  std::vector<ArmExtent> arms_;
  std::vector<Exit> exits_;
  std::vector<Tail> tails_;
};

}  // namespace whittle
