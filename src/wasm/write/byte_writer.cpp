#include "wasm/write/byte_writer.h"

#include <algorithm>

namespace whittle {

void ByteWriter::bytes(std::span<const u8> data) {
  sink_.insert(sink_.end(), data.begin(), data.end());
}

void ByteWriter::text(std::string_view text) {
  bytes({reinterpret_cast<const u8*>(text.data()), text.size()});
}

void ByteWriter::name(std::string_view name) {
  varU32(name.size());
  text(name);
}

void ByteWriter::sized(FunctionRef<void()> writeContents) {
  const u32 start = size();
  writeContents();
  const u32 end = size();
  varU32(end - start);
  std::rotate(sink_.begin() + start, sink_.begin() + end, sink_.end());
}

}  // namespace whittle
