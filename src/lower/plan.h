// A function on its way from SSA to stack code: a list of steps in their final order. Structuring
// writes the list, stackifying rearranges it and adds the reads and writes of locals, and the last
// stages turn each step into instructions.

#pragma once

#include "ssa/function.h"

namespace whittle {

// A block, loop, if or try of the output. Its index is its label.
using ScopeId = Id<struct ScopeTag>;

struct Scope {
  Op op = Op::Block;
  BlockType type;
  // The block that a branch to it reaches, or the pad of a try. None for the function's body.
  Block target;
  // The first step that must be inside it. A block or try opens as early as stackifying needs.
  u32 firstStep = 0;
  bool isBranchedTo = false;
  // It has results, yet control never falls out of it.
  bool needsFence = false;
};

struct Step {
  enum class Kind : u8 {
    Enter,           // The code of `block` starts. Values that arrive on the stack are there now.
    Inst,            // `value`, which may be a terminator that is not a plain branch.
    Leave,           // The operands of the Return `value`, for control to fall out of the body.
    Push,            // `value`, as the result of the block that is jumped to.
    Copy,            // The parameters' copies on successor `edge` of `block`.
    Br,              // To `scope`.
    BrIf,            // To `scope` on the condition `value`, with the copies of `edge`.
    BrIfWithResult,  // The same, in place of the block on `edge`, which only gives a result.
    Table,  // The BrTable `value`. The labels of its successors start at tableLabels[edge].
    If,     // Opens `scope` on the condition `value`.
    Else,
    Open,   // Opens `scope`.
    Catch,  // Starts the arm for clause `edge` of the try `scope`.
    End,    // Closes `scope`.

    // Stackifying adds these.
    Prepare,  // Comes before the operands of `value`, which branches or may throw.
    Get,      // `value`, from its local or as a constant.
    Set,
    Tee,
    Drop,
  };

  bool isChoice() const {
    return kind == Kind::BrIf || kind == Kind::BrIfWithResult || kind == Kind::Table ||
           kind == Kind::If;
  }

  Kind kind;
  bool isNegated = false;  // Of a condition.
  SourceLoc loc = 0;
  Value value;
  Block block;
  u32 edge = 0;
  ScopeId scope;
  // Steps of one sequence share an operand stack, so a value can wait there from one to the next.
  u32 sequence = 0;
};

// For each block, the parameter that arrives on the stack as a block result, if any.
using BlockResults = IdMap<Block, Value>;

// A copy that is on no edge.
struct Write {
  u32 step;  // That it goes before.
  Value target;
  Value source;  // None for the value on top of the stack.
};

struct Plan {
  // The first of the values that are on the stack when a block starts; the other Results follow it.
  Value incoming(const Function& fn, Block block) const {
    if (blockResults[block]) return blockResults[block];
    return fn.op(fn.first(block)) == Op::Result ? fn.first(block) : Value();
  }

  // The value that a block passes on or returns, if it does nothing else.
  Value soleResultOf(const Function& fn, Block block) const {
    const Value first = fn.first(block);
    if (!fn.params(block).empty()) return {};
    if (fn.op(first) == Op::Return && fn.operands(first).size() == 1) return fn.operand(first, 0);
    if (fn.op(first) != Op::Br) return {};
    const Edge edge = fn.successors(block)[0];
    const Value result = blockResults[edge.block];
    return result && fn.params(edge.block).size() == 1 ? fn.operand(result, edge.index) : Value();
  }

  // Visits the parameter and argument of each copy on an edge.
  template <typename Visit>
  void forEachCopy(const Function& fn, Block from, u32 successor, Visit visit) const {
    const Edge edge = fn.successors(from)[successor];
    for (const Value param : fn.params(edge.block)) {
      if (param != blockResults[edge.block]) visit(param, fn.operand(param, edge.index));
    }
  }

  std::vector<Step> steps;
  IdMap<ScopeId, Scope> scopes;
  // The scope that ends where a block starts; for a legacy pad, its try.
  IdMap<Block, ScopeId> scopeBefore;
  std::vector<ScopeId> tableLabels;
  BlockResults blockResults;
  // Sorted by step, once hoistCopies is done.
  std::vector<Write> writes;
};

}  // namespace whittle
