#include "wasm/print/text.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <unordered_map>

#include "support/concat.h"
#include "wasm/read/byte_reader.h"

namespace whittle {
namespace {

bool isPrintable(u8 byte) { return byte >= ' ' && byte <= '~'; }

bool isIdentifierChar(char c) {
  return isPrintable(c) && !std::string_view(" \",;()[]{}").contains(c);
}

void appendNan(std::string& out, u64 bits, u32 width, u32 payloadBits) {
  const u64 payload = bits & ((u64{1} << payloadBits) - 1);
  out += bits >> (width - 1) != 0 ? "-nan" : "nan";
  if (payload == u64{1} << (payloadBits - 1)) return;
  char text[24];
  std::snprintf(text, sizeof text, ":0x%llx", static_cast<unsigned long long>(payload));
  out += text;
}

}  // namespace

void appendQuoted(std::string& out, std::span<const u8> bytes) {
  out += '"';
  for (const u8 byte : bytes) {
    if (isPrintable(byte) && byte != '"' && byte != '\\') {
      out += static_cast<char>(byte);
    } else {
      out += '\\';
      out.append(hexByte(byte), 2);
    }
  }
  out += '"';
}

void appendQuoted(std::string& out, std::string_view text) {
  appendQuoted(out, {reinterpret_cast<const u8*>(text.data()), text.size()});
}

void appendIdentifier(std::string& out, std::string_view name) {
  out += '$';
  if (std::ranges::all_of(name, isIdentifierChar)) {
    out += name;
  } else {
    appendQuoted(out, name);
  }
}

// std::to_chars would do this too, but its tables are a tenth of the optimizer's size.
void appendFloat(std::string& out, u64 bits, Type type) {
  const bool isSingle = type == Type::F32;
  const double value =
      isSingle ? std::bit_cast<float>(static_cast<u32>(bits)) : std::bit_cast<double>(bits);
  if (std::isnan(value))
    return isSingle ? appendNan(out, bits, 32, 23) : appendNan(out, bits, 64, 52);
  constexpr int kDigitsOfAnyDouble = 17;
  char text[32];
  for (int digits = isSingle ? 6 : 15; digits <= kDigitsOfAnyDouble; ++digits) {
    std::snprintf(text, sizeof text, "%.*g", digits, value);
    if ((isSingle ? std::strtof(text, nullptr) : std::strtod(text, nullptr)) == value) break;
  }
  out += text;
}

size_t Identifiers::countOf(Space space) const {
  switch (space) {
    case Space::Element: return module_.elements.size();
    case Space::Data: return module_.data.size();
    case Space::Local: return localNames_.size();
    default: return module_.countOf(static_cast<ExternalKind>(space));
  }
}

std::string_view Identifiers::usableName(Space space, u32 index) const {
  const std::vector<u8>& isDuplicate = isDuplicate_[static_cast<u32>(space)];
  if (index < isDuplicate.size() && isDuplicate[index] != 0) return {};
  return givenName(space, index);
}

std::string_view Identifiers::givenName(Space space, u32 index) const {
  if (index >= countOf(space)) return {};
  switch (space) {
    case Space::Element: return module_.elements[index].name;
    case Space::Data: return module_.data[index].name;
    case Space::Local: return localNames_[index];
    default: return module_.entity(static_cast<ExternalKind>(space), index).name;
  }
}

void Identifiers::resolveDuplicates(Space space) {
  std::vector<u8>& isDuplicate = isDuplicate_[static_cast<u32>(space)];
  isDuplicate.assign(countOf(space), 0);
  std::unordered_map<std::string, u32> firstWithName;
  for (u32 index = 0; index < isDuplicate.size(); ++index) {
    const std::string name(usableName(space, index));
    if (!firstWithName.try_emplace(name, index).second) isDuplicate[index] = 1;
  }
}

void Identifiers::resolveDuplicates() {
  for (u32 space = 0; space < kSpaceCount; ++space) resolveDuplicates(static_cast<Space>(space));
}

void Identifiers::setLocalNames(std::span<const std::string> names) {
  localNames_ = names;
  resolveDuplicates(Space::Local);
}

void Identifiers::appendUse(std::string& out, Space space, u32 index) const {
  out += ' ';
  const std::string_view name = usableName(space, index);
  name.empty() ? append(out, {index}) : appendIdentifier(out, name);
}

void Identifiers::appendDefinition(std::string& out, Space space, u32 index) const {
  if (hasName(space, index)) return appendUse(out, space, index);
  append(out, {" (;", index, ";)"});
  // A name that an earlier item has cannot be an identifier.
  const std::string_view name = givenName(space, index);
  if (name.empty()) return;
  appendQuoted(out += " (@name ", name);
  out += ')';
}

}  // namespace whittle
