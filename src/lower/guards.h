#pragma once

#include "lower/plan.h"

namespace whittle {

// Makes each exception reach its pad, whatever `try` the code that throws it lies in.
class Guards {
 public:
  Guards(const Function& fn, const Plan& plan, Code& code) : fn_(fn), plan_(plan), code_(code) {}

  // Before the operands of an instruction that may throw, and after the instruction.
  void beforeThrower(Value inst);
  void afterInst(Value inst);

  // Before a legacy `try`, at its first catch arm, and after its `end`.
  void beforeTry(const Scope& scope, Value dispatch);
  void beforeCatches() { catcher_ = open_.back().catcherInside; }
  void afterTry() { close(); }

 private:
  struct Guard {
    Value inst;
    Block catcherOutside, catcherInside;
    u32 delegateLabel = kNone;
    bool hasTryTable = false;
  };
  // What a try_table needs in order to stand for a pad and the pads of that form around it.
  struct Chain {
    bool isKnown = false;
    std::vector<CatchClause> clauses;
    Block legacyPad;  // Where the other exceptions go.
  };

  void open(Value inst, Block pad, BlockType type);
  bool close();
  const Chain& chainOf(Block pad);
  Chain extendChain(Block pad) const;

  const Function& fn_;
  const Plan& plan_;
  Code& code_;
  Block catcher_;  // The pad that an exception thrown here would reach.
  std::vector<Guard> open_;
  IdMap<Block, Chain> chains_;
};

}  // namespace whittle
