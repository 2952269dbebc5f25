// Prints a module's fields, in the order of their sections. Types go by index.

#include "wasm/print/printer.h"

#include "support/concat.h"
#include "wasm/entities.h"
#include "wasm/print/code_printer.h"

namespace whittle {
namespace {

class ModulePrinter {
 public:
  explicit ModulePrinter(const Module& module)
      : module_(module), identifiers_(module), code_(module, identifiers_, out_) {}

  std::string print() {
    identifiers_.resolveDuplicates();
    out_ = "(module";
    if (!module_.name.empty()) appendIdentifier(out_ += ' ', module_.name);
    for (u32 index = 0; index < module_.types.size(); index += module_.types[index].groupSize) {
      printGroup(index);
    }
    for (const EntityId import : importsInOrder(module_)) printImport(import);
    using enum ExternalKind;
    for (const ExternalKind kind : {Table, Memory, Tag, Global}) printDefinitions(kind);
    for (const Export& entry : module_.exports) printExport(entry);
    if (module_.start != kNone) printReference("\n  (start", Space::Function, module_.start);
    for (u32 index = 0; index < module_.elements.size(); ++index) printElement(index);
    printImpliedDeclarations();
    printDefinitions(Function);
    for (u32 index = 0; index < module_.data.size(); ++index) printData(index);
    for (const CustomSection& section : module_.customSections) printCustom(section);
    out_ += ")\n";
    return std::move(out_);
  }

 private:
  using Space = Identifiers::Space;

  void printReference(std::string_view opening, Space space, u32 index) {
    out_ += opening;
    identifiers_.appendUse(out_, space, index);
    out_ += ')';
  }

  void printGroup(u32 start) {
    const u32 size = module_.types[start].groupSize;
    if (size > 1) out_ += "\n  (rec";
    for (u32 index = start; index < start + size; ++index) {
      append(out_, {size > 1 ? "\n    " : "\n  ", "(type (;", index, ";) "});
      printTypeDefinition(module_.types[index]);
      out_ += ')';
    }
    if (size > 1) out_ += ')';
  }

  void printTypeDefinition(const TypeDefinition& type) {
    static constexpr const char* kOpenings[] = {"(func", "(struct", "(array"};
    const bool isSub = !type.isFinal || type.supertype != kNone;
    if (isSub) out_ += type.isFinal ? "(sub final " : "(sub ";
    if (type.supertype != kNone) append(out_, {type.supertype, " "});
    out_ += kOpenings[static_cast<u32>(type.kind)];
    code_.printSignature({type.params, type.results});
    const bool isStruct = type.kind == TypeDefinition::Kind::Struct;
    for (const Field& field : type.fields) {
      if (isStruct) out_ += " (field";
      printField(field);
      if (isStruct) out_ += ')';
    }
    out_ += isSub ? "))" : ")";
  }

  void printField(Field field) {
    append(out_,
           {field.isMutable ? " (mut " : " ", printType(field.type), field.isMutable ? ")" : ""});
  }

  void printLimits(const Limits& limits) {
    append(out_, {limits.is64 ? " i64 " : " ", limits.initial});
    if (limits.maximum) append(out_, {" ", *limits.maximum});
    if (limits.isShared) out_ += " shared";
  }

  void printConstant(const ConstantExpression& expression) {
    for (const Instr& instr : expression) {
      out_ += " (";
      code_.printInstr(instr);
      out_ += ')';
    }
  }

  // A lone instruction needs no `keyword` around it.
  void printWrappedConstant(const char* keyword, const ConstantExpression& expression) {
    if (expression.size() > 1) append(out_, {" (", keyword});
    printConstant(expression);
    if (expression.size() > 1) out_ += ')';
  }

  void printImport(EntityId id) {
    const Import& import = *module_.entity(id.kind, id.index).import;
    appendQuoted(out_ += "\n  (import ", import.module);
    appendQuoted(out_ += ' ', import.name);
    out_ += ' ';
    printEntity(id.kind, id.index);
    out_ += ')';
  }

  void printDefinitions(ExternalKind kind) {
    for (u32 index = module_.importCountOf(kind); index < module_.countOf(kind); ++index) {
      out_ += "\n  ";
      printEntity(kind, index);
    }
  }

  void printEntity(ExternalKind kind, u32 index) {
    if (kind == ExternalKind::Function) return code_.printFunction(index, 1);
    append(out_, {"(", keywordOf(kind)});
    identifiers_.appendDefinition(out_, static_cast<Space>(kind), index);
    if (kind == ExternalKind::Table) {
      const Table& table = module_.tables[index];
      printLimits(table.limits);
      append(out_, {" ", printType(table.type)});
      printConstant(table.initializer);
    } else if (kind == ExternalKind::Global) {
      const Global& global = module_.globals[index];
      printField({global.type, global.isMutable});
      printConstant(global.initializer);
    } else if (kind == ExternalKind::Memory) {
      printLimits(module_.memories[index].limits);
    } else {
      code_.printTypeUse(module_.tags[index].type);
    }
    out_ += ')';
  }

  void printExport(const Export& entry) {
    appendQuoted(out_ += "\n  (export ", entry.name);
    printReference(concat({" (", keywordOf(entry.kind)}), static_cast<Space>(entry.kind),
                   entry.index);
    out_ += ')';
  }

  void printElement(u32 index) {
    const ElementSegment& segment = module_.elements[index];
    out_ += "\n  (elem";
    identifiers_.appendDefinition(out_, Space::Element, index);
    if (segment.mode == SegmentMode::Declarative) out_ += " declare";
    if (segment.mode == SegmentMode::Active) {
      if (segment.table != 0) printReference(" (table", Space::Table, segment.table);
      printWrappedConstant("offset", segment.offset);
    }
    const bool asIndices = holdsOnlyFunctions(segment);
    append(out_, {" ", asIndices ? "func" : printType(segment.type)});
    for (const ConstantExpression& item : segment.items) {
      asIndices ? identifiers_.appendUse(out_, Space::Function, item[0].a)
                : printWrappedConstant("item", item);
    }
    out_ += ')';
  }

  void printImpliedDeclarations() {
    const std::vector<u32> functions = undeclaredFunctions(module_);
    if (functions.empty()) return;
    out_ += "\n  (elem declare func";
    for (const u32 function : functions) identifiers_.appendUse(out_, Space::Function, function);
    out_ += ')';
  }

  void printData(u32 index) {
    const DataSegment& segment = module_.data[index];
    out_ += "\n  (data";
    identifiers_.appendDefinition(out_, Space::Data, index);
    if (segment.mode == SegmentMode::Active) {
      if (segment.memory != 0) printReference(" (memory", Space::Memory, segment.memory);
      printWrappedConstant("offset", segment.offset);
    }
    appendQuoted(out_ += ' ', segment.bytes);
    out_ += ')';
  }

  void printCustom(const CustomSection& section) {
    // By SectionId. The text format has no name for the data count section, which the code follows.
    static constexpr const char* kPlaces[] = {
        "before first", "after type",   "after import", "after func",  "after table",
        "after memory", "after global", "after export", "after start", "after elem",
        "after code",   "after data",   "before code",  "after tag"};
    appendQuoted(out_ += "\n  (@custom ", section.name);
    append(out_, {" (", kPlaces[section.after], ") "});
    appendQuoted(out_, section.bytes);
    out_ += ')';
  }

  const Module& module_;
  std::string out_;
  Identifiers identifiers_;
  CodePrinter code_;
};

}  // namespace

std::string printModule(const Module& module) { return ModulePrinter(module).print(); }

}  // namespace whittle
