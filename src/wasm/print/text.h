// The tokens of the text format, and the identifiers of a module's items.

#pragma once

#include <string>
#include <string_view>

#include "wasm/module.h"

namespace whittle {

void appendQuoted(std::string& out, std::span<const u8> bytes);
void appendQuoted(std::string& out, std::string_view text);
// With its `$`.
void appendIdentifier(std::string& out, std::string_view name);
// The shortest decimal that reads back as the same bits.
void appendFloat(std::string& out, u64 bits, Type type);

// Decides how each item is referred to: by its name if it has one, else by its index.
class Identifiers {
 public:
  // The first five are the ExternalKinds.
  enum class Space : u8 { Function, Table, Memory, Global, Tag, Element, Data, Local };

  explicit Identifiers(const Module& module) : module_(module) {}

  // Of items that share a name only the first keeps it. This takes a pass over the module, which is
  // too slow for printing one function, so without it the text may be ambiguous.
  void resolveDuplicates();
  void setLocalNames(std::span<const std::string> names);

  // Each starts with a space.
  void appendUse(std::string& out, Space space, u32 index) const;
  void appendDefinition(std::string& out, Space space, u32 index) const;
  bool hasName(Space space, u32 index) const { return !usableName(space, index).empty(); }

 private:
  static constexpr u32 kSpaceCount = static_cast<u32>(Space::Local) + 1;

  size_t countOf(Space space) const;
  std::string_view givenName(Space space, u32 index) const;
  std::string_view usableName(Space space, u32 index) const;
  void resolveDuplicates(Space space);

  const Module& module_;
  std::span<const std::string> localNames_;
  std::array<std::vector<u8>, kSpaceCount> isDuplicate_;
};

}  // namespace whittle
