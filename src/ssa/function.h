// The SSA form of one function.
//
// Values. An instruction is the value that it produces. One with several results has type Void, and
// a Result for each (a: its index, operand: the instruction), all present and in order right after
// it. Constants are interned and belong to no block, so equal constants are equal values.
//
// Blocks. A block has parameters, then instructions, of which the last is the terminator. Operand i
// of a parameter is its argument on predecessor edge i. Two blocks may share several edges. The
// entry has no predecessors; its parameters are the function's. The graph is always reducible.
//
//   terminator                   successors
//   Br                           the target
//   BrIf                         0 if the operand is not zero, else 1
//   BrTable                      cases() maps each case to one; the last case is the default
//   BrOnNull ... BrOnCastFail    0 if taken, else 1 (a: source Type bits, b: target Type bits)
//   Return, Unreachable, ReturnCall...   none
//   Throw, ThrowRef, Rethrow     none, or the pad
//   Call, CallIndirect, CallRef  0 on return, 1 the pad (a call is a terminator only inside a try)
//   Dispatch                     one for each of handlers().clauses, then the outer pad if any
//
// A terminator has type Void. The values that it gives on an edge (a call's results, a refined
// reference, an exception's payload and then its exnref) are Results at the head of that successor,
// which has no other predecessor. A legacy handler also has a Caught after them (operand: the
// Dispatch), which is what a Rethrow takes. A pad is a block that holds only a Dispatch and has no
// parameters, because an exception's edge cannot carry copies. Blocks of a function that has
// handlers are duplicated only by inlining the whole function.
//
// Variables. LocalGet and LocalSet (a: the variable) read and write mutable variables, which start
// at zero. A pass may use them and then call promoteVariables. Those that a pad would need as a
// parameter, or that are past its budget, remain, so every pass must tolerate them.
//
// Roots. After its operands a call lists the AssemblyScript objects that must stay alive while it
// runs. They are uses like any other, and are gone once frames have been laid out. A FrameMark
// among them is a constant that stands for one of the input's frames (a: its slots, b: its
// function).

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "support/arena.h"
#include "support/id.h"
#include "wasm/module.h"
#include "wasm/operands.h"

namespace whittle {

using Value = Id<struct ValueTag>;
using Block = Id<struct BlockTag>;
using Values = std::span<const Value>;

// A copy that survives changes to the function.
inline std::vector<Value> listOf(Values values) { return {values.begin(), values.end()}; }

// One end of an edge: the block at the other end, and the edge's index in that block's list.
struct Edge {
  Block block;
  u32 index = 0;
};

struct Handlers {
  struct Clause {
    CatchKind kind;
    u32 tag;
  };
  bool isLegacy = false;
  std::vector<Clause> clauses;
};

class Function {
 public:
  class InstRange;

  // Makes an open entry block with the function's parameters.
  Function(const Module& module, u32 index);
  void reserve(u32 values, u32 blocks);

  const Module& module() const { return *module_; }
  u32 index() const { return index_; }
  Signature signature() const { return module_->signatureOf(index_); }
  // Changes whenever the code does, and is never 0.
  u32 version() const { return versionLessRoots() + rootEditCount_; }
  u32 versionLessRoots() const { return editCount_ + graphVersion_; }

  // --- Reading values. References into the function do not survive the making of a value.

  u32 valueCount() const { return nodes_.size(); }
  const Instr& instr(Value value) const { return nodes_[value].instr; }
  Op op(Value value) const { return nodes_[value].instr.op; }
  Type type(Value value) const { return nodes_[value].type; }
  SourceLoc loc(Value value) const { return nodes_[value].instr.loc; }
  // None for a constant and for a removed value.
  Block blockOf(Value value) const { return nodes_[value].block; }
  Value next(Value value) const { return nodes_[value].next; }
  Value previous(Value value) const { return nodes_[value].previous; }

  // Every value that it uses: its operands, then its roots. Replaced values never show here.
  Values uses(Value value) const {
    if (hasCopies_) resolveUses(value);
    return nodes_[value].uses.span();
  }
  Values operands(Value value) const {
    const Values list = uses(value);
    return list.first(list.size() - nodes_[value].rootCount);
  }
  Value operand(Value value, u32 index) const {
    const Value used = nodes_[value].uses[index];
    return hasCopies_ ? resolve(used) : used;
  }
  Values roots(Value call) const { return uses(call).last(nodes_[call].rootCount); }
  // What stands for a value that may since have been replaced.
  Value resolve(Value value) const { return op(value) == Op::Copy ? resolveCopies(value) : value; }

  bool isConstant(Value value) const { return whittle::isConstant(op(value)); }
  // The bits of an i32 or i64 constant, zero-extended.
  std::optional<u64> asInteger(Value value) const {
    if (op(value) != Op::I32Const && op(value) != Op::I64Const) return std::nullopt;
    return instr(value).wide();
  }
  bool isInteger(Value value, u64 bits) const { return asInteger(value) == bits; }
  // A parameter of a block other than the entry.
  bool isJoin(Value value) const { return op(value) == Op::Param && blockOf(value) != entry(); }
  bool isCallTo(Value value, u32 function) const {
    return op(value) == Op::Call && instr(value).a == function;
  }
  // Module::effectsOf, less the traps that constant operands rule out.
  Effects effects(Value value) const;

  // In the order of blocks(), and without a walk while the code is unchanged. The function may
  // change during a loop over either, as long as neither is asked for again. Not for another
  // thread's body.
  Values calls() const { return sites().calls; }
  Values globalAccesses() const { return sites().globalAccesses; }

  // --- Changing values.

  Value constant(Instr instr);
  Value integer(Type type, u64 bits);  // Truncates for i32.
  Value i32(u32 bits) { return constant(Instr::of(Op::I32Const, bits)); }
  Value zero(Type type) { return constant(zeroOf(type)); }

  // Makes an instruction that is in no block yet; see also Emitter.
  Value create(Instr instr, Type type, Values operands = {});
  // These three also move an instruction that is already placed.
  void append(Block block, Value value);
  void insertBefore(Value position, Value value);
  void insertAfter(Value position, Value value);
  // Takes an instruction out of its block. Nothing that stays may use it.
  void remove(Value value);
  // Removes an instruction or parameter in O(1); its users now see `replacement`.
  void replace(Value value, Value replacement);

  void setInstr(Value value, Instr instr) { edit(value).instr = instr; }
  void setOp(Value value, Op op) { edit(value).instr.op = op; }
  void setCallee(Value call, u32 function) { edit(call).instr.a = function; }
  void setType(Value value, Type type) { edit(value).type = type; }
  // The index counts through uses(), so it can also name a root.
  void setOperand(Value value, u32 index, Value operand) { edit(value).uses[index] = operand; }
  // Each keeps the other list.
  void setOperands(Value value, Values operands);
  void setRoots(Value call, Values roots);
  // Gives an instruction a new operation and operands; its type and source location stay.
  void rewrite(Value value, Instr instr, Values operands);

  // Rewrites every use of a replaced value, which makes reading uses faster. Only between passes.
  void resolveAllUses();
  // Does that and tidies the parameters, after which reading the function never writes to it.
  void propagateCopies();
  // May renumber every value, so only between passes.
  void compactIfSparse();

  u32 addVariable(Type type);
  std::span<const Type> variables() const { return variables_; }
  void clearVariables() { variables_.clear(); }

  // --- Reading blocks.

  u32 blockCount() const { return blocks_.size(); }
  static Block entry() { return Block(0); }
  // The reachable blocks in reverse postorder, as of the last orderBlocks(). It may be walked while
  // the graph changes; a block that was merged away since then has no terminator.
  std::span<const Block> blocks() const { return order_; }
  // The block's index in blocks(), and its rank in program order; kNone for a newer block.
  u32 orderOf(Block block) const { return blocks_[block].order; }
  u32 positionOf(Block block) const { return blocks_[block].position; }
  bool isOrdered() const { return orderedVersion_ == graphVersion_; }
  // Changes whenever an edge does.
  u32 graphVersion() const { return graphVersion_; }

  Values params(Block block) const {
    if (blocks_[block].hasStaleParams) compactParams(block);
    return blocks_[block].params.span();
  }
  Value first(Block block) const { return blocks_[block].first; }
  Value terminator(Block block) const { return blocks_[block].last; }
  bool isTerminator(Value value) const { return !next(value) && op(value) != Op::Param; }
  // First to last, without the parameters. The loop may remove, move or replace the current
  // instruction, and does not visit what it inserts next to it.
  InstRange insts(Block block) const;
  // The first instruction that is not a value given on the incoming edge.
  Value firstInsertionPoint(Block block) const;

  std::span<const Edge> successors(Block block) const { return blocks_[block].successors.span(); }
  std::span<const Edge> predecessors(Block block) const {
    return blocks_[block].predecessors.span();
  }
  Block successor(Block block, u32 index) const { return blocks_[block].successors[index].block; }
  bool isPad(Block block) const { return first(block) && op(first(block)) == Op::Dispatch; }
  // Whether it is believed to run rarely. markColdBlocks spreads this.
  bool isCold(Block block) const { return blocks_[block].isCold; }

  std::span<const u32> cases(Value brTable) const { return caseTables_[instr(brTable).a]; }
  const Handlers& handlers(Value dispatch) const { return handlers_[instr(dispatch).a]; }
  bool hasHandlers() const { return !handlers_.empty(); }

  // --- Changing blocks.

  // The new block follows `after` in program order, which lowering keeps where it can.
  Block addBlock(Block after);
  void setCold(Block block, bool isCold = true) { blocks_[block].isCold = isCold; }
  // `arguments` has one value for each predecessor.
  Value addParam(Block block, Type type, Values arguments = {});

  // Appends a successor. `arguments` has one value for each of the target's parameters.
  void addEdge(Block from, Block to, Values arguments = {});
  // Points a successor elsewhere. The old target's last predecessor takes the freed index.
  void redirectEdge(Block from, u32 successor, Block to, Values arguments = {});
  void swapSuccessors(Block block);
  // Replaces the terminator with a jump along one of its edges.
  void keepOnlyEdge(Block block, u32 successor);
  // Drops the terminator and its edges, for the caller to end the block anew.
  void removeTerminator(Block block);
  // Drops the pad edge of a terminator that is a call, which becomes an ordinary instruction.
  void removePadEdge(Block block);
  // Ends the block with Unreachable in place of everything after `last`.
  void truncateAfter(Value last);
  // Puts a new block with a jump on an edge, which must give no Results and not lead to a pad.
  Block splitEdge(Block from, u32 successor);
  // Moves `first`, what follows it and the successors to a new block. The old one is left open.
  Block splitBlock(Value first);
  // Absorbs the target of the block's jump, which has no other predecessor.
  void mergeSuccessor(Block block);
  // The values that an edge passes to its target's parameters.
  std::vector<Value> arguments(Block from, u32 successor) const;

  // These return the `a` of a BrTable and of a Dispatch.
  u32 addCases(std::vector<u32> cases);
  u32 addHandlers(Handlers handlers);

  // Removes unreachable blocks and renews blocks(), visiting successors in program order.
  void orderBlocks();

 private:
  struct Node {
    Instr instr;
    Type type;
    Block block;
    Value previous, next;
    ArenaList<Value> uses;
    u32 rootCount = 0;
  };
  struct BlockData {
    Value first, last;
    mutable ArenaList<Value> params;
    ArenaList<Edge> successors, predecessors;
    Block nextInProgram;
    u32 order = kNone, position = kNone;
    bool isCold = false;
    mutable bool hasStaleParams = false;
  };

  struct Sites {
    std::vector<Value> calls, globalAccesses;
    u32 version = 0;
  };

  const Sites& sites() const;
  Node& edit(Value value) {
    ++editCount_;
    return nodes_[value];
  }
  void unlink(Value value);
  Value resolveCopies(Value value) const;
  void resolveUses(Value value) const;
  void compactParams(Block block) const;
  void link(Block block, Value previous, Value next, Value value);
  void setUses(Value value, Values operands, Values roots);
  void growConstants();
  void attachEdge(Block from, u32 successor, Block to, Values arguments);
  void detachEdge(Block from, u32 successor);
  void moveTail(Value first, Block to);
  void removeUnreachedBlocks();

  const Module* module_;
  u32 index_;
  // Reading may tidy the lists; see propagateCopies().
  mutable Arena arena_;
  mutable IdMap<Value, Node> nodes_;
  IdMap<Block, BlockData> blocks_;
  std::vector<Block> order_;
  std::vector<Value> constants_;  // Open addressing.
  u32 constantCount_ = 0, removedCount_ = 0;
  std::vector<Type> variables_;
  std::vector<std::vector<u32>> caseTables_;
  std::vector<Handlers> handlers_;
  mutable Sites sites_;
  u32 editCount_ = 0, rootEditCount_ = 0, graphVersion_ = 1, orderedVersion_ = 0;
  bool hasCopies_ = false;
};

class Function::InstRange {
 public:
  InstRange(const Function& fn, Value first) : fn_(&fn), next_(first) { ++*this; }

  InstRange begin() const { return *this; }
  static std::nullptr_t end() { return nullptr; }
  bool operator!=(std::nullptr_t) const { return static_cast<bool>(current_); }
  Value operator*() const { return current_; }
  void operator++() {
    current_ = next_;
    if (current_) next_ = fn_->next(current_);
  }

 private:
  const Function* fn_;
  Value current_, next_;
};

inline Function::InstRange Function::insts(Block block) const { return {*this, first(block)}; }

}  // namespace whittle
