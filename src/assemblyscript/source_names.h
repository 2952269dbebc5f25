// What the name that asc gives a function says about it, for the wording of reports.

#pragma once

#include <string>
#include <string_view>

namespace whittle {

inline constexpr std::string_view kConstructorSuffix = "#constructor";

// From the standard library or a package, or made by the compiler or by Whittle.
inline bool isLibraryName(std::string_view name) { return name.starts_with('~'); }

// Part of the collector or the allocator.
inline bool isRuntimeName(std::string_view name) {
  return isLibraryName(name) && (name.starts_with("~lib/rt/") || !name.starts_with("~lib/"));
}

// Named after something of the user's, but written wholly or at its start by the compiler.
inline bool isGeneratedName(std::string_view name) {
  return name.ends_with(kConstructorSuffix) || name.starts_with("export:") ||
         name.contains("#get:") || name.contains("#set:") || name.contains('@');
}

// "~lib/array/Array<src/shapes/Circle>#push~slow" becomes "Array#push".
inline std::string shortName(std::string_view name) {
  std::string text;
  int depth = 0;
  for (const char letter : name) {
    if (letter == '<') ++depth;
    if (depth == 0) text.push_back(letter);
    if (letter == '>' && depth > 0) --depth;
    if (letter == '/' && depth == 0) text.clear();
  }
  // What follows marks a variant or a part of the function.
  return text.substr(0, text.find_first_of("~@", 1));
}

}  // namespace whittle
