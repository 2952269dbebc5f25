// Encodes function bodies and constant expressions.

#pragma once

#include "wasm/sections/source_map.h"
#include "wasm/write/byte_writer.h"

namespace whittle {

struct EncodedBody {
  std::vector<u8> bytes;
  std::vector<Mapping> mappings;  // With offsets into `bytes`.
  bool namesDataSegment = false;
};

EncodedBody encodeBody(const Module& module, const FunctionDefinition& function, bool withMappings);
void writeConstant(ByteWriter& out, const Module& module, const ConstantExpression& expression);

}  // namespace whittle
