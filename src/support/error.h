#pragma once

#include <exception>
#include <string>
#include <utility>

#include "support/integers.h"

namespace whittle {

enum class ErrorCode : u8 {
  NotWasm,      // Some other kind of file.
  Malformed,    // Breaks the binary format.
  Invalid,      // Well formed, but fails validation.
  Unsupported,  // An object file, a component or an unknown proposal.
  Limit,        // Past a documented limit.
  BadOption,
  BadSourceMap,
  OutOfMemory,
  Internal,  // A fault in Whittle.
};

// A refusal. It reaches users as a WhittleError.
class Error : public std::exception {
 public:
  Error(ErrorCode code, std::string message, u32 offset = kNone)
      : code(code), message(std::move(message)), offset(offset) {}

  const char* what() const noexcept override { return message.c_str(); }

  ErrorCode code;
  std::string message;
  u32 offset;
  u32 functionIndex = kNone;
  std::string functionName;
};

}  // namespace whittle
