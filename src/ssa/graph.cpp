// The blocks and edges of a function.

#include <algorithm>
#include <utility>

#include "ssa/function.h"

namespace whittle {

// Makes a new list, so that a walk over the old one is not disturbed.
void Function::compactParams(Block block) const {
  const BlockData& data = blocks_[block];
  ArenaList<Value> kept;
  for (const Value param : data.params.span()) {
    if (blockOf(param) == block) kept.push(arena_, param);
  }
  data.params = kept;
  data.hasStaleParams = false;
}

Value Function::firstInsertionPoint(Block block) const {
  Value value = first(block);
  while (op(value) == Op::Result || op(value) == Op::Caught) value = next(value);
  return value;
}

Block Function::addBlock(Block after) {
  const Block block = blocks_.push({.nextInProgram = blocks_[after].nextInProgram});
  blocks_[after].nextInProgram = block;
  ++graphVersion_;
  return block;
}

Value Function::addParam(Block block, Type type, Values arguments) {
  assert(arguments.size() == predecessors(block).size());
  const Value param = create(Instr::of(Op::Param), type, arguments);
  edit(param).block = block;
  blocks_[block].params.push(arena_, param);
  return param;
}

void Function::attachEdge(Block from, u32 successor, Block to, Values arguments) {
  const Values targets = params(to);
  assert(arguments.size() == targets.size());
  for (u32 i = 0; i < targets.size(); ++i) nodes_[targets[i]].uses.push(arena_, arguments[i]);
  blocks_[from].successors[successor] = {to, blocks_[to].predecessors.size()};
  blocks_[to].predecessors.push(arena_, {from, successor});
  ++graphVersion_;
}

void Function::detachEdge(Block from, u32 successor) {
  const auto [to, index] = blocks_[from].successors[successor];
  for (const Value param : params(to)) nodes_[param].uses.swapRemove(index);
  ArenaList<Edge>& incoming = blocks_[to].predecessors;
  incoming.swapRemove(index);
  if (index < incoming.size()) {
    blocks_[incoming[index].block].successors[incoming[index].index].index = index;
  }
  ++graphVersion_;
}

void Function::addEdge(Block from, Block to, Values arguments) {
  blocks_[from].successors.push(arena_, {});
  attachEdge(from, blocks_[from].successors.size() - 1, to, arguments);
}

void Function::redirectEdge(Block from, u32 successor, Block to, Values arguments) {
  detachEdge(from, successor);
  attachEdge(from, successor, to, arguments);
}

void Function::swapSuccessors(Block block) {
  const ArenaList<Edge>& edges = blocks_[block].successors;
  std::swap(edges[0], edges[1]);
  for (u32 i = 0; i < 2; ++i) blocks_[edges[i].block].predecessors[edges[i].index].index = i;
}

void Function::keepOnlyEdge(Block block, u32 successor) {
  ArenaList<Edge>& edges = blocks_[block].successors;
  for (u32 i = 0; i < edges.size(); ++i) {
    if (i != successor) detachEdge(block, i);
  }
  edges[0] = edges[successor];
  edges.truncate(1);
  blocks_[edges[0].block].predecessors[edges[0].index].index = 0;
  rewrite(terminator(block), Instr::of(Op::Br), {});
}

void Function::removeTerminator(Block block) {
  for (u32 i = 0; i < successors(block).size(); ++i) detachEdge(block, i);
  blocks_[block].successors.truncate(0);
  remove(terminator(block));
}

void Function::removePadEdge(Block block) {
  const Value call = terminator(block);
  detachEdge(block, 1);
  blocks_[block].successors.truncate(1);
  const std::span<const Type> results = calleeSignature(*module_, instr(call)).results;
  if (results.size() == 1) {
    setType(call, results[0]);
    replace(first(successor(block, 0)), call);
  } else {
    for (size_t i = 0; i < results.size(); ++i) append(block, first(successor(block, 0)));
  }
  append(block, create(Instr::of(Op::Br).at(loc(call)), Type::Void));
}

void Function::truncateAfter(Value last) {
  const Block block = blockOf(last);
  removeTerminator(block);
  while (terminator(block) != last) remove(terminator(block));
  append(block, create(Instr::of(Op::Unreachable).at(loc(last)), Type::Void));
}

Block Function::splitEdge(Block from, u32 successor) {
  const Block middle = addBlock(from);
  const Edge edge = blocks_[from].successors[successor];
  blocks_[from].successors[successor] = {middle, 0};
  blocks_[middle].predecessors.push(arena_, {from, successor});
  blocks_[middle].successors.push(arena_, edge);
  blocks_[edge.block].predecessors[edge.index] = {middle, 0};
  blocks_[middle].isCold = isCold(from) || isCold(edge.block);
  append(middle, create(Instr::of(Op::Br).at(loc(terminator(from))), Type::Void));
  return middle;
}

// Appends `first` and what follows it to the open block `to`, which also takes the successors.
void Function::moveTail(Value first, Block to) {
  const Block from = blockOf(first);
  const Value before = previous(first);
  for (Value value = first; value; value = next(value)) nodes_[value].block = to;
  nodes_[first].previous = blocks_[to].last;
  (blocks_[to].last ? nodes_[blocks_[to].last].next : blocks_[to].first) = first;
  blocks_[to].last = std::exchange(blocks_[from].last, before);
  (before ? nodes_[before].next : blocks_[from].first) = Value();

  blocks_[to].successors = std::exchange(blocks_[from].successors, {});
  for (const Edge edge : successors(to)) blocks_[edge.block].predecessors[edge.index].block = to;
  ++graphVersion_;
}

Block Function::splitBlock(Value first) {
  const Block tail = addBlock(blockOf(first));
  blocks_[tail].isCold = isCold(blockOf(first));
  moveTail(first, tail);
  return tail;
}

void Function::mergeSuccessor(Block block) {
  const Block target = successor(block, 0);
  assert(predecessors(target).size() == 1 && target != block);
  for (const Value param : params(target)) replace(param, operand(param, 0));
  removeTerminator(block);
  moveTail(first(target), block);
}

std::vector<Value> Function::arguments(Block from, u32 successor) const {
  const Edge edge = successors(from)[successor];
  std::vector<Value> values;
  for (const Value param : params(edge.block)) values.push_back(operand(param, edge.index));
  return values;
}

void Function::orderBlocks() {
  if (isOrdered()) return;
  u32 position = 0;
  for (Block block = entry(); block; block = blocks_[block].nextInProgram) {
    blocks_[block].position = position++;
    blocks_[block].order = kNone;
  }

  // A depth-first search that enters the latest successor first, so that it ends up last. An entry
  // with `index` set marks the end of a block's visit.
  order_.clear();
  order_.reserve(position);
  std::vector<Edge> stack{{entry()}};
  const auto earlier = [&](Edge a, Edge b) { return positionOf(a.block) < positionOf(b.block); };
  while (!stack.empty()) {
    const auto [block, isFinished] = stack.back();
    stack.pop_back();
    if (isFinished != 0) order_.push_back(block);
    if (orderOf(block) != kNone) continue;
    blocks_[block].order = 0;
    stack.push_back({block, 1});
    const size_t start = stack.size();
    for (const Edge edge : successors(block)) {
      if (orderOf(edge.block) == kNone) stack.push_back({edge.block});
    }
    if (stack.size() > start + 1) std::sort(&stack[start], stack.data() + stack.size(), earlier);
  }
  std::reverse(order_.begin(), order_.end());
  for (u32 i = 0; i < order_.size(); ++i) blocks_[order_[i]].order = i;

  if (order_.size() < position) removeUnreachedBlocks();
  orderedVersion_ = graphVersion_;
  sites_.version = 0;
}

void Function::removeUnreachedBlocks() {
  Block kept = entry();
  for (Block block = blocks_[kept].nextInProgram; block; block = blocks_[block].nextInProgram) {
    if (orderOf(block) != kNone) {
      kept = blocks_[kept].nextInProgram = block;
      continue;
    }
    for (u32 i = 0; i < successors(block).size(); ++i) {
      if (orderOf(successor(block, i)) != kNone) detachEdge(block, i);
    }
    BlockData& data = blocks_[block];
    for (const Value param : data.params.span()) nodes_[param].block = Block();
    for (Value value = data.first; value; value = next(value)) nodes_[value].block = Block();
    data = {.nextInProgram = data.nextInProgram};
  }
  blocks_[kept].nextInProgram = Block();
}

}  // namespace whittle
