// Guesses that heuristics share: how large code will be, and which of it runs rarely.

#include "ssa/ssa.h"
#include "wasm/binary.h"

namespace whittle {
namespace {

constexpr u32 kLocalAccessBytes = 2;

// A value made just before its use mostly stays on the stack.
u32 bytesToFetch(const Function& fn, Value used, Value user) {
  if (fn.isConstant(used)) return encodedSize(fn.instr(used));
  if (fn.previous(user) == used) return 0;
  const bool isNear = fn.blockOf(used) == fn.blockOf(user) && fn.op(used) != Op::Param;
  return isNear ? kLocalAccessBytes / 2 : kLocalAccessBytes + (fn.op(used) == Op::Param ? 0 : 1);
}

u32 bytesOfOperation(const Function& fn, Value value) {
  switch (fn.op(value)) {
    case Op::Br: return 1;
    case Op::BrIf: return 3;
    case Op::BrTable:
      return static_cast<u32>(2 + fn.cases(value).size() +
                              3 * fn.successors(fn.blockOf(value)).size());
    case Op::Caught: return 0;
    case Op::Result:
    case Op::Rethrow: return kLocalAccessBytes;
    case Op::BrOnNull:
    case Op::BrOnNonNull:
    case Op::BrOnCast:
    case Op::BrOnCastFail:
    case Op::Dispatch: return 8;
    default: return encodedSize(fn.instr(value));
  }
}

bool isDoomed(const Function& fn, const Program& program, Block block) {
  const Op last = fn.op(fn.terminator(block));
  if (last == Op::Unreachable || last == Op::Throw || last == Op::ThrowRef || last == Op::Rethrow ||
      last == Op::Dispatch) {
    return true;
  }
  for (const Value value : fn.insts(block)) {
    if (isDirectCall(fn.op(value)) && program.directives[fn.instr(value).a].isCold) return true;
  }
  return false;
}

}  // namespace

u32 estimateBytes(const Function& fn, Value value) {
  if (fn.op(value) == Op::Param) {
    // Coalescing removes most copies, but a constant has to be written.
    u32 bytes = fn.operands(value).empty() ? 0 : kLocalAccessBytes;
    for (const Value argument : fn.operands(value)) {
      bytes += fn.isConstant(argument) ? kLocalAccessBytes + 2 : 1;
    }
    return bytes;
  }
  u32 bytes = bytesOfOperation(fn, value);
  for (const Value used : fn.operands(value)) bytes += bytesToFetch(fn, used, value);
  return bytes;
}

u32 estimateBytes(const Function& fn) { return measureFootprint(fn).bytes; }

Footprint measureFootprint(const Function& fn, std::span<const Block> blocks) {
  Footprint footprint;
  for (const Block block : blocks) {
    u32 bytes = 0, calls = 0;
    for (const Value param : fn.params(block)) bytes += estimateBytes(fn, param);
    for (const Value value : fn.insts(block)) {
      bytes += estimateBytes(fn, value);
      calls += isCall(fn.op(value));
    }
    footprint.bytes += bytes;
    if (const Value last = fn.terminator(block); fn.op(last) == Op::Return)
      footprint.exitCount += fn.first(block) == last ? fn.predecessors(block).size() : 1;
    if (fn.isCold(block)) continue;
    footprint.hotBytes += bytes;
    footprint.hotCalls += calls;
    for (const Edge edge : fn.successors(block))
      footprint.hasHotLoop |= isBackEdge(fn, block, edge.block);
  }
  return footprint;
}

// The table lists every division as trapping, which rules out even one by a constant.
bool isCheapToSpeculate(const Function& fn, Value value) {
  return (fn.type(value) == Type::I32 || fn.type(value) == Type::I64) &&
         infoOf(fn.op(value)).effects.empty();
}

void markColdBlocks(Function& fn, const Program& program) {
  fn.orderBlocks();
  const std::span<const Block> blocks = fn.blocks();
  std::vector<u8> doomed(blocks.size());
  for (size_t i = blocks.size(); i-- > 0;) {
    const std::span<const Edge> edges = fn.successors(blocks[i]);
    const bool leadsOnlyToDoom =
        !edges.empty() && std::all_of(edges.begin(), edges.end(), [&](Edge edge) {
          return doomed[fn.orderOf(edge.block)] != 0;
        });
    doomed[i] = leadsOnlyToDoom || isDoomed(fn, program, blocks[i]) ? 1 : 0;
  }
  // If every path ends badly, none is rarer than another.
  if (doomed[0] != 0) return;
  for (const Block block : blocks.subspan(1)) {
    const std::span<const Edge> edges = fn.predecessors(block);
    const bool followsOnlyCold = std::all_of(edges.begin(), edges.end(), [&](Edge edge) {
      return fn.isCold(edge.block) || isBackEdge(fn, edge.block, block);
    });
    if (followsOnlyCold || doomed[fn.orderOf(block)] != 0) fn.setCold(block);
  }
}

}  // namespace whittle
