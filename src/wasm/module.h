// A module in memory. In each index space the imports come first.

#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "wasm/code.h"

namespace whittle {

// Without its `end`.
using ConstantExpression = std::vector<Instr>;

enum class ExternalKind : u8 { Function, Table, Memory, Global, Tag };
inline constexpr std::array kExternalKinds = {ExternalKind::Function, ExternalKind::Table,
                                              ExternalKind::Memory, ExternalKind::Global,
                                              ExternalKind::Tag};

struct Import {
  std::string module, name;
  u32 order = 0;  // Its place in the import section.
};

// What every indexed thing has.
struct Entity {
  std::string name;
  std::optional<Import> import;
  // A later pass will look it up by name, so it is neither removed nor merged with another.
  bool isPinned = false;
};

struct Limits {
  Type addressType() const { return is64 ? Type::I64 : Type::I32; }

  u64 initial = 0;
  std::optional<u64> maximum;
  bool is64 = false;
  bool isShared = false;
};

struct FunctionDefinition : Entity {
  u32 type = 0;
  Code code;
  // By local index, and empty once a pass renumbers the locals.
  std::vector<std::string> localNames;
  // Its index and body size in the input; kNone and 0 for one that a pass made.
  u32 inputIndex = kNone;
  u32 inputBytes = 0;
  // What a call to it may do.
  Effects effects = kAnyCall;
  // It may run often, and must not come out slower than from asc, even at a size level.
  bool keepsSpeed = false;
  // Such a function that a loop calls directly, and that an engine might inline.
  bool isCalledOften = false;
  bool isPadding = false;  // See invite_inlining.cpp.
};

struct Table : Entity {
  Type type;
  Limits limits;
  ConstantExpression initializer;  // Empty for null.
};

struct Memory : Entity {
  Limits limits;
};

struct Global : Entity {
  Type type;
  bool isMutable = false;
  ConstantExpression initializer;
};

struct Tag : Entity {
  u32 type = 0;
};

struct Export {
  std::string name;
  ExternalKind kind;
  u32 index;
};

enum class SegmentMode : u8 { Active, Passive, Declarative };

struct ElementSegment {
  std::string name;
  SegmentMode mode = SegmentMode::Active;
  u32 table = 0;
  ConstantExpression offset;
  Type type;
  // A function index is held as a ref.func; the writer picks the shortest encoding.
  std::vector<ConstantExpression> items;
};

struct DataSegment {
  std::string name;
  SegmentMode mode = SegmentMode::Active;
  u32 memory = 0;
  ConstantExpression offset;
  std::vector<u8> bytes;
};

struct CustomSection {
  std::string name;
  std::vector<u8> bytes;
  u8 after = 0;  // The id of the standard section that it follows, or 0 at the start.
};

// A position in a source map, counted from 0.
struct SourcePosition {
  u32 source = kNone, line = 0, column = 0, name = kNone;
};

using Vector128 = std::array<u8, 16>;

struct MadeVectors;  // See vectors.cpp.

struct Signature {
  std::span<const Type> params, results;
};

class InlinedCalls;

struct Module {
  Signature signatureOfType(u32 type) const { return {types[type].params, types[type].results}; }
  Signature signatureOf(u32 function) const { return signatureOfType(functions[function].type); }
  // `single` is storage for a lone result.
  Signature signatureOf(BlockType type, Type& single) const;
  // Finds or adds a plain function type.
  u32 functionType(std::span<const Type> params, std::span<const Type> results);
  // kNone if there is none.
  u32 findFunctionType(std::span<const Type> params, std::span<const Type> results) const;

  // The immediate that stands for a vector, and back. Function passes may call these in parallel.
  u32 internVector(const Vector128& vector) const;
  Vector128 vectorAt(u32 immediate) const;

  u32 countOf(ExternalKind kind) const;
  u32 importCountOf(ExternalKind kind) const;
  const Entity& entity(ExternalKind kind, u32 index) const;

  bool isSubtype(Type sub, Type super) const;
  bool areSubtypes(std::span<const Type> subs, std::span<const Type> supers) const;
  // Any, Func, Extern or Exn: the top of the hierarchy that `heap` is in.
  HeapType topOf(HeapType heap) const;
  // Void if there is none.
  Type leastUpperBound(Type first, Type second) const;

  // The table's effects, refined: an immutable global or field is not read, a call does what its
  // callee does, and an access to shared memory is also Host.
  Effects effectsOf(const Instr& instr) const;

  std::string name;
  std::vector<TypeDefinition> types;
  std::vector<FunctionDefinition> functions;
  std::vector<Table> tables;
  std::vector<Memory> memories;
  std::vector<Global> globals;
  std::vector<Tag> tags;
  std::vector<Export> exports;
  u32 start = kNone;
  std::vector<ElementSegment> elements;
  std::vector<DataSegment> data;
  std::vector<CustomSection> customSections;

  // The input's immediates of v128.const and i8x16.shuffle. The first is all zeros.
  std::vector<Vector128> vectors{Vector128{}};
  mutable std::shared_ptr<MadeVectors> madeVectors;
  // By SourceLoc. A pass on SSA may meet a chain instead, and so asks sourcePlaceOf.
  std::vector<SourcePosition> locations{SourcePosition{}};
  // Set while the code is in SSA form, if a report is wanted.
  InlinedCalls* inlinedCalls = nullptr;
  // What the output may use.
  Features features = Feature::Mvp;
  // False if the input's code named no data segment; no pass makes it name one.
  bool codeMayNameData = true;
};

}  // namespace whittle
