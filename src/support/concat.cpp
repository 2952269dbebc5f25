#include "support/concat.h"

namespace whittle {

void append(std::string& out, TextPieces pieces) {
  for (const TextPiece& piece : pieces) {
    if (piece.isNumber) {
      out += std::to_string(piece.number);
    } else {
      out += piece.text;
    }
  }
}

std::string concat(TextPieces pieces) {
  std::string out;
  append(out, pieces);
  return out;
}

}  // namespace whittle
