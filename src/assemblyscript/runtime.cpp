#include "assemblyscript/runtime.h"

#include "assemblyscript/tracing.h"

namespace whittle {

u32 addWordGlobal(Module& module, std::string name, u32 initialValue) {
  Global& global = module.globals.emplace_back();
  global.name = std::move(name);
  global.type = Type::I32;
  global.isMutable = true;
  global.initializer = {Instr::of(Op::I32Const, initialValue)};
  return static_cast<u32>(module.globals.size() - 1);
}

void pinFunction(Program& program, u32 function) {
  if (function == kNone || program.directives[function].isPinned) return;
  program.directives[function].isPinned = true;
  program.runtime->pinned.push_back(function);
}

void exposeRuntime(Program& program, const CallGraph& /*graph*/) {
  if (!program.runtime) return;
  for (const u32 function : program.runtime->pinned) {
    // That `abort` collects nothing is needed until frames are laid out, and is harmless after.
    if (function != program.runtime->abort) program.directives[function].effects.reset();
    program.directives[function].isAllocator = false;
  }
}

}  // namespace whittle
