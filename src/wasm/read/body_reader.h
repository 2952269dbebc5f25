#pragma once

#include "support/parallel.h"
#include "wasm/read/code_reader.h"

namespace whittle {

// Reads the code of the module's last `bodies.size()` functions, in parallel. Their vectors go into
// `vectors`. Returns the features that they use.
Features readBodies(Module& module, std::span<const ByteReader> bodies, const BodyScope& scope,
                    VectorPool& vectors, Workers& workers);

}  // namespace whittle
