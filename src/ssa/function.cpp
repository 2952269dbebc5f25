// The values of a function. Its blocks and edges are in graph.cpp.

#include "ssa/function.h"

#include <utility>

#include "support/hash.h"

namespace whittle {
namespace {

constexpr u64 kWasmPageBytes = 65536;

u32 hashOfConstant(const Instr& instr) {
  return static_cast<u32>(mixHash(static_cast<u64>(instr.op) << 48, instr.wide()));
}

bool isSafeDivision(const Function& fn, Value value) {
  const auto divisor = fn.asInteger(fn.operand(value, 1));
  if (!divisor || *divisor == 0) return false;
  // The most negative number divided by -1 overflows.
  if (fn.op(value) == Op::I32DivS) return *divisor != 0xffffffff;
  return fn.op(value) != Op::I64DivS || *divisor != ~u64{0};
}

// Memory never shrinks, so its initial pages are always there.
bool isSafeAccess(const Function& fn, Value value) {
  const Instr& instr = fn.instr(value);
  const auto address = fn.asInteger(fn.operand(value, 0));
  if (!address || ((*address | instr.wide()) >> 32) != 0) return false;
  const u64 end = *address + instr.wide() + infoOf(instr.op).accessBytes;
  return (end + kWasmPageBytes - 1) / kWasmPageBytes <=
         fn.module().memories[instr.memory].limits.initial;
}

bool cannotTrap(const Function& fn, Value value, Effects effects) {
  switch (fn.op(value)) {
    case Op::I32DivS:
    case Op::I32DivU:
    case Op::I32RemS:
    case Op::I32RemU:
    case Op::I64DivS:
    case Op::I64DivU:
    case Op::I64RemS:
    case Op::I64RemU: return isSafeDivision(fn, value);
    default:
      // An atomic access also traps when it is not aligned.
      return infoOf(fn.op(value)).immediate == Immediate::Access && !effects.has(Effect::Host) &&
             isSafeAccess(fn, value);
  }
}

}  // namespace

Function::Function(const Module& module, u32 index) : module_(&module), index_(index) {
  blocks_.push({});
  for (const Type type : signature().params) addParam(entry(), type);
}

void Function::reserve(u32 values, u32 blocks) {
  nodes_.reserve(values);
  blocks_.reserve(blocks);
}

Effects Function::effects(Value value) const {
  const Effects listed = infoOf(op(value)).effects;
  if (listed.empty()) return listed;
  const Effects effects = module_->effectsOf(instr(value));
  if (effects.has(Effect::Traps) && cannotTrap(*this, value, effects))
    return effects - Effect::Traps;
  return effects;
}

const Function::Sites& Function::sites() const {
  if (std::exchange(sites_.version, versionLessRoots()) == versionLessRoots()) return sites_;
  sites_.calls.clear();
  sites_.globalAccesses.clear();
  for (const Block block : blocks()) {
    for (const Value value : insts(block)) {
      if (isCall(op(value))) sites_.calls.push_back(value);
      if (op(value) == Op::GlobalGet || op(value) == Op::GlobalSet)
        sites_.globalAccesses.push_back(value);
    }
  }
  return sites_;
}

Value Function::constant(Instr instr) {
  assert(whittle::isConstant(instr.op));
  if (constantCount_ * 2 >= constants_.size()) growConstants();
  const u32 mask = static_cast<u32>(constants_.size()) - 1;
  u32 slot = hashOfConstant(instr) & mask;
  for (; constants_[slot]; slot = (slot + 1) & mask) {
    if (nodes_[constants_[slot]].instr.sameAs(instr)) return constants_[slot];
  }
  ++constantCount_;
  const Type type = instr.op == Op::RefNull ? Type::fromBits(instr.a) : infoOf(instr.op).result;
  return constants_[slot] = create(instr.at(0), type);
}

void Function::growConstants() {
  constexpr size_t kFirstConstantSlots = 16;
  std::vector<Value> grown(std::max(kFirstConstantSlots, constants_.size() * 2));
  const u32 mask = static_cast<u32>(grown.size()) - 1;
  for (const Value value : constants_) {
    if (!value) continue;
    u32 slot = hashOfConstant(instr(value)) & mask;
    while (grown[slot]) slot = (slot + 1) & mask;
    grown[slot] = value;
  }
  constants_ = std::move(grown);
}

Value Function::integer(Type type, u64 bits) {
  return type == Type::I32 ? i32(static_cast<u32>(bits))
                           : constant(Instr::ofWide(Op::I64Const, bits));
}

Value Function::create(Instr instr, Type type, Values operands) {
  Node node{.instr = instr, .type = type};
  node.uses.assign(arena_, operands);
  return nodes_.push(node);
}

void Function::link(Block block, Value previous, Value next, Value value) {
  Node& node = edit(value);
  node.block = block;
  node.previous = previous;
  node.next = next;
  (previous ? nodes_[previous].next : blocks_[block].first) = value;
  (next ? nodes_[next].previous : blocks_[block].last) = value;
}

void Function::append(Block block, Value value) {
  if (blockOf(value)) unlink(value);
  link(block, blocks_[block].last, Value(), value);
}

void Function::insertBefore(Value position, Value value) {
  if (blockOf(value)) unlink(value);
  link(blockOf(position), previous(position), position, value);
}

void Function::insertAfter(Value position, Value value) {
  if (blockOf(value)) unlink(value);
  link(blockOf(position), position, next(position), value);
}

void Function::remove(Value value) {
  ++removedCount_;
  unlink(value);
}

void Function::unlink(Value value) {
  Node& node = edit(value);
  BlockData& block = blocks_[node.block];
  node.block = Block();
  if (node.instr.op == Op::Param) {
    block.hasStaleParams = true;
    return;
  }
  (node.previous ? nodes_[node.previous].next : block.first) = node.next;
  (node.next ? nodes_[node.next].previous : block.last) = node.previous;
}

void Function::replace(Value value, Value replacement) {
  replacement = resolve(replacement);
  assert(value != replacement && !isConstant(value));
  if (blockOf(value)) remove(value);
  edit(value).instr = Instr::of(Op::Copy, replacement.index);
  hasCopies_ = true;
}

// Shortens the chain on the way, which no reader can tell.
Value Function::resolveCopies(Value value) const {
  Value target = value;
  while (op(target) == Op::Copy) target = Value(instr(target).a);
  while (value != target) value = Value(std::exchange(nodes_[value].instr.a, target.index));
  return target;
}

void Function::resolveUses(Value value) const {
  for (Value& used : nodes_[value].uses.span()) used = resolve(used);
}

void Function::propagateCopies() {
  for (u32 i = 0; i < blockCount(); ++i) params(Block(i));
  resolveAllUses();
}

void Function::resolveAllUses() {
  if (!hasCopies_) return;
  for (u32 i = 0; i < valueCount(); ++i) {
    if (blockOf(Value(i))) resolveUses(Value(i));
  }
  hasCopies_ = false;
}

// Makes a new list, so the arguments may point into the old one.
void Function::setUses(Value value, Values operands, Values roots) {
  ArenaList<Value> list;
  list.reserve(arena_, static_cast<u32>(operands.size() + roots.size()));
  for (const Value operand : operands) list.push(arena_, resolve(operand));
  for (const Value root : roots) list.push(arena_, resolve(root));
  nodes_[value].uses = list;
  nodes_[value].rootCount = static_cast<u32>(roots.size());
}

void Function::setOperands(Value value, Values operands) {
  ++editCount_;
  setUses(value, operands, roots(value));
}

void Function::setRoots(Value call, Values roots) {
  const Values current = this->roots(call);
  if (std::equal(roots.begin(), roots.end(), current.begin(), current.end())) return;
  ++rootEditCount_;
  setUses(call, operands(call), roots);
}

void Function::rewrite(Value value, Instr instr, Values operands) {
  edit(value).instr = instr.at(loc(value));
  setUses(value, operands, isCall(instr.op) ? roots(value) : Values());
}

u32 Function::addVariable(Type type) {
  variables_.push_back(type);
  return static_cast<u32>(variables_.size() - 1);
}

u32 Function::addCases(std::vector<u32> cases) {
  caseTables_.push_back(std::move(cases));
  return static_cast<u32>(caseTables_.size() - 1);
}

u32 Function::addHandlers(Handlers handlers) {
  handlers_.push_back(std::move(handlers));
  return static_cast<u32>(handlers_.size() - 1);
}

}  // namespace whittle
