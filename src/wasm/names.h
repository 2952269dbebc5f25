// The name section. Labels are the one thing whose names are not kept.

#pragma once

#include "wasm/byte_reader.h"
#include "wasm/byte_writer.h"
#include "wasm/module.h"

namespace whittle {

// A fault in this section does not make a module invalid: it returns false, with the names up to
// the fault kept.
bool readNames(ByteReader in, Module& module);

// The section's contents, which are empty if nothing has a name.
std::vector<u8> encodeNames(const Module& module);

}  // namespace whittle
