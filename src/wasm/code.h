// Stack code: a function body as one flat list of instructions that pop and push.
//
// A block is the range from its opening instruction to its `end`, so no walk needs recursion.
// Branches name labels by id rather than by depth, so blocks come and go without renumbering.

#pragma once

#include <span>
#include <vector>

#include "support/notes.h"
#include "wasm/opcodes.h"

namespace whittle {

// An opcode with its immediates; see Immediate for their places. Unused fields are 0.
struct Instr {
  static constexpr Instr of(Op op, u32 a = 0, u32 b = 0) { return {.op = op, .a = a, .b = b}; }
  static constexpr Instr ofWide(Op op, u64 wide) {
    return of(op, static_cast<u32>(wide), static_cast<u32>(wide >> 32));
  }

  constexpr Instr at(SourceLoc where) const {
    Instr located = *this;
    located.loc = where;
    return located;
  }
  constexpr u64 wide() const { return (u64{b} << 32) | a; }
  constexpr void setWide(u64 wide) {
    a = static_cast<u32>(wide);
    b = static_cast<u32>(wide >> 32);
  }
  // Equal but for the source location.
  constexpr bool sameAs(const Instr& other) const {
    return op == other.op && a == other.a && b == other.b && memory == other.memory &&
           alignment == other.alignment && lane == other.lane;
  }

  Op op = Op::Nop;
  u8 memory = 0;
  u8 alignment : 4 = 0;  // As a power of two.
  u8 lane : 4 = 0;
  SourceLoc loc = 0;
  u32 a = 0;
  u32 b = 0;
};
static_assert(sizeof(Instr) == 16);

// In the order of their encodings.
enum class CatchKind : u8 { Catch, CatchRef, CatchAll, CatchAllRef };

struct CatchClause {
  CatchKind kind;
  u32 tag;  // kNone for the two that catch all.
  u32 label;
};

// The label of the function body itself.
inline constexpr u32 kBodyLabel = 0;

struct Code {
  u32 newLabel() { return labelCount++; }

  std::span<const u32> labelTable(const Instr& brTable) const {
    return std::span(pool).subspan(brTable.a, brTable.b);
  }
  std::span<u32> labelTable(const Instr& brTable) {
    return std::span(pool).subspan(brTable.a, brTable.b);
  }
  BlockType blockType(const Instr& opener) const {
    return BlockType::fromBits(opener.op == Op::TryTable ? pool[opener.a] : opener.a);
  }
  u32 catchCount(const Instr& tryTable) const { return pool[tryTable.a + 1]; }
  CatchClause catchClause(const Instr& tryTable, u32 index) const {
    const u32* words = &pool[tryTable.a + 2 + 3 * index];
    return {static_cast<CatchKind>(words[0]), words[1], words[2]};
  }

  // Parameters first.
  std::vector<Type> locals;
  // Ends with the body's own `end`. `else`, `catch`, `catch_all` and `end` carry no label. The
  // label of `delegate` and `rethrow` is an id like any other.
  std::vector<Instr> instrs;
  // Immediates that do not fit an Instr. No two instructions share an entry.
  std::vector<u32> pool;
  u32 labelCount = kBodyLabel + 1;
};

}  // namespace whittle
