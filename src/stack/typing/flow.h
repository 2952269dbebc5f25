// Which instruction produces each value on the stack, and which consumes it.
//
// No value leaves its block. An opening instruction consumes the block's parameters outside and
// produces them anew inside, as `else` and `catch` produce their arm's inputs. What ends an arm
// consumes the results, and `end` produces them anew outside. An instruction that never falls
// through consumes all that is left in its block, and produces what the code after it finds
// missing.

#pragma once

#include <vector>

#include "stack/typing/typing.h"

namespace whittle {

// Instructions are named by their position in the code. Linear to build.
class StackFlow {
 public:
  struct Value {
    u32 producer;
    u32 consumer;
  };

  StackFlow(const Module& module, u32 function, const Code& code);

  const FunctionTyping& typing() const { return typing_; }
  const Value& operator[](u32 value) const { return values_[value]; }

  // The values that an instruction consumes, from the deepest to the top.
  std::span<const u32> operandsOf(u32 position) const {
    const u32 first = instrs_[position].firstOperand;
    return std::span(operands_).subspan(first, instrs_[position + 1].firstOperand - first);
  }
  // Likewise those that it produces.
  std::vector<u32> resultsOf(u32 position) const;

  // For what ends an arm, the instruction that opened the block; kNone for the body.
  u32 openerOf(u32 armEnd) const { return instrs_[armEnd].opener; }
  // Whether control never gets past this `end`.
  bool isEndless(u32 end) const { return instrs_[end].isEndless; }

  // The types that an instruction consumes and produces where it stands. For one that never falls
  // through, that is the concrete type that would be valid in its place, Bottom where any would be.
  StackSignature concreteSignatureOf(u32 position) const;

 private:
  class Builder;
  struct InstrFlow {
    u32 firstOperand = 0;
    u32 firstResult = 0;
    u32 resultCount = 0;
    u32 opener = kNone;
    u32 deepestSupplied = kNone;  // An index into supplied_.
    bool isEndless = false;
  };
  // A value that unreachable code found missing.
  struct Supplied {
    u32 value;
    u32 next;
  };

  // What the instruction declares, as a part of the block that holds it.
  StackSignature declaredSignatureOf(u32 position) const;
  Type producedType(u32 value) const;
  Type consumedType(u32 value) const;

  const Code& code_;
  FunctionTyping typing_;
  std::vector<InstrFlow> instrs_;
  std::vector<Value> values_;
  std::vector<u32> operands_;
  std::vector<Supplied> supplied_;
};

}  // namespace whittle
