#pragma once

#include "ssa/function.h"

namespace whittle {

// The constant that an instruction gives on these operands, if the evaluator knows it.
Value foldConstants(Function& fn, Instr instr, Values operands);

// The value of a global.get, if the global is a constant.
Value constantOfGlobal(Function& fn, Value read);

}  // namespace whittle
