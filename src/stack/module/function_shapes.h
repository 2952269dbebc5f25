// Finding functions that are the same but for some immediates, for the passes that merge them.

#pragma once

#include <vector>

#include "stack/context.h"

namespace whittle {

// The immediates that two functions of one shape may differ in.
enum class Varying : u8 { Callees, Constants };

bool isVarying(Op op, Varying varying);

// The classes of two or more functions with the same type, locals and code apart from what varies.
// Pinned functions are in none. Nor are imports: the host is asked for each one, and may answer two
// of one name differently. Where debug information is kept, functions from different places in the
// source differ. The members of a class are in ascending order.
std::vector<std::vector<u32>> groupByShape(Module& module, const ModuleContext& context,
                                           Varying varying);

// Wasm cannot compare function references, but the host can.
struct FunctionIdentities {
  // By function: whether a reference to it may reach the host.
  std::vector<u8> isVisible;
  // By element segment: whether its functions can only be called, and never taken as values.
  std::vector<u8> isCallOnlySegment;
};

FunctionIdentities findIdentities(const Module& module);

// The code of a function that passes its parameters and then `extras` to `callee`.
Code forwardingCode(const Module& module, u32 function, std::span<const Instr> extras, u32 callee);

}  // namespace whittle
