// Prints instructions and functions.

#pragma once

#include "wasm/print/text.h"

namespace whittle {

class CodePrinter {
 public:
  CodePrinter(const Module& module, Identifiers& identifiers, std::string& out)
      : module_(module), identifiers_(identifiers), out_(out) {}

  // From "(func" to its closing parenthesis. Further lines are indented by `margin` levels.
  void printFunction(u32 function, u32 margin);
  void printInstr(const Instr& instr);
  // These start with a space.
  void printSignature(Signature signature);
  void printTypeUse(u32 type);

 private:
  using Space = Identifiers::Space;

  void printTypes(const char* keyword, std::span<const Type> types);
  void printLocals(const char* keyword, std::span<const Type> locals, u32 first);
  void printBody(u32 margin);
  void startLine(u32 level);
  void numberLabels();
  void printLabel(u32 label);
  void printOpener(const Instr& instr);
  void printAccess(const Instr& instr);
  void printVector(const Instr& instr);
  void printUse(Space space, u32 index) { identifiers_.appendUse(out_, space, index); }
  // The first memory and the first table go without saying.
  void printUnlessFirst(Space space, u32 index);

  const Module& module_;
  Identifiers& identifiers_;
  std::string& out_;
  const Code* code_ = nullptr;
  // Counted from 1 in the order of the text, and 0 for a label that nothing names.
  std::vector<u32> labelNumbers_;
  u32 depth_ = 0;
};

}  // namespace whittle
