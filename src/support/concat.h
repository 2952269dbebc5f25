#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "support/integers.h"

namespace whittle {

// Text, or a number to be written in decimal.
struct TextPiece {
  TextPiece(const char* text) : text(text) {}
  TextPiece(std::string_view text) : text(text) {}
  TextPiece(const std::string& text) : text(text) {}
  TextPiece(u64 number) : number(number), isNumber(true) {}

  std::string_view text;
  u64 number = 0;
  bool isNumber = false;
};

using TextPieces = std::initializer_list<TextPiece>;

// Far less code at each use than a chain of `+`.
void append(std::string& out, TextPieces pieces);
std::string concat(TextPieces pieces);

}  // namespace whittle
