// The outermost layer of a binary: what kind of file it is, and where its sections lie.

#pragma once

#include <optional>

#include "wasm/encoding.h"
#include "wasm/module.h"
#include "wasm/read/byte_reader.h"

namespace whittle {

struct StandardSection {
  SectionId id;
  ByteReader contents;
};

struct Sections {
  std::vector<StandardSection> standard;  // Checked to be in order.
  std::vector<CustomSection> custom;      // Those that stay true when the code changes.
  std::optional<ByteReader> names;
};

// Warns of each kind of custom section that it leaves out.
Sections splitSections(std::span<const u8> file, bool hasSourceMap,
                       std::vector<std::string>& warnings);

}  // namespace whittle
