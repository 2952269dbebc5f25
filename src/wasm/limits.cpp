#include "wasm/limits.h"

#include "wasm/binary.h"

namespace whittle {

const char* findExceededLimit(const Module& module, const WrittenModule& written) {
  if (written.bytes.size() > kMaxModuleBytes) return "a module's size";
  if (module.types.size() > kMaxTypes) return "types";
  if (module.functions.size() - module.importCountOf(ExternalKind::Function) > kMaxFunctions)
    return "functions";
  if (module.globals.size() - module.importCountOf(ExternalKind::Global) > kMaxGlobals)
    return "globals";
  if (module.data.size() > kMaxDataSegments) return "data segments";
  for (const TypeDefinition& type : module.types) {
    if (type.params.size() > kMaxParams) return "parameters";
    if (type.results.size() > kMaxResults) return "results";
  }
  for (size_t index = 0; index < module.functions.size(); ++index) {
    if (module.functions[index].code.locals.size() > kMaxLocals) return "locals";
    if (written.bodyBytes[index] > kMaxBodyBytes) return "a function's size";
  }
  return nullptr;
}

}  // namespace whittle
