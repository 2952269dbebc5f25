// Prints SSA for people:
//
//   b1(v4: i32):
//     v5: i32 = i32.add v4, i32:1
//     br_if v5 -> b1(v5), b2

#include "ssa/ssa.h"
#include "wasm/print/printer.h"

namespace whittle {
namespace {

std::string describeValue(const Function& fn, Value value) {
  if (!fn.isConstant(value)) return "v" + std::to_string(value.index);
  if (fn.op(value) == Op::FrameMark) return "frame:" + std::to_string(fn.instr(value).a);
  std::string text = printInstr(fn.module(), fn.instr(value));
  const size_t suffix = text.find(".const ");
  return suffix == std::string::npos ? text : text.replace(suffix, 7, ":");
}

std::string describeDefinition(const Function& fn, Value value) {
  return describeValue(fn, value) + ": " + printType(fn.type(value));
}

template <typename Items, typename Describe>
std::string joined(const Items& items, Describe describe) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + describe(item);
  return text;
}

std::string describeValues(const Function& fn, Values values) {
  return joined(values, [&](Value value) { return describeValue(fn, value); });
}

std::string describeBlock(Block block, const std::string& values) {
  return "b" + std::to_string(block.index) + (values.empty() ? "" : "(" + values + ")");
}

std::string describeOperation(const Function& fn, Value value) {
  const Instr& instr = fn.instr(value);
  std::string name(infoOf(instr.op).name);
  switch (instr.op) {
    case Op::Result: return name + " " + std::to_string(instr.a) + " of";
    case Op::BrTable:
      return name + " [" + joined(fn.cases(value), [](u32 i) { return std::to_string(i); }) + "]";
    case Op::BrOnCast:
    case Op::BrOnCastFail: return name + " " + printType(Type::fromBits(instr.b));
    case Op::Dispatch:
      return name + " " + joined(fn.handlers(value).clauses, [](Handlers::Clause clause) {
               return clause.tag == kNone ? std::string("all")
                                          : "tag " + std::to_string(clause.tag);
             });
    default:
      return infoOf(instr.op).immediate == Immediate::Label ? name : printInstr(fn.module(), instr);
  }
}

std::string describeInst(const Function& fn, Value value) {
  std::string text = "  ";
  if (fn.type(value) != Type::Void) text += describeDefinition(fn, value) + " = ";
  text += describeOperation(fn, value);
  if (!fn.operands(value).empty()) text += " " + describeValues(fn, fn.operands(value));
  if (!fn.roots(value).empty()) text += " roots(" + describeValues(fn, fn.roots(value)) + ")";
  return text;
}

}  // namespace

std::string dump(const Function& fn) {
  std::string text;
  for (const Block block : fn.blocks()) {
    if (!fn.terminator(block)) continue;
    text += describeBlock(block, joined(fn.params(block), [&](Value param) {
                            return describeDefinition(fn, param);
                          }));
    text += fn.isCold(block) ? ": cold" : ":";
    for (const Value value : fn.insts(block)) text += "\n" + describeInst(fn, value);
    for (u32 i = 0; i < fn.successors(block).size(); ++i) {
      text += i == 0 ? " -> " : ", ";
      text += describeBlock(fn.successor(block, i), describeValues(fn, fn.arguments(block, i)));
    }
    text += "\n";
  }
  return text;
}

}  // namespace whittle
