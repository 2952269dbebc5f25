#include "wasm/read/type_reader.h"

#include <algorithm>
#include <unordered_map>

#include "wasm/encoding.h"
#include "wasm/limits.h"

namespace whittle {
namespace {

// A code is a negative number in one byte; a type index is a non-negative one.
constexpr bool isTypeCode(u8 byte) { return (byte & 0xc0) == 0x40; }

u32 checkTypeIndex(const ByteReader& in, i64 index, size_t typeCount) {
  if (index < 0) in.fail(ErrorCode::Malformed, {"malformed type index"});
  if (static_cast<u64>(index) >= typeCount) {
    in.fail(ErrorCode::Invalid, {"unknown type ", static_cast<u64>(index)});
  }
  return static_cast<u32>(index);
}

HeapType readAbstractHeapType(ByteReader& in) {
  const u8 code = in.byte();
  for (u32 i = 0; i < kAbstractHeaps.size(); ++i) {
    if (kAbstractHeaps[i].code == code) {
      return static_cast<HeapType>(static_cast<u32>(HeapType::Func) + i);
    }
  }
  in.failOnByte("type code");
}

class TypeSectionReader {
 public:
  TypeSectionReader(ByteReader& in, Module& module) : in_(in), module_(module) {}

  Features read() {
    for (u32 left = in_.count("types", kMaxTypes); left > 0; --left) readGroup();
    return features_;
  }

 private:
  using Kind = TypeDefinition::Kind;

  void readGroup() {
    const u32 start = static_cast<u32>(module_.types.size());
    u32 size = 1;
    if (in_.accept(TypeCode::kRecursionGroup)) {
      features_ |= Feature::Gc;
      size = in_.count("types", kMaxTypes, start);
    }
    groupEnd_ = start + size;
    in_.checkLimit("types", groupEnd_, kMaxTypes);
    for (u32 i = 0; i < size; ++i) {
      TypeDefinition type{.groupStart = start, .groupSize = size};
      readSupertype(type);
      readComposite(type);
      module_.types.push_back(std::move(type));
    }
    const u32 first = firstOfShape_.try_emplace(shapeOfGroup(start), start).first->second;
    for (u32 i = 0; i < size; ++i) module_.types[start + i].canonical = first + i;
    for (u32 index = start; index < groupEnd_; ++index) checkSupertype(index);
  }

  void readSupertype(TypeDefinition& type) {
    type.isFinal = !in_.accept(TypeCode::kSub);
    if (type.isFinal && !in_.accept(TypeCode::kSubFinal)) return;
    features_ |= Feature::Gc;
    const u32 count = in_.varU32();
    if (count > 1) in_.fail(ErrorCode::Invalid, {"a type has more than one supertype"});
    if (count == 0) return;
    type.supertype = checkTypeIndex(in_, in_.varU32(), module_.types.size());
    u32 depth = 0;
    for (u32 up = type.supertype; up != kNone; up = module_.types[up].supertype) ++depth;
    in_.checkLimit("levels of subtyping", depth, kMaxSubtypeDepth);
  }

  void readComposite(TypeDefinition& type) {
    const u8 code = in_.byte();
    if (code == TypeCode::kFunction) {
      readList(type.params, in_.count("parameters", kMaxParams));
      readList(type.results, in_.count("results", kMaxResults));
      if (type.results.size() > 1) features_ |= Feature::MultiValue;
      return;
    }
    if (code != TypeCode::kStruct && code != TypeCode::kArray) in_.failOnByte("type form");
    features_ |= Feature::Gc;
    type.kind = code == TypeCode::kStruct ? Kind::Struct : Kind::Array;
    type.fields.resize(type.kind == Kind::Struct ? in_.count("fields", kMaxStructFields) : 1);
    for (Field& field : type.fields) field = {readStorageType(), in_.flag("mutability")};
  }

  void readList(std::vector<Type>& list, u32 count) {
    list.resize(count);
    for (Type& type : list) type = readType();
  }

  Type readType() {
    const Type type = readValueType(in_, groupEnd_);
    features_ |= featuresOf(type);
    // Only the GC proposal lets a type refer to itself.
    if (type.isReference() && typeIndexOf(type.heap()) == module_.types.size()) {
      features_ |= Feature::Gc;
    }
    return type;
  }

  Type readStorageType() {
    if (in_.accept(TypeCode::kI8)) return Type::I8;
    return in_.accept(TypeCode::kI16) ? Type::I16 : readType();
  }

  // Two groups are equivalent exactly when their shapes are equal.
  std::string shapeOfGroup(u32 start) const {
    std::string shape;
    const auto add = [&](size_t value) {
      const u32 word = static_cast<u32>(value);
      shape.append(reinterpret_cast<const char*>(&word), sizeof word);
    };
    // Counting down from kNone keeps a place in the group apart from an earlier type.
    const auto addIndex = [&](u32 index) {
      add(index >= start ? kNone - 1 - (index - start) : module_.types[index].canonical);
    };
    const auto addType = [&](Type type) {
      if (!type.isReference() || !isTypeIndex(type.heap())) return add(type.bits());
      add(type.kind());
      addIndex(typeIndexOf(type.heap()));
    };
    for (const TypeDefinition& type : std::span(module_.types).subspan(start)) {
      add(static_cast<u32>(type.kind) * 2 + (type.isFinal ? 1 : 0));
      type.supertype == kNone ? add(kNone) : addIndex(type.supertype);
      for (const std::vector<Type>* list : {&type.params, &type.results}) {
        add(list->size());
        for (const Type item : *list) addType(item);
      }
      add(type.fields.size());
      for (const Field& field : type.fields) {
        addType(field.type);
        add(field.isMutable ? 1 : 0);
      }
    }
    return shape;
  }

  void checkSupertype(u32 index) const {
    const TypeDefinition& type = module_.types[index];
    if (type.supertype == kNone) return;
    const TypeDefinition& super = module_.types[type.supertype];
    if (super.isFinal) in_.fail(ErrorCode::Invalid, {"type ", index, " extends a final type"});
    if (!refines(type, super)) {
      in_.fail(ErrorCode::Invalid, {"type ", index, " does not match its supertype"});
    }
  }

  bool refines(const TypeDefinition& sub, const TypeDefinition& super) const {
    const auto fieldRefines = [&](const Field& wide, const Field& narrow) {
      return wide.isMutable == narrow.isMutable && module_.isSubtype(narrow.type, wide.type) &&
             (!wide.isMutable || module_.isSubtype(wide.type, narrow.type));
    };
    return sub.kind == super.kind && module_.areSubtypes(super.params, sub.params) &&
           module_.areSubtypes(sub.results, super.results) &&
           sub.fields.size() >= super.fields.size() &&
           std::equal(super.fields.begin(), super.fields.end(), sub.fields.begin(), fieldRefines);
  }

  ByteReader& in_;
  Module& module_;
  Features features_;
  u32 groupEnd_ = 0;
  std::unordered_map<std::string, u32> firstOfShape_;
};

}  // namespace

HeapType readHeapType(ByteReader& in, size_t typeCount) {
  if (isTypeCode(in.peek())) return readAbstractHeapType(in);
  return static_cast<HeapType>(checkTypeIndex(in, in.varSigned(33), typeCount));
}

Type readValueType(ByteReader& in, size_t typeCount) {
  const u8 code = in.peek();
  if (code >= TypeCode::kV128 && code <= TypeCode::kI32) {
    return static_cast<Type::Kind>(Type::I32 + TypeCode::kI32 - in.byte());
  }
  if (in.accept(TypeCode::kRef) || in.accept(TypeCode::kRefNull)) {
    return Type::reference(readHeapType(in, typeCount), code == TypeCode::kRefNull);
  }
  return Type::reference(readAbstractHeapType(in), true);
}

BlockType readBlockType(ByteReader& in, size_t typeCount) {
  if (in.accept(TypeCode::kEmptyBlock)) return {};
  if (isTypeCode(in.peek())) return readValueType(in, typeCount);
  return BlockType::ofIndex(checkTypeIndex(in, in.varSigned(33), typeCount));
}

Features readTypeSection(ByteReader& in, Module& module) {
  return TypeSectionReader(in, module).read();
}

}  // namespace whittle
