// The name section. Labels are the one thing whose names are not kept.

#pragma once

#include "wasm/module.h"
#include "wasm/read/byte_reader.h"
#include "wasm/write/byte_writer.h"

namespace whittle {

// A fault in this section does not make a module invalid: it returns false, with the names up to
// the fault kept.
bool readNames(ByteReader in, Module& module);

// The section's contents, which are empty if nothing has a name.
std::vector<u8> encodeNames(const Module& module);

}  // namespace whittle
