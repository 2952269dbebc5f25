#include "wasm/sections/sections.h"

#include <algorithm>

#include "wasm/limits.h"

namespace whittle {
namespace {

// By SectionId.
constexpr std::array kSectionTitles = {
    "custom section", "type section",   "import section",     "function section", "table section",
    "memory section", "global section", "export section",     "start section",    "element section",
    "code section",   "data section",   "data count section", "tag section"};

struct StaleSection {
  std::string_view prefix;
  const char* warning;
};

// The custom sections that hold offsets into the code.
constexpr StaleSection kStaleSections[] = {
    {".debug_", "DWARF debug information was removed: it would not describe the rewritten code"},
    {"external_debug_info",
     "the link to external DWARF (external_debug_info) was removed: it would not describe the "
     "rewritten code"},
    {"metadata.code.",
     "branch hints and other code annotations (metadata.code.*) were removed: they hold code "
     "offsets"},
    {"reloc.", "relocations (reloc.*) were removed: they hold code offsets"},
    {"sourceMappingURL",
     "the link to a source map (sourceMappingURL) was removed: pass the map in to have it updated"},
};

const char* describeOtherFile(std::string_view text) {
  if (text.empty()) return "the input is empty";
  if (text.starts_with("\x1f\x8b")) return "the input is gzip-compressed: decompress it first";
  if (text.starts_with("!<arch>")) return "the input is an archive of object files: link it first";
  if (text.starts_with("BC\xc0\xde")) return "the input is LLVM bitcode: compile and link it first";
  if (text.starts_with("\177ELF")) return "the input is a native ELF file, not WebAssembly";
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
  if (text.starts_with('(') || text.starts_with(";;")) {
    return "the input looks like WebAssembly text: assemble it to a binary first";
  }
  if (text.starts_with('<')) return "the input looks like HTML: a download may have failed";
  return "the input is not WebAssembly: it does not start with \\0asm";
}

void readHeader(ByteReader& in, std::span<const u8> file) {
  const std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
  if (text.empty() || !kWasmMagic.starts_with(text.substr(0, kWasmMagic.size()))) {
    in.fail(ErrorCode::NotWasm, {describeOtherFile(text)});
  }
  in.checkLimit("bytes in the module", file.size(), kMaxModuleBytes);
  in.bytes(kWasmMagic.size());
  const u64 version = ByteReader(in).littleEndian(kWasmVersion.size());
  constexpr u64 kComponentLayer = 1;
  if (version >> 16 == kComponentLayer) {
    in.fail(ErrorCode::Unsupported,
            {"the input is a component: optimize its core modules before composing them"});
  }
  if (version != 1) in.fail(ErrorCode::Malformed, {"unknown binary version ", version});
  in.bytes(kWasmVersion.size());
}

class SectionSplitter {
 public:
  SectionSplitter(bool hasSourceMap, std::vector<std::string>& warnings)
      : hasSourceMap_(hasSourceMap), warnings_(warnings) {}

  Sections split(ByteReader& in) {
    while (!in.atEnd()) {
      const u8 id = in.byte();
      if (id >= kSectionTitles.size()) in.failOnByte("section id");
      const ByteReader contents = in.sized(kSectionTitles[id]);
      id == 0 ? addCustom(contents) : addStandard(id, contents);
    }
    // What came last stays last, even if the output has sections that the input lacks.
    for (CustomSection& section : sections_.custom) {
      if (section.after != 0 && section.after == lastId_)
        section.after = static_cast<u8>(kSectionOrder.back());
    }
    return std::move(sections_);
  }

 private:
  void addStandard(u8 id, const ByteReader& contents) {
    while (rank_ < kSectionOrder.size() && kSectionOrder[rank_] != SectionId{id}) ++rank_;
    if (rank_++ == kSectionOrder.size()) {
      contents.fail(ErrorCode::Malformed,
                    {"the ", kSectionTitles[id], " is repeated or out of order"});
    }
    sections_.standard.push_back({SectionId{id}, contents});
    lastId_ = id;
  }

  void addCustom(ByteReader contents) {
    const std::string_view name = contents.name();
    if (name == "linking") {
      contents.fail(ErrorCode::Unsupported,
                    {"the input is an object file (it has a linking section): link it first"});
    }
    if (name == "name") {
      sections_.names = contents;
    } else if (!dropIfStale(name)) {
      const std::span<const u8> bytes = contents.bytes(contents.remaining());
      sections_.custom.push_back({std::string(name), {bytes.begin(), bytes.end()}, lastId_});
    }
  }

  bool dropIfStale(std::string_view name) {
    if (hasSourceMap_ && name == "sourceMappingURL") return true;
    for (const auto& [prefix, warning] : kStaleSections) {
      if (!name.starts_with(prefix)) continue;
      if (!std::ranges::contains(warnings_, warning)) warnings_.emplace_back(warning);
      return true;
    }
    return false;
  }

  bool hasSourceMap_;
  std::vector<std::string>& warnings_;
  Sections sections_;
  size_t rank_ = 0;  // The first place in kSectionOrder that may still come.
  u8 lastId_ = 0;
};

}  // namespace

Sections splitSections(std::span<const u8> file, bool hasSourceMap,
                       std::vector<std::string>& warnings) {
  ByteReader in(file, "file");
  readHeader(in, file);
  return SectionSplitter(hasSourceMap, warnings).split(in);
}

}  // namespace whittle
