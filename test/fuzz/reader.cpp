// libFuzzer target for the reader and validator. Any input is either refused with an Error, or it
// prints, and is written as a binary that reads back and is written the same way again.

#include <cstdlib>

#include "support/error.h"
#include "wasm/binary.h"
#include "wasm/print/printer.h"

namespace whittle {
namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

std::optional<Module> tryRead(std::span<const u8> bytes, Workers& workers) {
  // An input that starts with a letter is taken as the mappings of an empty module.
  static constexpr u8 kEmptyModule[] = {0, 'a', 's', 'm', 1, 0, 0, 0};
  const bool isMappings = !bytes.empty() && bytes[0] >= 'A';
  std::vector<std::string> warnings;
  try {
    if (!isMappings) return readModule(bytes, std::nullopt, workers, warnings);
    return readModule(kEmptyModule, std::string(bytes.begin(), bytes.end()), workers, warnings);
  } catch (const Error& error) {
    require(!error.message.empty() && (isMappings || error.offset <= bytes.size()));
    return std::nullopt;
  }
}

void checkRoundTrip(const Module& module, Workers& workers) {
  const WrittenModule written = writeModule(module, {.names = true}, workers);
  for (u32 index = module.importCountOf(ExternalKind::Function); index < module.functions.size();
       ++index) {
    validateFunction(module, index);
    require(encodedSize(module, module.functions[index]) == written.bodyBytes[index]);
  }
  const std::optional<Module> again = tryRead(written.bytes, workers);
  require(again && module.features.has(again->features));
  require(writeModule(*again, {.names = true}, workers).bytes == written.bytes);
  require(!printModule(module).empty());
}

}  // namespace
}  // namespace whittle

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  whittle::Workers workers(1);
  if (const auto module = whittle::tryRead({data, size}, workers))
    whittle::checkRoundTrip(*module, workers);
  return 0;
}
