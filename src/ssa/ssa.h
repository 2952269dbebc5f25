// Building, checking and printing SSA, and the transformations that several passes share.

#pragma once

#include <memory>
#include <string>

#include "ssa/context.h"

namespace whittle {

// From the function's stack code, with its locals still variables.
std::unique_ptr<Function> buildSsa(const Module& module, u32 function);

// Turns variables into values and block parameters. It is also how a pass repairs SSA after
// duplicating code, or keeps memory in values.
void promoteVariables(Function& fn, Context& context);

// Throws an internal Error that names the broken invariant, irreducible control flow included.
void verify(Function& fn);
std::string dump(const Function& fn);

// Marks the blocks that lead only to a trap, a throw, a cold function or other cold blocks, the
// pads, and the blocks that only cold blocks reach.
void markColdBlocks(Function& fn, const Program& program);

// About the bytes that an instruction, or an ordered function, will take as stack code.
u32 estimateBytes(const Function& fn, Value value);
u32 estimateBytes(const Function& fn);
Footprint measureFootprint(const Function& fn, std::span<const Block> blocks);
inline Footprint measureFootprint(const Function& fn) { return measureFootprint(fn, fn.blocks()); }

// Whether an instruction is integer arithmetic of a cycle or few, without any effect.
bool isCheapToSpeculate(const Function& fn, Value value);

// Whether inlineCall can handle this direct call.
bool canInline(const Function& fn, Value call, const Function& callee);
// Replaces the call with a copy of the callee, which must be ordered and free of copies. The
// call's roots pass to the copied calls that may collect.
void inlineCall(Function& fn, Value call, const Function& callee);

// Copies blocks within a function or between two.
class Cloner {
 public:
  Cloner(const Function& from, Function& to);

  // Copies the blocks, which are listed with definitions before uses, and puts them after `after`
  // in program order. Edges within the set join the copies, and edges that leave it are copied too;
  // none enters it. A parameter mapped beforehand gets no copy. Returns the last block made. Each
  // call overwrites the mappings of its blocks, so one Cloner can make many copies.
  Block clone(std::span<const Block> blocks, Block after);
  // Copies a block's instructions but for its terminator, and leaves it to `place` to insert them.
  // The block's parameters must have been mapped.
  void cloneInPlace(Block block, FunctionRef<void(Value copy)> place);

  void map(Value original, Value copy) { presets_.push_back({original, copy}); }
  // From the latest clone(). A value defined outside its blocks maps to itself.
  Value operator[](Value original);
  Block operator[](Block original) const;

 private:
  void restart();
  void record(Value original, Value copy);
  Value cloneInst(Value original);
  void cloneEdges(Block original);

  const Function& from_;
  Function& to_;
  IdMap<Value, Value> values_;
  IdMap<Block, Block> blocks_;
  std::vector<Block> cloned_;
  std::vector<Value> mapped_;
  std::vector<std::pair<Value, Value>> presets_;
  std::vector<Value> scratch_;
  u32 firstVariable_ = 0;
};

}  // namespace whittle
