#include "wasm/operands.h"

#include <algorithm>
#include <cassert>

namespace whittle {
namespace {

constexpr Type nullableRef(HeapType heap) { return Type::reference(heap, true); }
constexpr Type nullableRef(u32 type) { return nullableRef(static_cast<HeapType>(type)); }
constexpr Type nonNullRef(u32 type) { return nullableRef(type).asNonNullable(); }

Type memoryAddress(const Module& module, u32 memory) {
  return module.memories[memory].limits.addressType();
}
Type tableAddress(const Module& module, u32 table) {
  return module.tables[table].limits.addressType();
}
// A copy's length has to fit both sides.
InstrType typeOfCopy(Type to, Type from) {
  return InstrType::of({to, from, to == from ? to : Type::I32});
}

InstrType typeOfCall(const Module& module, const Instr& call) {
  Signature signature = calleeSignature(module, call);
  if (isTailCall(call.op)) signature.results = {};
  if (isDirectCall(call.op)) return InstrType(signature);
  const bool throughTable = infoOf(call.op).immediate == Immediate::TypeTable;
  return InstrType(signature, throughTable ? tableAddress(module, call.b) : nullableRef(call.a));
}

// The instructions whose first immediate is a struct or array type.
InstrType typeOfAggregateOp(const Module& module, const Instr& instr) {
  using enum Op;
  constexpr Type kI32 = Type::I32;
  const std::vector<Field>& fields = module.types[instr.a].fields;
  const Type object = nullableRef(instr.a);
  const Type made = nonNullRef(instr.a);
  const auto field = [&](u32 index) { return fields[index].type.unpacked(); };
  switch (instr.op) {
    case StructNew: return {fields, static_cast<u32>(fields.size()), made};
    case StructNewDefault: return InstrType::of({}, made);
    case StructGet:
    case StructGetS:
    case StructGetU: return InstrType::of({object}, field(instr.b));
    case StructSet: return InstrType::of({object, field(instr.b)});
    case ArrayNew: return InstrType::of({field(0), kI32}, made);
    case ArrayNewDefault: return InstrType::of({kI32}, made);
    case ArrayNewFixed: return {fields, instr.b, made};
    case ArrayNewData:
    case ArrayNewElem: return InstrType::of({kI32, kI32}, made);
    case ArrayGet:
    case ArrayGetS:
    case ArrayGetU: return InstrType::of({object, kI32}, field(0));
    case ArraySet: return InstrType::of({object, kI32, field(0)});
    case ArrayFill: return InstrType::of({object, kI32, field(0), kI32});
    case ArrayCopy: return InstrType::of({object, kI32, nullableRef(instr.b), kI32, kI32});
    default:
      assert(instr.op == ArrayInitData || instr.op == ArrayInitElem);
      return InstrType::of({object, kI32, kI32, kI32});
  }
}

InstrType typeOfStorageOp(const Module& module, const Instr& instr) {
  using enum Op;
  constexpr Type kI32 = Type::I32;
  const auto address = [&] { return memoryAddress(module, instr.memory); };
  const auto index = [&] { return tableAddress(module, instr.a); };
  const auto element = [&] { return module.tables[instr.a].type; };
  switch (instr.op) {
    case MemorySize: return InstrType::of({}, address());
    case MemoryGrow: return InstrType::of({address()}, address());
    case MemoryFill: return InstrType::of({address(), kI32, address()});
    case MemoryCopy: return typeOfCopy(address(), memoryAddress(module, instr.a));
    case MemoryInit: return InstrType::of({address(), kI32, kI32});
    case TableGet: return InstrType::of({index()}, element());
    case TableSet: return InstrType::of({index(), element()});
    case TableSize: return InstrType::of({}, index());
    case TableGrow: return InstrType::of({element(), index()}, index());
    case TableFill: return InstrType::of({index(), element(), index()});
    case TableCopy: return typeOfCopy(index(), tableAddress(module, instr.b));
    case TableInit: return InstrType::of({tableAddress(module, instr.b), kI32, kI32});
    default: return typeOfAggregateOp(module, instr);
  }
}

Type typeOfFunctionReference(const Module& module, u32 function) {
  if (!module.features.has(Feature::FunctionReferences)) return nullableRef(HeapType::Func);
  return nonNullRef(module.functions[function].type);
}

InstrType typeOfWideOp(u32 operandCount) {
  static constexpr Type kHalves[] = {Type::I64, Type::I64, Type::I64, Type::I64};
  return InstrType(Signature{{kHalves, operandCount}, {kHalves, 2}});
}

InstrType typeOfVariableOp(const Module& module, const Instr& instr, std::span<const Type> locals) {
  using enum Op;
  constexpr Type kI32 = Type::I32;
  constexpr Type kAny = Type::Bottom;
  const Type immediate = Type::fromBits(instr.a);
  const auto local = [&] { return locals.empty() ? kAny : locals[instr.a]; };
  const auto top = [&] { return nullableRef(module.topOf(immediate.heap())); };
  switch (instr.op) {
    case LocalGet: return InstrType::of({}, local());
    case LocalSet: return InstrType::of({local()});
    case LocalTee: return InstrType::of({local()}, local());
    case GlobalGet: return InstrType::of({}, module.globals[instr.a].type);
    case GlobalSet: return InstrType::of({module.globals[instr.a].type});
    case Drop: return InstrType::of({kAny});
    case Select: return InstrType::of({kAny, kAny, kI32}, kAny);
    case SelectTyped: return InstrType::of({immediate, immediate, kI32}, immediate);
    case Throw: return InstrType(module.signatureOfType(module.tags[instr.a].type));
    case ThrowRef: return InstrType::of({nullableRef(HeapType::Exn)});
    case RefNull: return InstrType::of({}, immediate);
    case RefIsNull: return InstrType::of({kAny}, kI32);
    case RefFunc: return InstrType::of({}, typeOfFunctionReference(module, instr.a));
    case RefEq: return InstrType::of({nullableRef(HeapType::Eq), nullableRef(HeapType::Eq)}, kI32);
    case RefAsNonNull: return InstrType::of({kAny}, kAny);
    case RefTest: return InstrType::of({top()}, kI32);
    case RefCast: return InstrType::of({top()}, immediate);
    case AnyConvertExtern:
      return InstrType::of({nullableRef(HeapType::Extern)}, nullableRef(HeapType::Any));
    case ExternConvertAny:
      return InstrType::of({nullableRef(HeapType::Any)}, nullableRef(HeapType::Extern));
    case RefI31: return InstrType::of({kI32}, Type::reference(HeapType::I31, false));
    case I31GetS:
    case I31GetU: return InstrType::of({nullableRef(HeapType::I31)}, kI32);
    case ArrayLen: return InstrType::of({nullableRef(HeapType::Array)}, kI32);
    case I64Add128:
    case I64Sub128: return typeOfWideOp(4);
    case I64MulWideS:
    case I64MulWideU: return typeOfWideOp(2);
    default: return isCall(instr.op) ? typeOfCall(module, instr) : typeOfStorageOp(module, instr);
  }
}

}  // namespace

InstrType InstrType::of(std::initializer_list<Type> params, Type result) {
  InstrType type;
  type.trailingCount_ = static_cast<u32>(params.size());
  std::copy(params.begin(), params.end(), type.trailing_.begin());
  type.result_ = result;
  return type;
}

InstrType::InstrType(Signature signature, Type last)
    : signature_(signature),
      leadingCount_(static_cast<u32>(signature.params.size())),
      trailingCount_(last == Type::Void ? 0 : 1),
      trailing_{last} {}

InstrType::InstrType(std::span<const Field> fields, u32 count, Type result)
    : fields_(fields), leadingCount_(count), result_(result) {}

InstrType typeOf(const Module& module, const Instr& instr, std::span<const Type> locals) {
  const OpInfo& info = infoOf(instr.op);
  if (!info.hasFixedType) return typeOfVariableOp(module, instr, locals);
  InstrType type;
  type.trailingCount_ = info.paramCount;
  type.trailing_ = {info.paramKinds[0], info.paramKinds[1], info.paramKinds[2]};
  type.result_ = info.result;
  if (info.accessBytes != 0) type.trailing_[0] = memoryAddress(module, instr.memory);
  return type;
}

Arity arityOf(const Module& module, const Instr& instr) {
  const OpInfo& info = infoOf(instr.op);
  if (info.hasFixedType) return {info.paramCount, info.result == Type::Void ? 0U : 1U};
  if (info.immediate == Immediate::Local) {
    return {instr.op == Op::LocalGet ? 0U : 1U, instr.op == Op::LocalSet ? 0U : 1U};
  }
  if (info.immediate == Immediate::Global) {
    return instr.op == Op::GlobalGet ? Arity{0, 1} : Arity{1, 0};
  }
  if (instr.op == Op::Call) {
    const Signature callee = module.signatureOf(instr.a);
    return {static_cast<u32>(callee.params.size()), static_cast<u32>(callee.results.size())};
  }
  const InstrType type = typeOfVariableOp(module, instr, {});
  return {type.paramCount(), static_cast<u32>(type.results().size())};
}

Signature calleeSignature(const Module& module, const Instr& call) {
  return isDirectCall(call.op) ? module.signatureOf(call.a) : module.signatureOfType(call.a);
}

Type resultTypeOf(const Module& module, const Instr& instr, Type first) {
  const OpInfo& info = infoOf(instr.op);
  if (info.hasFixedType) return info.result;
  switch (instr.op) {
    case Op::Select: return first;
    case Op::RefAsNonNull:
      return Type::reference(first.isReference() ? first.heap() : HeapType::Bottom, false);
    case Op::AnyConvertExtern: return Type::reference(HeapType::Any, first.isNullable());
    case Op::ExternConvertAny: return Type::reference(HeapType::Extern, first.isNullable());
    default: break;
  }
  const InstrType type = typeOfVariableOp(module, instr, {});
  return type.results().size() == 1 ? type.results()[0] : Type::Void;
}

Instr zeroOf(Type type) {
  switch (type.unpacked().kind()) {
    case Type::I32: return Instr::of(Op::I32Const);
    case Type::I64: return Instr::of(Op::I64Const);
    case Type::F32: return Instr::of(Op::F32Const);
    case Type::F64: return Instr::of(Op::F64Const);
    case Type::V128: return Instr::of(Op::V128Const);
    default: assert(type.isNullable()); return Instr::of(Op::RefNull, type.bits());
  }
}

}  // namespace whittle
