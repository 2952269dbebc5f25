#include "wasm/write/code_writer.h"

#include "wasm/binary.h"
#include "wasm/operands.h"

namespace whittle {
namespace {

// Turns label ids back into depths.
class LabelDepths {
 public:
  explicit LabelDepths(const Code& code) : levelOfLabel_(code.labelCount) {}

  u32 depthOf(u32 label) const { return level_ - levelOfLabel_[label]; }
  void open(u32 label) { levelOfLabel_[label] = ++level_; }
  void close() { --level_; }

 private:
  std::vector<u32> levelOfLabel_;
  u32 level_ = 0;
};

// Writing and measuring share this, so they cannot disagree. To measure one instruction, the
// context may be partly null: a label then counts as one byte.
template <typename Out>
struct InstrEncoder {
  [[gnu::always_inline]] void encode(const Instr& instr) {
    using enum Immediate;
    const OpInfo& info = infoOf(instr.op);
    if (info.prefix == 0) {
      out.byte(static_cast<u8>(info.code));
    } else {
      const bool isNullableCast =
          info.immediate == HeapType && Type::fromBits(instr.a).isNullable();
      out.byte(info.prefix);
      out.varU32(info.code + (isNullableCast ? 1 : 0));
    }
    if (labels && (instr.op == Op::End || instr.op == Op::Delegate)) labels->close();
    switch (info.immediate) {
      case None: return;
      case Local:
      case Global:
      case Function:
      case Table:
      case Tag:
      case Data:
      case Element:
      case TypeIndex: return out.varU32(instr.a);
      case I32: return out.varSigned(static_cast<i32>(instr.a));
      case I64: return out.varSigned(static_cast<i64>(instr.wide()));
      case Access: return access(instr);
      case Label: return label(instr.a);
      case Block:
      case TryTable: return opener(instr);
      default: return rareImmediates(instr);
    }
  }

  void rareImmediates(const Instr& instr) {
    using enum Immediate;
    switch (infoOf(instr.op).immediate) {
      case LabelTable:
        out.varU32(instr.b - 1);
        for (const u32 target : code->labelTable(instr)) label(target);
        return;
      case CastBranch: return castBranch(instr);
      case DataMemory: out.varU32(instr.a); [[fallthrough]];
      case Memory: return out.varU32(instr.memory);
      case MemoryMemory: out.varU32(instr.memory); return out.varU32(instr.a);
      case AccessLane: access(instr); [[fallthrough]];
      case Lane: return out.byte(instr.lane);
      case F32: return out.littleEndian(instr.a, 4);
      case F64: return out.littleEndian(instr.wide(), 8);
      case V128:
        for (const u8 byte : module ? module->vectorAt(instr.a) : Vector128{}) out.byte(byte);
        return;
      case ValueType: out.byte(1); return out.type(Type::fromBits(instr.a));
      case HeapType: return out.heapType(Type::fromBits(instr.a).heap());
      case Reserved: return out.byte(0);
      default: out.varU32(instr.a); return out.varU32(instr.b);
    }
  }

  void label(u32 id) { out.varU32(labels ? labels->depthOf(id) : 0); }

  void access(const Instr& instr) {
    out.byte(instr.alignment | (instr.memory == 0 ? 0 : kExplicitMemoryFlag));
    if (instr.memory != 0) out.varU32(instr.memory);
    out.varU64(instr.wide());
  }

  void blockType(BlockType type) {
    if (type.isIndex() && module) {
      const auto [params, results] = module->signatureOfType(type.index());
      if (params.empty() && results.size() <= 1) type = results.empty() ? Type() : results[0];
    }
    if (type.isIndex()) return out.varSigned(type.index());
    type.result() == Type::Void ? out.byte(TypeCode::kEmptyBlock) : out.type(type.result());
  }

  void opener(const Instr& instr) {
    if (instr.op == Op::TryTable) {
      blockType(code->blockType(instr));
      out.varU32(code->catchCount(instr));
      for (u32 i = 0; i < code->catchCount(instr); ++i) {
        const CatchClause clause = code->catchClause(instr, i);
        out.byte(static_cast<u8>(clause.kind));
        if (clause.kind < CatchKind::CatchAll) out.varU32(clause.tag);
        label(clause.label);
      }
    } else {
      blockType(BlockType::fromBits(instr.a));
    }
    if (labels) labels->open(instr.b);
  }

  void castBranch(const Instr& instr) {
    const Type source = Type::fromBits(code->pool[instr.b]);
    const Type target = Type::fromBits(code->pool[instr.b + 1]);
    out.byte((source.isNullable() ? 1 : 0) | (target.isNullable() ? 2 : 0));
    label(instr.a);
    out.heapType(source.heap());
    out.heapType(target.heap());
  }

  Out& out;
  const Module* module = nullptr;
  const Code* code = nullptr;
  LabelDepths* labels = nullptr;
};

template <typename Out>
void encodeLocals(Out& out, const Module& module, const FunctionDefinition& function) {
  const auto locals =
      std::span(function.code.locals).subspan(module.types[function.type].params.size());
  const auto endsRun = [&](size_t i) {
    return i + 1 == locals.size() || locals[i] != locals[i + 1];
  };
  u32 runCount = 0;
  for (size_t i = 0; i < locals.size(); ++i) runCount += endsRun(i) ? 1 : 0;
  out.varU32(runCount);
  for (size_t i = 0, start = 0; i < locals.size(); ++i) {
    if (!endsRun(i)) continue;
    out.varU32(i + 1 - start);
    out.type(locals[i]);
    start = i + 1;
  }
}

// Code without a location extends the previous mapping, which keeps the map small, unless it can
// show in a stack trace.
void mapInstr(std::vector<Mapping>& mappings, const Instr& instr, u32 offset) {
  if (instr.loc == mappings.back().loc) return;
  if (instr.loc == 0 && !infoOf(instr.op).effects.hasAny(Effect::Traps | Effect::Throws)) return;
  mappings.push_back({offset, instr.loc});
}

}  // namespace

EncodedBody encodeBody(const Module& module, const FunctionDefinition& function,
                       bool withMappings) {
  constexpr u32 kTypicalInstrBytes = 3;
  const Code& code = function.code;
  EncodedBody body;
  ByteWriter out;
  out.reserve(kTypicalInstrBytes * (code.instrs.size() + 1));
  encodeLocals(out, module, function);
  if (withMappings) body.mappings.push_back({0, 0});
  LabelDepths labels(code);
  InstrEncoder<ByteWriter> encoder{out, &module, &code, &labels};
  for (const Instr& instr : code.instrs) {
    if (withMappings) mapInstr(body.mappings, instr, out.size());
    encoder.encode(instr);
    body.namesDataSegment |= namesDataSegment(instr.op);
  }
  body.bytes = out.take();
  return body;
}

void writeConstant(ByteWriter& out, const Module& module, const ConstantExpression& expression) {
  InstrEncoder<ByteWriter> encoder{out, &module};
  for (const Instr& instr : expression) encoder.encode(instr);
  encoder.encode(Instr::of(Op::End));
}

u32 encodedSize(const Instr& instr, const Code* code) {
  ByteCounter counter;
  InstrEncoder<ByteCounter>{counter, nullptr, code}.encode(instr);
  return counter.size();
}

u32 encodedSize(const Module& module, const FunctionDefinition& function) {
  if (function.import) return 0;
  ByteCounter counter;
  encodeLocals(counter, module, function);
  LabelDepths labels(function.code);
  InstrEncoder<ByteCounter> encoder{counter, &module, &function.code, &labels};
  for (const Instr& instr : function.code.instrs) encoder.encode(instr);
  return counter.size();
}

}  // namespace whittle
