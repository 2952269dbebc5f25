// Recognises the encodings of proposals that Whittle does not read, so that a refusal can name
// them.

#pragma once

#include <string_view>

#include "support/error.h"

namespace whittle {

// The refusal of a byte that is no known `what`, such as "opcode" or "type code".
Error unknownByte(std::string_view what, u8 byte, u32 offset);
Error unknownPrefixedOpcode(u8 prefix, u32 code);

}  // namespace whittle
