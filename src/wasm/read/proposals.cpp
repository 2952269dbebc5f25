#include "wasm/read/proposals.h"

#include "support/concat.h"
#include "wasm/read/byte_reader.h"

namespace whittle {
namespace {

struct ProposalRange {
  std::string_view what;
  u32 first, last;
  const char* proposal;
};

constexpr ProposalRange kProposalRanges[] = {
    {"opcode", 0xe0, 0xe6, "stack switching"},
    {"type form", 0x5d, 0x5d, "stack switching"},
    {"type code", 0x68, 0x68, "stack switching"},
    {"type code", 0x75, 0x75, "stack switching"},
    {"type code", 0x66, 0x67, "reference-typed strings"},
    {"opcode 0xfb", 0x80, 0xb7, "reference-typed strings"},
    {"type form", 0x4c, 0x4d, "custom descriptors"},
    {"type code", 0x62, 0x62, "custom descriptors"},
    {"kind of import or export", 0x20, 0x20, "custom descriptors"},
    {"opcode 0xfb", 0x20, 0x26, "custom descriptors"},
    {"type form", 0x65, 0x65, "shared-everything threads"},
    {"type code", 0x65, 0x65, "shared-everything threads"},
    {"mutability", 0x02, 0x03, "shared-everything threads"},
    {"opcode 0xfb", 0x1f, 0x1f, "shared-everything threads"},
    {"opcode 0xfe", 0x04, 0x04, "shared-everything threads"},
    {"opcode 0xfe", 0x4f, 0x72, "shared-everything threads"},
    {"limits flags", 0x08, 0x0f, "custom page sizes"},
    {"kind of import or export", 0x7e, 0x7f, "compact import section"},
    {"opcode 0xfc", 0x12, 0x12, "memory control"},
    {"opcode 0xfc", 0x30, 0x31, "half precision"},
    {"opcode 0xfd", 0x120, 0x14f, "half precision"},
};

Error refuseEncoding(std::string_view what, u32 code, std::string_view spelling, u32 offset) {
  for (const ProposalRange& range : kProposalRanges) {
    if (range.what != what || code < range.first || code > range.last) continue;
    return {ErrorCode::Unsupported,
            concat({"the input uses the ", range.proposal, " proposal (", what, " ", spelling,
                    "), which is not in WebAssembly 3.0"}),
            offset};
  }
  return {ErrorCode::Malformed, concat({"unknown ", what, " ", spelling}), offset};
}

}  // namespace

Error unknownByte(std::string_view what, u8 byte, u32 offset) {
  return refuseEncoding(what, byte, hexByte(byte), offset);
}

Error unknownPrefixedOpcode(u8 prefix, u32 code) {
  return refuseEncoding(concat({"opcode ", hexByte(prefix)}), code, concat({code}), kNone);
}

}  // namespace whittle
