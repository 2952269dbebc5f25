// Type-checks stack code one instruction at a time, by the algorithm in the specification's
// appendix. The reader feeds it as it decodes, and validateFunction feeds it finished code.

#pragma once

#include "support/concat.h"
#include "wasm/operands.h"

namespace whittle {

// Throws Error without an offset. One object serves any number of bodies in turn.
class Validator {
 public:
  explicit Validator(const Module& module) : module_(module) {}

  // `code` has its locals; its pool may still grow. `type` is the type of the body's label.
  void begin(const Code& code, BlockType type);
  void check(const Instr& instr);

  // The number of open blocks, with the body.
  u32 depth() const { return static_cast<u32>(frames_.size()); }
  u32 labelAtDepth(u32 relativeDepth) const;
  // What everything checked so far has used.
  Features features() const { return features_; }

  [[noreturn]] void fail(TextPieces message) const;

 private:
  struct Frame {
    Op op;  // Its opening instruction, or the latest else or catch.
    bool isUnreachable;
    BlockType type;
    u32 label;
    u32 height;
    u32 initializedCount;
  };

  // Operands.
  void push(Type type) { stack_.push_back(type); }
  void pushAll(std::span<const Type> types);
  void pop(Type expected) {
    if (stack_.size() > floor_ && stack_.back() == expected) {
      stack_.pop_back();
    } else {
      popMatching(expected);
    }
  }
  Type popMatching(Type expected);
  Type popReference();
  void popAll(std::span<const Type> types);
  void apply(const InstrType& type);
  void checkFixed(const Instr& instr, const OpInfo& info);
  void checkLocal(const Instr& instr);
  void checkSelect();
  void checkOther(const Instr& instr);

  // Control.
  void open(const Instr& instr);
  void finishArm();
  void nextArm(const Instr& instr);
  void close(const Instr& instr);
  void markUnreachable();
  const Frame& frameOf(u32 label) const;
  // Valid until the next call.
  std::span<const Type> labelTypes(u32 label);
  void passThrough(u32 label);
  void checkBrTable(const Instr& instr);
  void checkBranchWithReference(u32 label, Type reference);
  void checkCastBranch(const Instr& instr);
  void checkCatchClause(CatchClause clause);

  // Immediates, in validator_immediates.cpp.
  void checkImmediates(const Instr& instr);
  void checkAccess(const Instr& instr, const OpInfo& info) const;
  void checkCall(const Instr& instr);
  void checkAggregate(const Instr& instr) const;
  void checkSegmentSource(const Instr& instr, Type element) const;
  void checkIndex(const char* what, u32 index, size_t count) const {
    if (index >= count) failOnIndex(what, index);
  }
  [[noreturn]] void failOnIndex(const char* what, u32 index) const;
  const TypeDefinition& definitionOf(u32 index, TypeDefinition::Kind kind) const;
  void checkSubtype(Type sub, Type super) const;
  void useType(Type type);

  const Module& module_;
  const Code* code_ = nullptr;
  Features features_;
  Op op_ = Op::Nop;
  std::vector<Type> stack_;
  u32 floor_ = 0;  // The innermost frame's height.
  std::vector<Frame> frames_;
  std::vector<u32> frameOfLabel_;
  Type singleLabelType_;
  // Non-nullable locals that have been set: by index, and in the order of setting.
  std::vector<u8> isInitialized_;
  std::vector<u32> initialized_;
};

}  // namespace whittle
