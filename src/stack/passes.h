// The passes on stack code. Each one's file opens with its rewrites and their conditions.

#pragma once

#include "stack/context.h"

namespace whittle {

// On one function.
void simplifyControl(Code& code, const StackContext& context);
void simplifyLocals(Code& code, const StackContext& context);
void removeDeadSets(Code& code, const StackContext& context);
void removeDrops(Code& code, const StackContext& context);
void applyPeepholes(Code& code, const StackContext& context);
void mergeTails(Code& code, const StackContext& context);
void formSelects(Code& code, const StackContext& context);
void carryConstants(Code& code, const StackContext& context);
void shortenConstants(Code& code, const StackContext& context);
void typeEndlessBlocks(Code& code, const StackContext& context);
void orderLocals(Code& code, const StackContext& context);

// On the whole module.
void removeUnused(Module& module, const ModuleContext& context);
void mergeDuplicates(Module& module, const ModuleContext& context);
void mergeSimilar(Module& module, const ModuleContext& context);
void packData(Module& module, const ModuleContext& context);
void orderIndices(Module& module, const ModuleContext& context);
void inviteInlining(Module& module, const ModuleContext& context);

}  // namespace whittle
