// The validator's checks of what an instruction names: indices, mutability and kinds of type.
// After them, typeOf can look at the instruction without further checks.

#include <algorithm>

#include "wasm/encoding.h"
#include "wasm/print/printer.h"
#include "wasm/read/validator.h"

namespace whittle {
namespace {

constexpr bool writesAggregate(Op op) {
  using enum Op;
  return op == StructSet || op == ArraySet || op == ArrayFill || op == ArrayCopy ||
         op == ArrayInitData || op == ArrayInitElem;
}

}  // namespace

void Validator::failOnIndex(const char* what, u32 index) const {
  fail({"unknown ", what, " ", index});
}

void Validator::checkSubtype(Type sub, Type super) const {
  if (module_.isSubtype(sub, super)) return;
  fail({"expected ", printType(super), ", but found ", printType(sub)});
}

void Validator::useType(Type type) {
  if (type.kind() < Type::V128) return;
  if (type.isReference() && isTypeIndex(type.heap())) {
    checkIndex("type", typeIndexOf(type.heap()), module_.types.size());
  }
  features_ |= featuresOf(type);
}

const TypeDefinition& Validator::definitionOf(u32 index, TypeDefinition::Kind kind) const {
  static constexpr const char* kKindNames[] = {"a function", "a struct", "an array"};
  checkIndex("type", index, module_.types.size());
  if (module_.types[index].kind != kind) {
    fail({"type ", index, " is not ", kKindNames[static_cast<u32>(kind)], " type"});
  }
  return module_.types[index];
}

void Validator::checkAccess(const Instr& instr, const OpInfo& info) const {
  checkIndex("memory", instr.memory, module_.memories.size());
  const u32 alignment = 1U << instr.alignment;
  if (alignment > info.accessBytes) fail({"the alignment is larger than the access"});
  if (info.feature == Feature::Threads && alignment != info.accessBytes) {
    fail({"an atomic access needs its natural alignment"});
  }
  if (instr.b != 0 && !module_.memories[instr.memory].limits.is64) {
    fail({"the offset is too large for a 32-bit memory"});
  }
  if (info.immediate == Immediate::AccessLane) {
    checkIndex("lane", instr.lane, sizeof(Vector128) / info.accessBytes);
  }
}

void Validator::checkCall(const Instr& instr) {
  if (isDirectCall(instr.op)) {
    checkIndex("function", instr.a, module_.functions.size());
  } else {
    definitionOf(instr.a, TypeDefinition::Kind::Function);
  }
  if (infoOf(instr.op).immediate == Immediate::TypeTable) {
    checkIndex("table", instr.b, module_.tables.size());
    checkSubtype(module_.tables[instr.b].type, kFuncRef);
  }
  if (instr.op == Op::ReturnCallRef) features_ |= Feature::FunctionReferences;
  if (isTailCall(instr.op) &&
      !module_.areSubtypes(calleeSignature(module_, instr).results, labelTypes(kBodyLabel))) {
    fail({"the callee's results do not match the caller's"});
  }
}

void Validator::checkSegmentSource(const Instr& instr, Type element) const {
  if (infoOf(instr.op).immediate == Immediate::TypeElement) {
    checkIndex("element segment", instr.b, module_.elements.size());
    return checkSubtype(module_.elements[instr.b].type, element);
  }
  checkIndex("data segment", instr.b, module_.data.size());
  if (element.isReference()) fail({"an array of references cannot be filled from data"});
}

void Validator::checkAggregate(const Instr& instr) const {
  using enum Op;
  using Kind = TypeDefinition::Kind;
  const bool namesField = infoOf(instr.op).immediate == Immediate::TypeField;
  const bool isStruct = namesField || instr.op == StructNew || instr.op == StructNewDefault;
  const std::vector<Field>& fields =
      definitionOf(instr.a, isStruct ? Kind::Struct : Kind::Array).fields;
  if (instr.op == StructNew) return;
  if (instr.op == StructNewDefault || instr.op == ArrayNewDefault) {
    for (const Field& field : fields) {
      if (!field.type.isDefaultable()) fail({printType(field.type), " has no default value"});
    }
    return;
  }
  if (namesField) checkIndex("field", instr.b, fields.size());
  const Field field = fields[namesField ? instr.b : 0];
  const bool isPacked = field.type != field.type.unpacked();
  if (writesAggregate(instr.op) && !field.isMutable) fail({"the field is immutable"});
  switch (instr.op) {
    case StructGet:
    case ArrayGet:
      if (isPacked) fail({"a packed field needs the signed or unsigned form"});
      return;
    case StructGetS:
    case StructGetU:
    case ArrayGetS:
    case ArrayGetU:
      if (!isPacked) fail({"the field is not packed"});
      return;
    case ArrayCopy:
      return checkSubtype(definitionOf(instr.b, Kind::Array).fields[0].type, field.type);
    case ArrayNewData:
    case ArrayNewElem:
    case ArrayInitData:
    case ArrayInitElem: return checkSegmentSource(instr, field.type);
    default: return;
  }
}

void Validator::checkImmediates(const Instr& instr) {
  using enum Immediate;
  if (isCall(instr.op)) return checkCall(instr);
  const OpInfo& info = infoOf(instr.op);
  const auto checkMemory = [&](u32 index) { checkIndex("memory", index, module_.memories.size()); };
  const auto elementOfTable = [&](u32 index) {
    checkIndex("table", index, module_.tables.size());
    return module_.tables[index].type;
  };
  switch (info.immediate) {
    case Global:
      checkIndex("global", instr.a, module_.globals.size());
      if (instr.op == Op::GlobalSet && !module_.globals[instr.a].isMutable) {
        fail({"global ", instr.a, " is immutable"});
      }
      return;
    case Function: return checkIndex("function", instr.a, module_.functions.size());
    case Table: return checkIndex("table", instr.a, module_.tables.size());
    case Tag: return checkIndex("tag", instr.a, module_.tags.size());
    case DataMemory: checkMemory(instr.memory); [[fallthrough]];
    case Data: return checkIndex("data segment", instr.a, module_.data.size());
    case Element: return checkIndex("element segment", instr.a, module_.elements.size());
    case ElementTable:
      checkIndex("element segment", instr.a, module_.elements.size());
      return checkSubtype(module_.elements[instr.a].type, elementOfTable(instr.b));
    case TableTable: {
      const Type destination = elementOfTable(instr.a);
      return checkSubtype(elementOfTable(instr.b), destination);
    }
    case MemoryMemory: checkMemory(instr.a); [[fallthrough]];
    case Memory: return checkMemory(instr.memory);
    case Lane: return checkIndex("lane", instr.lane, 8 * sizeof(Vector128) / info.from.bits);
    case ValueType:
    case HeapType: return useType(Type::fromBits(instr.a));
    case TypeIndex:
    case TypeField:
    case TypeCount:
    case TypeData:
    case TypeElement:
    case TypeType: return checkAggregate(instr);
    default:
      if (info.prefix == kSsaOnlyPrefix) fail({"not an instruction of stack code"});
  }
}

}  // namespace whittle
