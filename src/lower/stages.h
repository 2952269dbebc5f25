// The stages of lowering, in order. Each one's file opens with how it works.

#pragma once

#include "lower/layout.h"
#include "lower/lifetimes.h"
#include "lower/plan.h"
#include "ssa/context.h"

namespace whittle {

using UseCounts = IdMap<Value, u32>;

void delayUpdates(Function& fn);

// Splits the conditional edges into each block that gets a result.
BlockResults chooseBlockResults(Function& fn, const UseCounts& uses);

void repeatCheapValues(Function& fn, const Loops& loops, UseCounts& uses);
void shareLongConstants(Function& fn, const Dominators& dominators, UseCounts& uses);

// May negate comparisons.
Plan structure(Function& fn, const Layout& layout, BlockResults results, const UseCounts& uses);

// May swap operands.
void stackify(Function& fn, const Loops& loops, Plan& plan);

// Adds parameters and writes.
void splitLoopParams(Function& fn, Plan& plan, Lifetimes& lifetimes);
void joinWebs(const Function& fn, const Plan& plan, Lifetimes& lifetimes, Notes& notes);

// Each argument that it has dealt with becomes the parameter itself.
void hoistCopies(Function& fn, const Dominators& dominators, Plan& plan, Lifetimes& lifetimes);

struct Locals {
  std::vector<Type> types;    // Parameters first.
  IdMap<Value, u32> ofValue;  // kNone for a value that needs none.
  std::vector<u32> ofVariable;
};

Locals assignLocals(const Function& fn, const Plan& plan, Lifetimes& lifetimes);

Code emitCode(const Function& fn, const Plan& plan, const Locals& locals);

void repairNonNullableLocals(Code& code, u32 paramCount);

}  // namespace whittle
