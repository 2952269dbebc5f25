#include "wasm/opcodes.h"

namespace whittle {
namespace opcode_rows {

// The vocabulary of opcodes.def.
constexpr Effects kPure;
constexpr Effects kTraps = Effect::Traps;
constexpr Effects kThrows = Effect::Throws;
constexpr Effects kDiverges = Effect::Diverges;
constexpr Effects kBranches = Effect::Branches;
constexpr Effects kAllocates = Effect::Allocates;
constexpr Effects kReadsLocal = Effect::ReadsLocal;
constexpr Effects kWritesLocal = Effect::WritesLocal;
constexpr Effects kReadsGlobal = Effect::ReadsGlobal;
constexpr Effects kWritesGlobal = Effect::WritesGlobal;
constexpr Effects kReadsTable = Effect::ReadsTable;
constexpr Effects kWritesTable = Effect::WritesTable;
constexpr Effects kReadsHeap = Effect::ReadsHeap;
constexpr Effects kWritesHeap = Effect::WritesHeap;
constexpr Effects kReadsMemory = Effect::ReadsMemory;
constexpr Effects kWritesMemory = Effect::WritesMemory;
constexpr Effects kLoads = kReadsMemory | kTraps;
constexpr Effects kStores = kWritesMemory | kTraps;
constexpr Effects kAtomic = kReadsMemory | kWritesMemory | Effect::Host;

enum class Trait : u8 { Plain, Commutative, Polymorphic };

consteval Type::Kind kindOfLetter(char letter) {
  return static_cast<Type::Kind>(Type::I32 + std::string_view("ilfdv").find(letter));
}

consteval OpInfo withType(std::string_view type, OpInfo info) {
  if (type == "*") return info;
  info.hasFixedType = true;
  const size_t colon = type.find(':');
  for (const char letter : type.substr(0, colon)) {
    info.paramKinds[info.paramCount++] = kindOfLetter(letter);
  }
  if (colon + 1 < type.size()) info.result = kindOfLetter(type.back());
  return info;
}

consteval LaneType laneTypeOf(std::string_view text) {
  LaneType lane{static_cast<LaneType::Kind>(std::string_view("isuf").find(text[0])), 0};
  for (const char digit : text.substr(1)) lane.bits = 10 * lane.bits + (digit - '0');
  return lane;
}

consteval OpInfo withLanes(std::string_view lanes, OpInfo info) {
  if (lanes.empty()) return info;
  const size_t colon = lanes.find(':');
  info.from = laneTypeOf(lanes.substr(0, colon));
  info.to = colon == std::string_view::npos ? info.from : laneTypeOf(lanes.substr(colon + 1));
  using enum Operation;
  for (const Operation test : {Eqz, Eq, Ne, Lt, Gt, Le, Ge}) {
    info.isTest |= info.operation == test && info.result == Type::I32;
  }
  return info;
}

}  // namespace opcode_rows

#define OP(id, text, prefixByte, number, layout, type, bytes, computes, lanes, trait, proposal, \
           mayDo)                                                                               \
  []() consteval {                                                                              \
    using namespace opcode_rows;                                                                \
    const OpInfo info{.name = text,                                                             \
                      .prefix = prefixByte,                                                     \
                      .code = number,                                                           \
                      .immediate = Immediate::layout,                                           \
                      .accessBytes = bytes,                                                     \
                      .operation = Operation::computes,                                         \
                      .isCommutative = Trait::trait == Trait::Commutative,                      \
                      .isPolymorphic = Trait::trait == Trait::Polymorphic,                      \
                      .feature = Feature::proposal,                                             \
                      .effects = mayDo};                                                        \
    return withLanes(lanes, withType(type, info));                                              \
  }(),

constinit const OpInfo kOpTable[] = {
#include "wasm/opcodes.def"
};

#undef OP

}  // namespace whittle
