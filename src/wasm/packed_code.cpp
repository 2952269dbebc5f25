// Each instruction is a LEB of its opcode and the flags below, then `a`, then the flagged fields.

#include "wasm/packed_code.h"

#include "wasm/read/byte_reader.h"
#include "wasm/write/byte_writer.h"

namespace whittle {
namespace {

enum PackedFields : u8 { kHasB = 1, kHasAccess = 2, kHasNewLoc = 4 };
constexpr u32 kPackedFlagBits = 3;
constexpr size_t kTypicalPackedBytes = 4;

}  // namespace

PackedCode::PackedCode(Code code) : instrCount_(code.instrs.size()) {
  ByteWriter out;
  out.reserve(kTypicalPackedBytes * instrCount_);
  SourceLoc loc = 0;
  for (const Instr& instr : code.instrs) {
    const u32 access = instr.memory << 8 | instr.lane << 4 | instr.alignment;
    out.varU32(static_cast<u32>(instr.op) << kPackedFlagBits | (instr.b != 0 ? kHasB : 0) |
               (access != 0 ? kHasAccess : 0) | (instr.loc != loc ? kHasNewLoc : 0));
    out.varU32(instr.a);
    if (instr.b != 0) out.varU32(instr.b);
    if (access != 0) out.varU32(access);
    if (instr.loc != loc) out.varU32(loc = instr.loc);
  }
  instrs_ = out.take();
  code.instrs = std::vector<Instr>();
  rest_ = std::move(code);
}

Code PackedCode::unpack() const {
  Code code = rest_;
  code.instrs.resize(instrCount_);
  ByteReader in(instrs_, "packed code");
  SourceLoc loc = 0;
  for (Instr& instr : code.instrs) {
    const u32 head = in.varU32();
    instr.op = static_cast<Op>(head >> kPackedFlagBits);
    instr.a = in.varU32();
    if ((head & kHasB) != 0) instr.b = in.varU32();
    const u32 access = (head & kHasAccess) != 0 ? in.varU32() : 0;
    instr.memory = static_cast<u8>(access >> 8);
    instr.lane = access >> 4 & 0xf;
    instr.alignment = access & 0xf;
    if ((head & kHasNewLoc) != 0) loc = in.varU32();
    instr.loc = loc;
  }
  return code;
}

}  // namespace whittle
