#include <gtest/gtest.h>

#include "support/error.h"
#include "wasm/binary.h"
#include "wasm/operands.h"
#include "wasm/print/printer.h"

namespace whittle {
namespace {

Module readWasmBytes(const std::vector<u8>& bytes) {
  Workers workers(1);
  std::vector<std::string> warnings;
  return readModule(bytes, std::nullopt, workers, warnings);
}

Module writeAndReadBack(const Module& module) {
  Workers workers(1);
  return readWasmBytes(writeModule(module, {}, workers).bytes);
}

Module moduleWithBody(std::vector<Instr> instrs, Features features = Feature::Mvp) {
  Module module;
  module.features |= features;
  FunctionDefinition& function = module.functions.emplace_back();
  function.type = module.functionType({}, {});
  function.code.instrs = std::move(instrs);
  function.code.instrs.push_back(Instr::of(Op::End));
  function.code.labelCount = 10;
  return module;
}

std::string validationFault(const Module& module) {
  try {
    validateFunction(module, 0);
    return "";
  } catch (const Error& error) {
    return error.message;
  }
}

// Types 0 and 3 are equivalent roots, 1 and 2 extend 0, and 4 is an array.
Module moduleWithHierarchy() {
  Module module;
  const auto add = [&](TypeDefinition::Kind kind, u32 supertype, std::vector<Field> fields) {
    module.types.push_back(
        {.kind = kind, .isFinal = false, .supertype = supertype, .fields = std::move(fields)});
  };
  add(TypeDefinition::Kind::Struct, kNone, {});
  add(TypeDefinition::Kind::Struct, 0, {{Type::I32, true}});
  add(TypeDefinition::Kind::Struct, 0, {{Type::I8, false}});
  add(TypeDefinition::Kind::Struct, kNone, {});
  add(TypeDefinition::Kind::Array, kNone, {{Type::I16, true}});
  return writeAndReadBack(module);
}

constexpr Type refToIndex(u32 type) { return Type::reference(static_cast<HeapType>(type), false); }

TEST(Subtyping, EquivalentTypesAreInterchangeable) {
  const Module module = moduleWithHierarchy();
  EXPECT_TRUE(module.isSubtype(refToIndex(1), refToIndex(3)));
  EXPECT_FALSE(module.isSubtype(refToIndex(3), refToIndex(1)));
  EXPECT_FALSE(module.isSubtype(refToIndex(1).asNullable(), refToIndex(0)));
}

TEST(Subtyping, TheLeastUpperBoundIsTheNearestAncestor) {
  const Module module = moduleWithHierarchy();
  EXPECT_EQ(module.leastUpperBound(refToIndex(1), refToIndex(2)), refToIndex(0));
  EXPECT_EQ(module.leastUpperBound(refToIndex(1), refToIndex(4)),
            Type::reference(HeapType::Eq, false));
  EXPECT_EQ(module.leastUpperBound(Type::reference(HeapType::None, true), refToIndex(2)),
            refToIndex(2).asNullable());
  EXPECT_EQ(module.leastUpperBound(refToIndex(1), Type::reference(HeapType::NoFunc, true)), Type());
  EXPECT_EQ(module.leastUpperBound(Type::I32, Type::I64), Type());
}

TEST(InstrEffects, OnlyMutableFieldsAreRead) {
  const Module module = moduleWithHierarchy();
  EXPECT_TRUE(module.effectsOf(Instr::of(Op::StructGet, 1, 0)).has(Effect::ReadsHeap));
  EXPECT_EQ(module.effectsOf(Instr::of(Op::StructGetU, 2, 0)), Effects(Effect::Traps));
}

TEST(InstrEffects, ReadsOfSharedMemoryKeepTheirOrder) {
  Module module;
  module.memories.resize(2);
  module.memories[1].limits.isShared = true;
  const Effects plain = module.effectsOf({.op = Op::I32Load});
  const Effects shared = module.effectsOf({.op = Op::I32Load, .memory = 1});
  EXPECT_FALSE(conflicts(plain, plain));
  EXPECT_TRUE(conflicts(shared, shared));
  EXPECT_TRUE(module.effectsOf(Instr::of(Op::MemoryCopy, 1)).has(Effect::Host));
}

TEST(InstrTypes, AddressesFollowTheirMemory) {
  Module module;
  module.memories.resize(2);
  module.memories[1].limits.is64 = true;
  EXPECT_EQ(typeOf(module, {.op = Op::F32Store, .memory = 1}).param(0), Type::I64);
  const InstrType copy = typeOf(module, {.op = Op::MemoryCopy, .memory = 1});
  EXPECT_EQ(copy.param(0), Type::I64);
  EXPECT_EQ(copy.param(2), Type::I32);
}

TEST(ValidateFunction, RefusesALabelThatIsNotOpen) {
  const Module module =
      moduleWithBody({Instr::of(Op::Block, 0, 7), Instr::of(Op::End), Instr::of(Op::Br, 7)});
  EXPECT_EQ(validationFault(module), "br: unknown label 7 (at instruction 2)");
}

TEST(ValidateFunction, RefusesAFeatureThatTheModuleLacks) {
  const std::vector instrs = {Instr::of(Op::I32Const), Instr::of(Op::I32Extend8S),
                              Instr::of(Op::Drop)};
  EXPECT_TRUE(validationFault(moduleWithBody(instrs)).contains("sign-ext"));
  EXPECT_EQ(validationFault(moduleWithBody(instrs, Feature::SignExtension)), "");
}

TEST(ValidateFunction, RefusesUnbalancedBlocksAndSsaOpcodes) {
  EXPECT_TRUE(validationFault(moduleWithBody({Instr::of(Op::Loop, 0, 1)})).contains("balanced"));
  EXPECT_TRUE(validationFault(moduleWithBody({Instr::of(Op::End)})).contains("balanced"));
  EXPECT_TRUE(validationFault(moduleWithBody({Instr::of(Op::Copy)})).contains("stack code"));
}

TEST(Writer, TurnsLabelsIntoDepths) {
  const Module module =
      moduleWithBody({Instr::of(Op::Block, 0, 9), Instr::of(Op::Loop, 0, 4), Instr::of(Op::Br, 9),
                      Instr::of(Op::Br, kBodyLabel), Instr::of(Op::End), Instr::of(Op::End)});
  EXPECT_EQ(printFunction(writeAndReadBack(module), 0), R"((func (;0;) (type 0)
  block $L1
    loop
      br $L1
      br 2
    end
  end)
)");
}

TEST(Writer, DeclaresFunctionsThatOnlyCodeRefersTo) {
  const Module module =
      moduleWithBody({Instr::of(Op::RefFunc, 0), Instr::of(Op::Drop)}, Feature::ReferenceTypes);
  const Module again = writeAndReadBack(module);
  ASSERT_EQ(again.elements.size(), 1U);
  EXPECT_EQ(again.elements[0].mode, SegmentMode::Declarative);
}

TEST(Writer, DeclaresARunOfLocalsOnce) {
  Module module = moduleWithBody({});
  module.functions[0].code.locals = {Type::I32, Type::I32, Type::I32, Type::F64};
  EXPECT_EQ(encodedSize(module, module.functions[0]), 6U);
  EXPECT_EQ(writeAndReadBack(module).functions[0].inputBytes, 6U);
}

TEST(Reader, EqualVectorsShareAnIndexAcrossJobs) {
  constexpr u32 kNopsThatFillAJob = 70'000;
  std::vector<Instr> instrs = {Instr::of(Op::V128Const, 1), Instr::of(Op::V128Const, 2),
                               Instr::of(Op::Return)};
  instrs.resize(kNopsThatFillAJob);
  Module module = moduleWithBody(instrs, Feature::Simd);
  module.vectors = {Vector128{}, Vector128{1}, Vector128{2}};
  module.functions.push_back(module.functions[0]);
  module.functions[1].code.instrs[0].a = 2;
  const Module again = writeAndReadBack(module);
  EXPECT_EQ(again.vectors, module.vectors);
  EXPECT_EQ(again.functions[1].code.instrs[0].a, 2U);
}

}  // namespace
}  // namespace whittle
