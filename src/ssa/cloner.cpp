#include "ssa/ssa.h"

namespace whittle {

Cloner::Cloner(const Function& from, Function& to) : from_(from), to_(to) {
  if (&from == &to) return;
  firstVariable_ = static_cast<u32>(to.variables().size());
  for (const Type type : from.variables()) to.addVariable(type);
}

Value Cloner::operator[](Value original) {
  if (values_.covers(original) && values_[original]) return values_[original];
  if (&from_ == &to_) return original;
  record(original, to_.constant(from_.instr(original)));
  return values_[original];
}

Block Cloner::operator[](Block original) const {
  return blocks_.covers(original) && blocks_[original] ? blocks_[original] : original;
}

void Cloner::record(Value original, Value copy) {
  values_[original] = copy;
  mapped_.push_back(original);
}

void Cloner::restart() {
  for (const Value value : mapped_) values_[value] = Value();
  for (const Block block : cloned_) blocks_[block] = Block();
  mapped_.clear();
  values_.resize(from_.valueCount());
  for (const auto& [original, copy] : presets_) record(original, copy);
  presets_.clear();
}

void Cloner::cloneInPlace(Block block, FunctionRef<void(Value)> place) {
  restart();
  for (const Value value : from_.insts(block)) {
    if (!from_.isTerminator(value)) place(cloneInst(value));
  }
}

Block Cloner::clone(std::span<const Block> blocks, Block after) {
  restart();
  blocks_.resize(from_.blockCount());
  cloned_.assign(blocks.begin(), blocks.end());

  // The copies keep the program order of the originals.
  std::vector<Block> placed = cloned_;
  std::sort(placed.begin(), placed.end(), [&](Block a, Block b) {
    return std::pair(from_.positionOf(a), a) < std::pair(from_.positionOf(b), b);
  });
  for (const Block block : placed) after = blocks_[block] = to_.addBlock(after);

  for (const Block block : cloned_) {
    const Block copy = blocks_[block];
    to_.setCold(copy, from_.isCold(block));
    for (const Value param : from_.params(block)) {
      if (values_[param]) continue;
      record(param, to_.addParam(copy, from_.type(param)));
      to_.setInstr(values_[param], from_.instr(param));
    }
    for (const Value value : from_.insts(block)) to_.append(copy, cloneInst(value));
  }
  for (const Block block : cloned_) cloneEdges(block);
  return after;
}

Value Cloner::cloneInst(Value original) {
  Instr instr = from_.instr(original);
  if (&from_ != &to_) {
    if (instr.op == Op::LocalGet || instr.op == Op::LocalSet) instr.a += firstVariable_;
    if (instr.op == Op::Dispatch) instr.a = to_.addHandlers(from_.handlers(original));
    if (instr.op == Op::BrTable) {
      const std::span<const u32> cases = from_.cases(original);
      instr.a = to_.addCases({cases.begin(), cases.end()});
    }
  }
  scratch_.clear();
  for (const Value used : from_.uses(original)) scratch_.push_back((*this)[used]);
  const size_t rootCount = from_.roots(original).size();
  const Value copy =
      to_.create(instr, from_.type(original), Values(scratch_).first(scratch_.size() - rootCount));
  if (rootCount > 0) to_.setRoots(copy, Values(scratch_).last(rootCount));
  record(original, copy);
  return copy;
}

void Cloner::cloneEdges(Block original) {
  for (const Edge edge : from_.successors(original)) {
    const Block inside = blocks_[edge.block];
    scratch_.clear();
    for (const Value param : from_.params(edge.block)) {
      const bool wasMappedAway = inside && to_.blockOf(values_[param]) != inside;
      if (!wasMappedAway) scratch_.push_back((*this)[from_.operand(param, edge.index)]);
    }
    to_.addEdge(blocks_[original], inside ? inside : edge.block, scratch_);
  }
}

}  // namespace whittle
