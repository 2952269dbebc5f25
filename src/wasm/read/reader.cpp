// Reads and validates the standard sections in one pass. Bodies come last, so that all they may
// refer to is known and they can be read in parallel.

#include "wasm/binary.h"
#include "wasm/entities.h"
#include "wasm/limits.h"
#include "wasm/print/printer.h"
#include "wasm/read/body_reader.h"
#include "wasm/read/type_reader.h"
#include "wasm/sections/names.h"
#include "wasm/sections/sections.h"

namespace whittle {
namespace {

class ModuleReader {
 public:
  explicit ModuleReader(Module& module) : module_(module), constants_(module) {
    // Until the features are known, code is typed as if the module had them all.
    module.features = kAllFeatures;
  }

  void readSection(const StandardSection& section) {
    in_ = section.contents;
    readContents(section.id);
    in_.expectEnd();
  }

  void readCode(std::span<const Mapping> mappings, Workers& workers) {
    if (bodies_.size() != definedFunctionCount_) {
      in_.fail(ErrorCode::Malformed, {"the module declares ", definedFunctionCount_,
                                      " functions, but has ", bodies_.size(), " bodies"});
    }
    if (dataCount_ && *dataCount_ != module_.data.size()) {
      in_.fail(ErrorCode::Malformed, {"the data count does not match the data section"});
    }
    const BitSet declared = declaredFunctions(module_);
    const BodyScope scope{declared, dataCount_.has_value(), mappings};
    features_ |= readBodies(module_, bodies_, scope, constants_.vectorPool(), workers);
    module_.vectors = constants_.vectorPool().vectors();
    settleFeatures();
  }

 private:
  void readContents(SectionId id) {
    using enum SectionId;
    switch (id) {
      case Type: features_ |= readTypeSection(in_, module_); return;
      case Import: return readEach(in_.count("imports", kMaxImports), &ModuleReader::readImport);
      case Function:
        definedFunctionCount_ = in_.count("functions", kMaxFunctions);
        module_.functions.reserve(module_.functions.size() + definedFunctionCount_);
        return readEach(definedFunctionCount_, &ModuleReader::readFunction);
      case Table: return readEach(in_.count("tables", kMaxTables), &ModuleReader::readDefinedTable);
      case Memory: return readEach(in_.count("memories"), &ModuleReader::readMemory);
      case Tag: return readEach(in_.count("tags", kMaxTags), &ModuleReader::readTag);
      case Global:
        return readEach(in_.count("globals", kMaxGlobals), &ModuleReader::readDefinedGlobal);
      case Export: return readEach(in_.count("exports", kMaxExports), &ModuleReader::readExport);
      case Start: return readStart();
      case Element:
        return readEach(in_.count("element segments", kMaxElementSegments),
                        &ModuleReader::readElement);
      case DataCount:
        features_ |= Feature::BulkMemory;
        dataCount_ = in_.varU32();
        return;
      case Code: return readEach(in_.count("bodies", kMaxFunctions), &ModuleReader::locateBody);
      case Data:
        return readEach(in_.count("data segments", kMaxDataSegments), &ModuleReader::readData);
      case Custom: return;
    }
  }

  void readEach(u32 count, void (ModuleReader::*readOne)()) {
    for (u32 i = 0; i < count; ++i) (this->*readOne)();
  }

  [[noreturn]] void invalid(TextPieces message) const { in_.fail(ErrorCode::Invalid, message); }

  u32 checkIndex(const char* what, u32 index, size_t count) const {
    if (index >= count) invalid({"unknown ", what, " ", index});
    return index;
  }

  u32 readFunctionIndex() { return checkIndex("function", in_.varU32(), module_.functions.size()); }

  u32 readFunctionType() {
    const u32 index = checkIndex("type", in_.varU32(), module_.types.size());
    if (module_.types[index].kind != TypeDefinition::Kind::Function) {
      invalid({"type ", index, " is not a function type"});
    }
    return index;
  }

  Type readElementType() {
    const Type type = readValueType(in_, module_.types.size());
    if (!type.isReference()) in_.fail(ErrorCode::Malformed, {"expected a reference type"});
    if (type != kFuncRef) features_ |= featuresOf(type);
    return type;
  }

  ExternalKind readKind() {
    const u8 kind = in_.byte();
    if (kind > static_cast<u8>(ExternalKind::Tag)) in_.failOnByte("kind of import or export");
    return ExternalKind{kind};
  }

  Limits readLimits(u64 largest32, u64 largest64) {
    using Flag = LimitsFlag;
    const u8 flags = in_.byte();
    if (flags > (Flag::kHasMaximum | Flag::kShared | Flag::kIs64)) in_.failOnByte("limits flags");
    Limits limits{.initial = in_.varU64(),
                  .is64 = (flags & Flag::kIs64) != 0,
                  .isShared = (flags & Flag::kShared) != 0};
    if ((flags & Flag::kHasMaximum) != 0) limits.maximum = in_.varU64();
    const u64 maximum = limits.maximum.value_or(limits.initial);
    if (limits.initial > maximum) invalid({"the initial size is larger than the maximum"});
    const u64 largest = limits.is64 ? largest64 : largest32;
    if (maximum > largest) invalid({"the size must be at most ", largest});
    if (limits.is64) features_ |= Feature::Memory64;
    return limits;
  }

  void readImport() {
    Import import{std::string(in_.name()), std::string(in_.name()), importCount_++};
    Entity& entity = readImported(readKind());
    entity.import = std::move(import);
  }

  Entity& readImported(ExternalKind kind) {
    switch (kind) {
      case ExternalKind::Function: readFunction(); return module_.functions.back();
      case ExternalKind::Table: return addTable();
      case ExternalKind::Memory: readMemory(); return module_.memories.back();
      case ExternalKind::Tag: readTag(); return module_.tags.back();
      case ExternalKind::Global: break;
    }
    Global& global = module_.globals.emplace_back(readGlobalType());
    if (global.isMutable) features_ |= Feature::MutableGlobals;
    return global;
  }

  void readFunction() {
    FunctionDefinition& function = module_.functions.emplace_back();
    function.type = readFunctionType();
    function.inputIndex = static_cast<u32>(module_.functions.size() - 1);
  }

  Table& addTable() {
    Table& table = module_.tables.emplace_back();
    in_.checkLimit("tables", module_.tables.size(), kMaxTables);
    table.type = readElementType();
    table.limits = readLimits(UINT32_MAX, UINT64_MAX);
    if (table.limits.isShared)
      in_.fail(ErrorCode::Unsupported,
               {"the input uses the shared-everything threads proposal (a shared table)"});
    if (module_.tables.size() > 1) features_ |= Feature::ReferenceTypes;
    return table;
  }

  void readDefinedTable() {
    const bool hasInitializer = in_.accept(TypeCode::kTableWithInitializer);
    if (hasInitializer) in_.zeroByte();
    Table& table = addTable();
    if (hasInitializer) {
      features_ |= Feature::FunctionReferences;
      table.initializer = constants_.readConstant(in_, table.type);
    } else if (!table.type.isDefaultable()) {
      invalid({"a table of ", printType(table.type), " needs an initializer"});
    }
  }

  void readMemory() {
    constexpr u64 kMaxPages32 = u64{1} << 16;
    constexpr u64 kMaxPages64 = u64{1} << 48;
    in_.checkLimit("memories", module_.memories.size() + 1, kMaxMemories);
    const Limits limits = readLimits(kMaxPages32, kMaxPages64);
    if (limits.isShared && !limits.maximum) invalid({"a shared memory needs a maximum size"});
    if (limits.isShared) features_ |= Feature::Threads;
    if (!module_.memories.empty()) features_ |= Feature::MultiMemory;
    module_.memories.emplace_back().limits = limits;
  }

  void readTag() {
    in_.zeroByte();
    const u32 type = readFunctionType();
    if (!module_.types[type].results.empty()) invalid({"a tag cannot have results"});
    module_.tags.emplace_back().type = type;
  }

  Global readGlobalType() {
    Global global;
    global.type = readValueType(in_, module_.types.size());
    global.isMutable = in_.flag("mutability");
    features_ |= featuresOf(global.type);
    return global;
  }

  void readDefinedGlobal() {
    Global global = readGlobalType();
    global.initializer = constants_.readConstant(in_, global.type);
    module_.globals.push_back(std::move(global));
  }

  void readExport() {
    const std::string name(in_.name());
    if (!exportByName_.try_emplace(name, module_.exports.size()).second) {
      invalid({"two exports are named \"", name, "\""});
    }
    const ExternalKind kind = readKind();
    const u32 index = checkIndex(keywordOf(kind), in_.varU32(), module_.countOf(kind));
    if (kind == ExternalKind::Global && module_.globals[index].isMutable) {
      features_ |= Feature::MutableGlobals;
    }
    module_.exports.push_back({name, kind, index});
  }

  void readStart() {
    module_.start = readFunctionIndex();
    const Signature signature = module_.signatureOf(module_.start);
    if (!signature.params.empty() || !signature.results.empty()) {
      invalid({"the start function cannot have parameters or results"});
    }
  }

  u32 readSegmentFlags(u32 largest) {
    const u32 flags = in_.varU32();
    if (flags > largest) in_.fail(ErrorCode::Malformed, {"unknown segment flags ", flags});
    return flags;
  }

  void readElement() {
    using Flag = SegmentFlag;
    const u32 flags = readSegmentFlags(Flag::kInactive | Flag::kExplicit | Flag::kExpressions);
    const bool isExplicit = (flags & Flag::kExplicit) != 0;
    ElementSegment& segment = module_.elements.emplace_back();
    if ((flags & Flag::kInactive) != 0) {
      segment.mode = isExplicit ? SegmentMode::Declarative : SegmentMode::Passive;
      features_ |= isExplicit ? Feature::ReferenceTypes : Feature::BulkMemory;
    } else {
      segment.table = checkIndex("table", isExplicit ? in_.varU32() : 0, module_.tables.size());
      segment.offset =
          constants_.readConstant(in_, module_.tables[segment.table].limits.addressType());
    }
    readItems(segment, isExplicit || segment.mode != SegmentMode::Active,
              (flags & Flag::kExpressions) != 0);
    if (segment.mode == SegmentMode::Active &&
        !module_.isSubtype(segment.type, module_.tables[segment.table].type)) {
      invalid({"a segment of ", printType(segment.type), " does not fit table ", segment.table});
    }
  }

  void readItems(ElementSegment& segment, bool statesType, bool hasExpressions) {
    segment.type = hasExpressions ? kFuncRef : kFuncRef.asNonNullable();
    if (statesType && hasExpressions) segment.type = readElementType();
    if (statesType && !hasExpressions) in_.zeroByte();
    segment.items.resize(in_.count("elements in a segment", kMaxSegmentItems));
    for (ConstantExpression& item : segment.items) {
      item = hasExpressions ? constants_.readConstant(in_, segment.type)
                            : ConstantExpression{Instr::of(Op::RefFunc, readFunctionIndex())};
    }
  }

  void locateBody() { bodies_.push_back(in_.sized("function body")); }

  void readData() {
    const u32 flags = readSegmentFlags(SegmentFlag::kExplicit);
    DataSegment& segment = module_.data.emplace_back();
    if (flags == SegmentFlag::kInactive) {
      segment.mode = SegmentMode::Passive;
      features_ |= Feature::BulkMemory;
    } else {
      segment.memory = checkIndex("memory", flags == 0 ? 0 : in_.varU32(), module_.memories.size());
      segment.offset =
          constants_.readConstant(in_, module_.memories[segment.memory].limits.addressType());
    }
    const std::span<const u8> bytes = in_.bytes(in_.varU32());
    segment.bytes.assign(bytes.begin(), bytes.end());
  }

  void settleFeatures() {
    Features features = features_ | constants_.features() | Feature::Mvp;
    // A tag that nothing catches fits either form of exceptions, so assume the older.
    if (!module_.tags.empty() && !features.has(Feature::Exceptions))
      features |= Feature::LegacyExceptions;
    module_.features = withPrerequisites(features);
    if (module_.features.has(Feature::FunctionReferences)) return;
    for (ElementSegment& segment : module_.elements) segment.type = segment.type.asNullable();
  }

  Module& module_;
  CodeReader constants_;
  ByteReader in_;
  Features features_;
  u32 importCount_ = 0;
  u32 definedFunctionCount_ = 0;
  std::optional<u32> dataCount_;
  std::vector<ByteReader> bodies_;
  std::unordered_map<std::string, u32> exportByName_;
};

}  // namespace

Module readModule(std::span<const u8> bytes, const std::optional<std::string>& mappings,
                  Workers& workers, std::vector<std::string>& warnings) {
  Sections sections = splitSections(bytes, mappings.has_value(), warnings);
  Module module;
  module.customSections = std::move(sections.custom);
  ModuleReader reader(module);
  for (const StandardSection& section : sections.standard) reader.readSection(section);
  try {
    reader.readCode(decodeMappings(mappings ? *mappings : std::string_view(), module.locations),
                    workers);
  } catch (Error& error) {
    if (error.functionIndex == kNone || !sections.names) throw;
    readNames(*sections.names, module);
    error.functionName = module.functions[error.functionIndex].name;
    throw;
  }
  if (sections.names && !readNames(*sections.names, module)) {
    warnings.emplace_back("the name section is malformed, so some names were ignored");
  }
  return module;
}

}  // namespace whittle
