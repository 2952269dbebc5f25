// Writes a module. Bodies are encoded first and in parallel, since earlier sections depend on them.

#include "wasm/binary.h"
#include "wasm/entities.h"
#include "wasm/sections/names.h"
#include "wasm/write/code_writer.h"

namespace whittle {
namespace {

class ModuleWriter {
 public:
  ModuleWriter(const Module& module, const WriteOptions& options)
      : module_(module), options_(options) {}

  WrittenModule write(Workers& workers) {
    encodeBodies(workers);
    out_.text(kWasmMagic);
    out_.text(kWasmVersion);
    writeCustomSections(SectionId::Custom);
    for (const SectionId id : kSectionOrder) {
      writeSection(id);
      // LLVM's tools want the names before other trailing sections, such as "producers".
      if (id == kSectionOrder.back() && options_.names) writeNames();
      writeCustomSections(id);
    }
    if (!options_.sourceMapUrl.empty()) {
      writeCustom("sourceMappingURL", [&] { out_.name(options_.sourceMapUrl); });
    }
    return {out_.take(), encodeMappings(mappings_, module_.locations), std::move(bodyBytes_)};
  }

 private:
  void encodeBodies(Workers& workers) {
    const u32 count = static_cast<u32>(module_.functions.size());
    bodies_.resize(count);
    workers.forEach(count, [&](u32 index) {
      const FunctionDefinition& function = module_.functions[index];
      if (!function.import) bodies_[index] = encodeBody(module_, function, options_.mappings);
    });
    for (const EncodedBody& body : bodies_) {
      bodyBytes_.push_back(static_cast<u32>(body.bytes.size()));
      needsDataCount_ |= body.namesDataSegment;
    }
    for (const u32 function : undeclaredFunctions(module_)) {
      undeclared_.items.push_back({Instr::of(Op::RefFunc, function)});
    }
  }

  void writeSection(SectionId id) {
    using enum SectionId;
    const auto writeDefined = [&](ExternalKind kind) {
      writeVector(id, module_.importCountOf(kind), module_.countOf(kind),
                  [&](u32 i) { writeEntity(kind, i); });
    };
    switch (id) {
      case Type: return writeTypes();
      case Import: return writeImports();
      case Function: return writeDefined(ExternalKind::Function);
      case Table: return writeDefined(ExternalKind::Table);
      case Memory: return writeDefined(ExternalKind::Memory);
      case Tag: return writeDefined(ExternalKind::Tag);
      case Global: return writeDefined(ExternalKind::Global);
      case Export:
        return writeVector(id, 0, module_.exports.size(),
                           [&](u32 i) { writeExport(module_.exports[i]); });
      case Start:
        if (module_.start != kNone) writeNumberSection(id, module_.start);
        return;
      case Element: return writeElements();
      case DataCount:
        if (needsDataCount_) writeNumberSection(id, module_.data.size());
        return;
      case Code: return writeCode();
      case Data:
        return writeVector(id, 0, module_.data.size(), [&](u32 i) { writeData(module_.data[i]); });
      case Custom: return;
    }
  }

  // A section of the items from `begin` up to `end`, or nothing if there are none.
  void writeVector(SectionId id, u32 begin, size_t end, FunctionRef<void(u32)> writeItem) {
    if (begin == end) return;
    out_.byte(static_cast<u8>(id));
    out_.sized([&] {
      out_.varU32(end - begin);
      for (u32 index = begin; index < end; ++index) writeItem(index);
    });
  }

  void writeNumberSection(SectionId id, size_t number) {
    out_.byte(static_cast<u8>(id));
    out_.sized([&] { out_.varU32(number); });
  }

  void writeCustom(std::string_view name, FunctionRef<void()> writeContents) {
    out_.byte(static_cast<u8>(SectionId::Custom));
    out_.sized([&] {
      out_.name(name);
      writeContents();
    });
  }

  void writeCustomSections(SectionId after) {
    for (const CustomSection& section : module_.customSections) {
      if (SectionId{section.after} == after)
        writeCustom(section.name, [&] { out_.bytes(section.bytes); });
    }
  }

  void writeNames() {
    const std::vector<u8> names = encodeNames(module_);
    if (!names.empty()) writeCustom("name", [&] { out_.bytes(names); });
  }

  void writeTypes() {
    const std::vector<TypeDefinition>& types = module_.types;
    u32 groupCount = 0;
    for (u32 index = 0; index < types.size(); index += types[index].groupSize) ++groupCount;
    u32 next = 0;
    writeVector(SectionId::Type, 0, groupCount, [&](u32) {
      const u32 size = types[next].groupSize;
      if (size > 1) {
        out_.byte(TypeCode::kRecursionGroup);
        out_.varU32(size);
      }
      for (u32 i = 0; i < size; ++i) writeType(types[next++]);
    });
  }

  void writeType(const TypeDefinition& type) {
    using Kind = TypeDefinition::Kind;
    if (!type.isFinal || type.supertype != kNone) {
      out_.byte(type.isFinal ? TypeCode::kSubFinal : TypeCode::kSub);
      out_.varU32(type.supertype == kNone ? 0 : 1);
      if (type.supertype != kNone) out_.varU32(type.supertype);
    }
    if (type.kind == Kind::Function) {
      out_.byte(TypeCode::kFunction);
      for (const std::vector<Type>* list : {&type.params, &type.results}) {
        out_.varU32(list->size());
        for (const Type item : *list) out_.type(item);
      }
      return;
    }
    out_.byte(type.kind == Kind::Struct ? TypeCode::kStruct : TypeCode::kArray);
    if (type.kind == Kind::Struct) out_.varU32(type.fields.size());
    for (const Field& field : type.fields) writeField(field);
  }

  void writeField(Field field) {
    out_.type(field.type);
    out_.byte(field.isMutable ? 1 : 0);
  }

  void writeLimits(const Limits& limits) {
    using Flag = LimitsFlag;
    out_.byte((limits.maximum ? Flag::kHasMaximum : 0) | (limits.isShared ? Flag::kShared : 0) |
              (limits.is64 ? Flag::kIs64 : 0));
    out_.varU64(limits.initial);
    if (limits.maximum) out_.varU64(*limits.maximum);
  }

  void writeImports() {
    const std::vector<EntityId> imports = importsInOrder(module_);
    writeVector(SectionId::Import, 0, imports.size(), [&](u32 i) {
      const auto [kind, index] = imports[i];
      const Import& import = *module_.entity(kind, index).import;
      out_.name(import.module);
      out_.name(import.name);
      out_.byte(static_cast<u8>(kind));
      writeEntity(kind, index);
    });
  }

  // Its type, and for a definition its initializer.
  void writeEntity(ExternalKind kind, u32 index) {
    switch (kind) {
      case ExternalKind::Function: return out_.varU32(module_.functions[index].type);
      case ExternalKind::Table: return writeTable(module_.tables[index]);
      case ExternalKind::Memory: return writeLimits(module_.memories[index].limits);
      case ExternalKind::Tag: out_.byte(0); return out_.varU32(module_.tags[index].type);
      case ExternalKind::Global: break;
    }
    const Global& global = module_.globals[index];
    writeField({global.type, global.isMutable});
    if (!global.import) writeConstant(out_, module_, global.initializer);
  }

  void writeTable(const Table& table) {
    if (!table.initializer.empty()) {
      out_.byte(TypeCode::kTableWithInitializer);
      out_.byte(0);
    }
    out_.type(table.type);
    writeLimits(table.limits);
    if (!table.initializer.empty()) writeConstant(out_, module_, table.initializer);
  }

  void writeExport(const Export& entry) {
    out_.name(entry.name);
    out_.byte(static_cast<u8>(entry.kind));
    out_.varU32(entry.index);
  }

  void writeElements() {
    const size_t count = module_.elements.size();
    writeVector(SectionId::Element, 0, count + (undeclared_.items.empty() ? 0 : 1),
                [&](u32 i) { writeElement(i < count ? module_.elements[i] : undeclared_); });
  }

  void writeElement(const ElementSegment& segment) {
    using Flag = SegmentFlag;
    const bool asIndices = holdsOnlyFunctions(segment);
    const bool isActive = segment.mode == SegmentMode::Active;
    const bool isExplicit = isActive
                                ? segment.table != 0 || !(asIndices || segment.type == kFuncRef)
                                : segment.mode == SegmentMode::Declarative;
    out_.varU32((isActive ? 0 : Flag::kInactive) | (isExplicit ? Flag::kExplicit : 0) |
                (asIndices ? 0 : Flag::kExpressions));
    if (isActive && isExplicit) out_.varU32(segment.table);
    if (isActive) writeConstant(out_, module_, segment.offset);
    if (!isActive || isExplicit) asIndices ? out_.byte(0) : out_.type(segment.type);
    out_.varU32(segment.items.size());
    for (const ConstantExpression& item : segment.items) {
      asIndices ? out_.varU32(item[0].a) : writeConstant(out_, module_, item);
    }
  }

  void writeData(const DataSegment& segment) {
    if (segment.mode == SegmentMode::Active) {
      if (segment.memory != 0) out_.varU32(SegmentFlag::kExplicit);
      out_.varU32(segment.memory);  // For memory 0 this is the flags.
      writeConstant(out_, module_, segment.offset);
    } else {
      out_.varU32(SegmentFlag::kInactive);
    }
    out_.varU32(segment.bytes.size());
    out_.bytes(segment.bytes);
  }

  // The size is worked out first, so that each body is copied once and knows its final offset.
  void writeCode() {
    const auto bodies = std::span(bodies_).subspan(module_.importCountOf(ExternalKind::Function));
    if (bodies.empty()) return;
    ByteCounter counts;
    counts.varU32(bodies.size());
    size_t codeBytes = 0;
    for (const EncodedBody& body : bodies) {
      counts.varU32(body.bytes.size());
      codeBytes += body.bytes.size();
    }
    out_.byte(static_cast<u8>(SectionId::Code));
    out_.varU32(counts.size() + codeBytes);
    out_.reserve(out_.size() + counts.size() + codeBytes);
    out_.varU32(bodies.size());
    for (EncodedBody& body : bodies) {
      out_.varU32(body.bytes.size());
      for (const auto [offset, loc] : body.mappings) {
        if (loc != (mappings_.empty() ? 0 : mappings_.back().loc))
          mappings_.push_back({out_.size() + offset, loc});
      }
      out_.bytes(body.bytes);
      body = {};
    }
  }

  const Module& module_;
  const WriteOptions& options_;
  ByteWriter out_;
  std::vector<EncodedBody> bodies_;
  std::vector<u32> bodyBytes_;
  std::vector<Mapping> mappings_;
  bool needsDataCount_ = false;
  ElementSegment undeclared_{.mode = SegmentMode::Declarative, .type = kFuncRef};
};

}  // namespace

WrittenModule writeModule(const Module& module, const WriteOptions& options, Workers& workers) {
  return ModuleWriter(module, options).write(workers);
}

}  // namespace whittle
