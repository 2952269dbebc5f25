#include "wasm/print/code_printer.h"

#include <algorithm>

#include "support/concat.h"
#include "wasm/encoding.h"
#include "wasm/print/printer.h"
#include "wasm/read/byte_reader.h"

namespace whittle {
namespace {

// Past this, deep nesting would make the text quadratic in size.
constexpr u32 kMaxIndentLevel = 48;

bool definesLabel(Op op) { return infoOf(op).immediate == Immediate::Block || op == Op::TryTable; }

std::string printHeapType(HeapType heap) {
  if (heap == HeapType::Bottom) return "bot";
  return isTypeIndex(heap) ? concat({typeIndexOf(heap)}) : std::string(infoOf(heap).name);
}

}  // namespace

std::string printType(Type type) {
  static constexpr const char* kKindNames[] = {"void",  "i32",        "i64", "f32", "f64", "v128",
                                               "(ref ", "(ref null ", "i8",  "i16", "bot"};
  const char* kind = kKindNames[type.kind()];
  if (!type.isReference()) return kind;
  if (type.isNullable() && !isTypeIndex(type.heap()) && type.heap() != HeapType::Bottom) {
    return std::string(infoOf(type.heap()).nullableName);
  }
  return concat({kind, printHeapType(type.heap()), ")"});
}

void CodePrinter::printTypes(const char* keyword, std::span<const Type> types) {
  if (types.empty()) return;
  append(out_, {" (", keyword});
  for (const Type type : types) append(out_, {" ", printType(type)});
  out_ += ')';
}

void CodePrinter::printSignature(Signature signature) {
  printTypes("param", signature.params);
  printTypes("result", signature.results);
}

void CodePrinter::printTypeUse(u32 type) {
  append(out_, {" (type ", type, ")"});
  printSignature(module_.signatureOfType(type));
}

// A named local needs a declaration of its own; a run of unnamed ones shares one.
void CodePrinter::printLocals(const char* keyword, std::span<const Type> locals, u32 first) {
  u32 runStart = 0;
  for (u32 i = 0; i < locals.size(); ++i) {
    if (!identifiers_.hasName(Space::Local, first + i)) continue;
    printTypes(keyword, locals.subspan(runStart, i - runStart));
    runStart = i + 1;
    append(out_, {" (", keyword});
    printUse(Space::Local, first + i);
    append(out_, {" ", printType(locals[i]), ")"});
  }
  printTypes(keyword, locals.subspan(runStart));
}

void CodePrinter::printFunction(u32 function, u32 margin) {
  const FunctionDefinition& definition = module_.functions[function];
  const auto [params, results] = module_.signatureOf(function);
  code_ = &definition.code;
  identifiers_.setLocalNames(definition.localNames);
  out_ += "(func";
  identifiers_.appendDefinition(out_, Space::Function, function);
  append(out_, {" (type ", definition.type, ")"});
  printLocals("param", params, 0);
  printTypes("result", results);
  if (code_->locals.size() > params.size()) {
    startLine(margin + 1);
    out_.pop_back();  // The declarations bring their own space.
    printLocals("local", std::span(code_->locals).subspan(params.size()), params.size());
  }
  if (!code_->instrs.empty()) printBody(margin);
  out_ += ')';
}

void CodePrinter::startLine(u32 level) {
  out_ += '\n';
  out_.append(size_t{2} * std::min(level, kMaxIndentLevel), ' ');
}

void CodePrinter::printBody(u32 margin) {
  numberLabels();
  depth_ = 0;
  for (const Instr& instr : std::span(code_->instrs).first(code_->instrs.size() - 1)) {
    const Op op = instr.op;
    const bool startsArm = op == Op::Else || op == Op::Catch || op == Op::CatchAll;
    if (op == Op::End || op == Op::Delegate) --depth_;
    startLine(margin + depth_ + (startsArm ? 0 : 1));
    printInstr(instr);
    if (definesLabel(op)) ++depth_;
  }
}

void CodePrinter::numberLabels() {
  labelNumbers_.assign(code_->labelCount, 0);
  for (const Instr& instr : code_->instrs) {
    const Immediate immediate = infoOf(instr.op).immediate;
    if (immediate == Immediate::Label || immediate == Immediate::CastBranch) {
      labelNumbers_[instr.a] = kNone;
    } else if (immediate == Immediate::LabelTable) {
      for (const u32 label : code_->labelTable(instr)) labelNumbers_[label] = kNone;
    } else if (immediate == Immediate::TryTable) {
      for (u32 i = 0; i < code_->catchCount(instr); ++i)
        labelNumbers_[code_->catchClause(instr, i).label] = kNone;
    }
  }
  u32 count = 0;
  for (const Instr& instr : code_->instrs) {
    if (definesLabel(instr.op) && labelNumbers_[instr.b] == kNone) labelNumbers_[instr.b] = ++count;
  }
}

// The text format has no name for the body's label.
void CodePrinter::printLabel(u32 label) {
  label == kBodyLabel ? append(out_, {" ", depth_}) : append(out_, {" $L", labelNumbers_[label]});
}

void CodePrinter::printOpener(const Instr& instr) {
  static constexpr const char* kClauses[] = {" (catch", " (catch_ref", " (catch_all",
                                             " (catch_all_ref"};
  if (labelNumbers_[instr.b] != 0) printLabel(instr.b);
  const BlockType type = code_->blockType(instr);
  Type single;
  const Signature signature = module_.signatureOf(type, single);
  const bool needsIndex = !signature.params.empty() || signature.results.size() > 1;
  needsIndex ? printTypeUse(type.index()) : printSignature(signature);
  if (instr.op != Op::TryTable) return;
  for (u32 i = 0; i < code_->catchCount(instr); ++i) {
    const CatchClause clause = code_->catchClause(instr, i);
    out_ += kClauses[static_cast<u32>(clause.kind)];
    if (clause.kind < CatchKind::CatchAll) printUse(Space::Tag, clause.tag);
    printLabel(clause.label);
    out_ += ')';
  }
}

void CodePrinter::printUnlessFirst(Space space, u32 index) {
  if (index != 0) printUse(space, index);
}

void CodePrinter::printAccess(const Instr& instr) {
  printUnlessFirst(Space::Memory, instr.memory);
  if (instr.wide() != 0) append(out_, {" offset=", instr.wide()});
  const u32 alignment = 1U << instr.alignment;
  if (alignment != infoOf(instr.op).accessBytes) append(out_, {" align=", alignment});
}

void CodePrinter::printVector(const Instr& instr) {
  const Vector128 vector = module_.vectorAt(instr.a);
  if (instr.op == Op::I8x16Shuffle) {
    for (const u8 lane : vector) append(out_, {" ", u64{lane}});
    return;
  }
  out_ += " i32x4";
  for (u32 lane = 0; lane < vector.size(); lane += 4) {
    out_ += " 0x";
    for (u32 i = 4; i-- > 0;) out_.append(hexByte(vector[lane + i]), 2);
  }
}

void CodePrinter::printInstr(const Instr& instr) {
  using enum Immediate;
  const OpInfo& info = infoOf(instr.op);
  const auto printPair = [&](Space space, u32 destination, u32 source) {
    if (destination == 0 && source == 0) return;
    printUse(space, destination);
    printUse(space, source);
  };
  const auto typeAt = [&](u32 offset) { return printType(Type::fromBits(code_->pool[offset])); };
  const Type type = Type::fromBits(instr.a);
  out_ += info.name;
  switch (info.immediate) {
    case None:
    case Reserved: return;
    case Block:
    case TryTable: return printOpener(instr);
    case Label: return printLabel(instr.a);
    case LabelTable:
      for (const u32 label : code_->labelTable(instr)) printLabel(label);
      return;
    case CastBranch:
      printLabel(instr.a);
      return append(out_, {" ", typeAt(instr.b), " ", typeAt(instr.b + 1)});
    case Local: return printUse(Space::Local, instr.a);
    case Global: return printUse(Space::Global, instr.a);
    case Function: return printUse(Space::Function, instr.a);
    case Table: return printUse(Space::Table, instr.a);
    case Tag: return printUse(Space::Tag, instr.a);
    case DataMemory: printUnlessFirst(Space::Memory, instr.memory); [[fallthrough]];
    case Data: return printUse(Space::Data, instr.a);
    case ElementTable: printUnlessFirst(Space::Table, instr.b); [[fallthrough]];
    case Element: return printUse(Space::Element, instr.a);
    case TypeIndex: return append(out_, {" ", instr.a});
    case TypeTable:
      printUnlessFirst(Space::Table, instr.b);
      return append(out_, {" (type ", instr.a, ")"});
    case TypeField:
    case TypeCount:
    case TypeData:
    case TypeElement:
    case TypeType: return append(out_, {" ", instr.a, " ", instr.b});
    case TableTable: return printPair(Space::Table, instr.a, instr.b);
    case Memory: return printUnlessFirst(Space::Memory, instr.memory);
    case MemoryMemory: return printPair(Space::Memory, instr.memory, instr.a);
    case Access: return printAccess(instr);
    case AccessLane: printAccess(instr); [[fallthrough]];
    case Lane: return append(out_, {" ", u64{instr.lane}});
    case I32: return append(out_, {" ", std::to_string(static_cast<i32>(instr.a))});
    case I64: return append(out_, {" ", std::to_string(static_cast<i64>(instr.wide()))});
    case F32:
    case F64: out_ += ' '; return appendFloat(out_, instr.wide(), info.result);
    case V128: return printVector(instr);
    case ValueType: return printTypes("result", {&type, 1});
    case HeapType:
      return append(out_,
                    {" ", instr.op == Op::RefNull ? printHeapType(type.heap()) : printType(type)});
  }
}

std::string printFunction(const Module& module, u32 function) {
  std::string out;
  Identifiers identifiers(module);
  CodePrinter(module, identifiers, out).printFunction(function, 0);
  out += '\n';
  return out;
}

std::string printInstr(const Module& module, const Instr& instr) {
  std::string out;
  Identifiers identifiers(module);
  CodePrinter(module, identifiers, out).printInstr(instr);
  return out;
}

}  // namespace whittle
