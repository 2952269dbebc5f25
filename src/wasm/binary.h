// From bytes to a Module and back.

#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/parallel.h"
#include "wasm/module.h"

namespace whittle {

// Decodes and validates, or throws Error. `mappings` is that field of the input's source map.
// Custom sections that rewriting would leave stale are dropped, with a warning for each kind.
Module readModule(std::span<const u8> bytes, const std::optional<std::string>& mappings,
                  Workers& workers, std::vector<std::string>& warnings);

struct WriteOptions {
  bool names = false;
  bool mappings = false;
  std::string_view sourceMapUrl;
};

struct WrittenModule {
  std::vector<u8> bytes;
  std::string mappings;
  std::vector<u32> bodyBytes;  // By function index.
};

// Also declares the functions that only a ref.func in code refers to.
WrittenModule writeModule(const Module& module, const WriteOptions& options, Workers& workers);

// The bytes that an instruction takes, counting one for each label. `code` may be null unless the
// instruction has immediates in the pool.
u32 encodedSize(const Instr& instr, const Code* code = nullptr);
// The same for a body, with the declarations of its locals.
u32 encodedSize(const Module& module, const FunctionDefinition& function);

// Throws Error unless the function's stack code is valid.
void validateFunction(const Module& module, u32 function);

}  // namespace whittle
