// Decodes function bodies and constant expressions, validating each instruction as it goes.

#pragma once

#include <unordered_map>

#include "support/bit_set.h"
#include "wasm/read/byte_reader.h"
#include "wasm/read/validator.h"
#include "wasm/sections/source_map.h"

namespace whittle {

// Numbers distinct vectors as Module::vectors does.
class VectorPool {
 public:
  u32 intern(const Vector128& vector);
  const std::vector<Vector128>& vectors() const { return vectors_; }

 private:
  std::vector<Vector128> vectors_{Vector128{}};
  std::unordered_map<std::string, u32> indices_;
};

// What a body is checked against, besides the module.
struct BodyScope {
  const BitSet& declaredFunctions;
  bool hasDataCount;
  std::span<const Mapping> mappings;
};

// One for each thread. Its V128 immediates index its own pool.
class CodeReader {
 public:
  explicit CodeReader(const Module& module) : module_(module), validator_(module) {}

  Code readBody(ByteReader in, u32 type, const BodyScope& scope);
  ConstantExpression readConstant(ByteReader& in, Type type);

  Features features() const { return validator_.features() | features_; }
  bool hasNamedData() const { return hasNamedData_; }
  VectorPool& vectorPool() { return vectorPool_; }

 private:
  template <typename Check>
  void readInstrs(BlockType type, Check check);
  void readLocals(u32 type);
  void checkInBody(const Instr& instr, const BodyScope& scope);
  void checkInConstant(const Instr& instr);
  Instr readOpcode();
  Instr readPrefixedOpcode(u8 first);
  void readImmediates(Instr& instr);
  void readRareImmediates(Instr& instr);
  void readAccess(Instr& instr);
  void readLabelTable(Instr& instr);
  void readTryTable(Instr& instr);
  void readCastBranch(Instr& instr);
  u32 readVector(Op op);
  u32 readLabel() { return validator_.labelAtDepth(in_.varU32()); }
  u8 readMemoryIndex();
  u8 readLane(u32 laneCount);
  u32 poolSize() const { return static_cast<u32>(code_.pool.size()); }

  const Module& module_;
  Validator validator_;
  Features features_;
  bool hasNamedData_ = false;
  VectorPool vectorPool_;
  ByteReader in_;
  Code code_;  // Scratch, so that each result is allocated once and at its exact size.
};

}  // namespace whittle
