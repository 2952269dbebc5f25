#include "ssa/context.h"

#include "ssa/sweep.h"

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

const Function* Context::finishedBody(u32 function) const {
  const bool isFinished = sweep_ != nullptr && sweep_->awaitIfEarlier(function, fn_.index());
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
