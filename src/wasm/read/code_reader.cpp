#include "wasm/read/code_reader.h"

#include <algorithm>

#include "wasm/encoding.h"
#include "wasm/limits.h"
#include "wasm/read/proposals.h"
#include "wasm/read/type_reader.h"

namespace whittle {
namespace {

constexpr u8 kFirstOpcodePrefix = 0xfb;
constexpr u32 kOpcodePageSize = 0x120;
constexpr Op kUnknownOp = Op::Param;

// Page 0 has the one-byte opcodes, and each prefix has a page after it.
constexpr u32 opcodeSlot(u32 prefix, u32 code) {
  return (prefix == 0 ? 0 : prefix - kFirstOpcodePrefix + 1) * kOpcodePageSize + code;
}

constexpr auto kOpBySlot = [] {
  std::array<Op, opcodeSlot(kSsaOnlyPrefix, 1)> ops{};
  ops.fill(kUnknownOp);
#define OP(name, text, prefix, code, ...) ops[opcodeSlot(prefix, code)] = Op::name;
#include "wasm/opcodes.def"
#undef OP
  return ops;
}();

constexpr bool hasNullableForm(Op op) { return op == Op::RefTest || op == Op::RefCast; }

}  // namespace

u32 VectorPool::intern(const Vector128& vector) {
  if (vector == Vector128{}) return 0;
  const auto [entry, isNew] = indices_.try_emplace(std::string(vector.begin(), vector.end()),
                                                   static_cast<u32>(vectors_.size()));
  if (isNew) vectors_.push_back(vector);
  return entry->second;
}

// `check(instr, offset)` sees each instruction once it is known to be well typed.
template <typename Check>
void CodeReader::readInstrs(BlockType type, Check check) {
  code_.instrs.clear();
  code_.pool.clear();
  code_.labelCount = kBodyLabel + 1;
  validator_.begin(code_, type);
  u32 offset = 0;
  try {
    while (validator_.depth() > 0) {
      offset = in_.offset();
      Instr& instr = code_.instrs.emplace_back(readOpcode());
      readImmediates(instr);
      validator_.check(instr);
      check(instr, offset);
    }
  } catch (Error& error) {
    if (error.offset == kNone) error.offset = offset;
    throw;
  }
}

Code CodeReader::readBody(ByteReader in, u32 type, const BodyScope& scope) {
  in_ = in;
  LocationCursor locations(scope.mappings, in.offset());
  readLocals(type);
  readInstrs(BlockType::ofIndex(type), [&](Instr& instr, u32 offset) {
    instr.loc = locations.advanceTo(offset);
    if (infoOf(instr.op).feature != Feature::Mvp) checkInBody(instr, scope);
  });
  in_.expectEnd();
  return code_;
}

ConstantExpression CodeReader::readConstant(ByteReader& in, Type type) {
  in_ = in;
  code_.locals.clear();
  readInstrs(type, [&](const Instr& instr, u32) { checkInConstant(instr); });
  in = in_;
  return {code_.instrs.begin(), code_.instrs.end() - 1};
}

void CodeReader::readLocals(u32 type) {
  code_.locals = module_.types[type].params;
  for (u32 left = in_.count("runs of locals"); left > 0; --left) {
    const u64 total = u64{in_.varU32()} + code_.locals.size();
    in_.checkLimit("locals", total, kMaxLocals);
    code_.locals.resize(total, readValueType(in_, module_.types.size()));
  }
}

// The rules of the binary format that stack code is free of, because the writer sees to them.
void CodeReader::checkInBody(const Instr& instr, const BodyScope& scope) {
  if (instr.op == Op::RefFunc && !scope.declaredFunctions.contains(instr.a)) {
    validator_.fail({"function ", instr.a, " is not declared in an element segment"});
  }
  if (namesDataSegment(instr.op)) {
    if (!scope.hasDataCount) validator_.fail({"the data count section is missing"});
    hasNamedData_ = true;
  }
}

void CodeReader::checkInConstant(const Instr& instr) {
  using enum Op;
  switch (instr.op) {
    case GlobalGet:
      if (module_.globals[instr.a].isMutable) validator_.fail({"a mutable global is not constant"});
      if (!module_.globals[instr.a].import) features_ |= Feature::Gc;
      return;
    case I32Add:
    case I32Sub:
    case I32Mul:
    case I64Add:
    case I64Sub:
    case I64Mul: features_ |= Feature::ExtendedConstants; return;
    case End:
    case RefFunc:
    case RefI31:
    case StructNew:
    case StructNewDefault:
    case ArrayNew:
    case ArrayNewDefault:
    case ArrayNewFixed:
    case AnyConvertExtern:
    case ExternConvertAny: return;
    default:
      if (!isConstant(instr.op)) validator_.fail({"not allowed in a constant expression"});
  }
}

// For the instructions on a heap type, `a` is a reference type with the right nullability.
[[gnu::always_inline]] inline Instr CodeReader::readOpcode() {
  const u8 first = in_.byte();
  if (first < kFirstOpcodePrefix || first == kSsaOnlyPrefix) {
    if (kOpBySlot[first] == kUnknownOp) in_.failOnByte("opcode");
    return Instr::of(kOpBySlot[first]);
  }
  return readPrefixedOpcode(first);
}

Instr CodeReader::readPrefixedOpcode(u8 first) {
  const u32 code = in_.varU32();
  if (code < kOpcodePageSize) {
    const u32 slot = opcodeSlot(first, code);
    if (hasNullableForm(kOpBySlot[slot])) return Instr::of(kOpBySlot[slot], Type::Ref);
    if (hasNullableForm(kOpBySlot[slot - 1])) return Instr::of(kOpBySlot[slot - 1], Type::RefNull);
    if (kOpBySlot[slot] != kUnknownOp) return Instr::of(kOpBySlot[slot]);
  }
  throw unknownPrefixedOpcode(first, code);
}

[[gnu::always_inline]] inline void CodeReader::readImmediates(Instr& instr) {
  using enum Immediate;
  switch (infoOf(instr.op).immediate) {
    case None: return;
    case Local:
    case Global:
    case Function:
    case Table:
    case Tag:
    case Data:
    case Element:
    case TypeIndex: instr.a = in_.varU32(); return;
    case I32: instr.a = static_cast<u32>(in_.varSigned(32)); return;
    case I64: return instr.setWide(in_.varSigned(64));
    case Access: return readAccess(instr);
    case Label:
      // The label of a delegate counts from outside the try that it closes.
      instr.a = instr.op == Op::Delegate
                    ? validator_.labelAtDepth(std::min(in_.varU32(), kNone - 1) + 1)
                    : readLabel();
      return;
    case Block:
      instr.a = readBlockType(in_, module_.types.size()).bits();
      instr.b = code_.newLabel();
      return;
    default: return readRareImmediates(instr);
  }
}

void CodeReader::readRareImmediates(Instr& instr) {
  using enum Immediate;
  const size_t typeCount = module_.types.size();
  switch (infoOf(instr.op).immediate) {
    case TryTable: return readTryTable(instr);
    case LabelTable: return readLabelTable(instr);
    case CastBranch: return readCastBranch(instr);
    case Memory: instr.memory = readMemoryIndex(); return;
    case MemoryMemory:
      instr.memory = readMemoryIndex();
      instr.a = readMemoryIndex();
      return;
    case DataMemory:
      instr.a = in_.varU32();
      instr.memory = readMemoryIndex();
      return;
    case AccessLane: readAccess(instr); [[fallthrough]];
    case Lane: instr.lane = readLane(sizeof(Vector128)); return;
    case F32: return instr.setWide(in_.littleEndian(4));
    case F64: return instr.setWide(in_.littleEndian(8));
    case V128: instr.a = readVector(instr.op); return;
    case ValueType:
      if (in_.varU32() != 1) in_.fail(ErrorCode::Invalid, {"select: expected one result type"});
      instr.a = readValueType(in_, typeCount).bits();
      return;
    case HeapType:
      instr.a = Type::reference(readHeapType(in_, typeCount), instr.a != Type::Ref).bits();
      return;
    case Reserved: return in_.zeroByte();
    default:
      instr.a = in_.varU32();
      instr.b = in_.varU32();
      if (instr.op == Op::ArrayNewFixed)
        in_.checkLimit("operands of array.new_fixed", instr.b, kMaxFixedArrayLength);
  }
}

[[gnu::always_inline]] inline void CodeReader::readAccess(Instr& instr) {
  constexpr u32 kLargestAlignment = 15;  // What Instr holds; the validator refuses far less.
  const u32 flags = in_.varU32();
  if (flags >= 2 * kExplicitMemoryFlag) in_.fail(ErrorCode::Malformed, {"malformed alignment"});
  if ((flags & kExplicitMemoryFlag) != 0) instr.memory = readMemoryIndex();
  instr.alignment = std::min(flags & ~kExplicitMemoryFlag, kLargestAlignment);
  instr.setWide(in_.varU64());
}

void CodeReader::readLabelTable(Instr& instr) {
  instr.a = poolSize();
  instr.b = in_.count("labels") + 1;
  for (u32 i = 0; i < instr.b; ++i) code_.pool.push_back(readLabel());
}

void CodeReader::readTryTable(Instr& instr) {
  instr.a = poolSize();
  instr.b = code_.newLabel();
  code_.pool.push_back(readBlockType(in_, module_.types.size()).bits());
  const u32 count = in_.count("catch clauses");
  code_.pool.push_back(count);
  for (u32 i = 0; i < count; ++i) {
    const u8 kind = in_.byte();
    if (kind > static_cast<u8>(CatchKind::CatchAllRef)) in_.failOnByte("kind of catch clause");
    code_.pool.push_back(kind);
    code_.pool.push_back(kind < static_cast<u8>(CatchKind::CatchAll) ? in_.varU32() : kNone);
    code_.pool.push_back(readLabel());
  }
}

void CodeReader::readCastBranch(Instr& instr) {
  const u8 nullability = in_.byte();
  if (nullability > 3) in_.failOnByte("cast flags");
  instr.a = readLabel();
  instr.b = poolSize();
  for (const u8 bit : {1, 2}) {
    const HeapType heap = readHeapType(in_, module_.types.size());
    code_.pool.push_back(Type::reference(heap, (nullability & bit) != 0).bits());
  }
}

u32 CodeReader::readVector(Op op) {
  Vector128 vector;
  for (u8& byte : vector) byte = op == Op::I8x16Shuffle ? readLane(2 * sizeof vector) : in_.byte();
  return vectorPool_.intern(vector);
}

u8 CodeReader::readMemoryIndex() {
  const u32 index = in_.varU32();
  if (index >= kMaxMemories) in_.fail(ErrorCode::Invalid, {"unknown memory ", index});
  return static_cast<u8>(index);
}

u8 CodeReader::readLane(u32 laneCount) {
  const u8 lane = in_.byte();
  if (lane >= laneCount) in_.fail(ErrorCode::Invalid, {"unknown lane ", u64{lane}});
  return lane;
}

}  // namespace whittle
