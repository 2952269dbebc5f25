// The text format, one instruction a line, exactly as the code would be written.

#pragma once

#include <string>

#include "wasm/module.h"

namespace whittle {

std::string printModule(const Module& module);
std::string printFunction(const Module& module, u32 function);
// An instruction that names no label.
std::string printInstr(const Module& module, const Instr& instr);
std::string printType(Type type);

}  // namespace whittle
