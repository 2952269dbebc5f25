#include "ssa/context.h"

namespace whittle {

const Dominators& Context::dominators() {
  fn_.orderBlocks();
  if (dominatorsVersion_ != fn_.graphVersion()) dominators_ = Dominators(fn_);
  dominatorsVersion_ = fn_.graphVersion();
  return dominators_;
}

const Loops& Context::loops() {
  fn_.orderBlocks();
  if (loopsVersion_ != fn_.graphVersion()) loops_ = Loops(fn_);
  loopsVersion_ = fn_.graphVersion();
  return loops_;
}

// Components of one height run side by side, and one thread takes a component's functions by rank.
const Function* Context::finishedBody(u32 function) const {
  if (sweep_ == nullptr || !program.summaries[function].isLive) return nullptr;
  const u32 theirs = sweep_->componentOf[function];
  const u32 ours = sweep_->componentOf[fn_.index()];
  const bool isFinished = theirs == ours ? sweep_->rankOf[function] < sweep_->rankOf[fn_.index()]
                                         : sweep_->heights[theirs] < sweep_->heights[ours];
  return isFinished ? program.body(function) : nullptr;
}

u32 Program::addFunction(std::string name, std::span<const Type> params,
                         std::span<const Type> results) {
  const u32 index = functionCount();
  const u32 type = module.functionType(params, results);
  FunctionDefinition& definition = module.functions.emplace_back();
  definition.name = std::move(name);
  definition.type = type;
  bodies.push_back(std::make_unique<Function>(module, index));
  summaries.emplace_back();
  directives.emplace_back();
  notes.emplace_back();
  return index;
}

}  // namespace whittle
