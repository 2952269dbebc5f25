// A function pass keeps what a function does, so its input body stays as good as its SSA form until
// a whole-module pass changes something that the body relies on. An input body is valid if:
//
//  - No AssemblyScript runtime was recognised. Its passes change what callers and callees owe each
//    other, such as who roots an argument.
//  - The function, and each function that it names, is live and has the type that it had.
//  - No global that it accesses has become immutable, which means that writes to it are gone.
//
// Linear, and only a function that gained instructions or locals is looked at.

#include "pipeline/input_bodies.h"

#include <algorithm>

#include "ssa/ssa.h"
#include "ssa/users.h"
#include "wasm/binary.h"

namespace whittle {
namespace {

// An engine's compiler needs memory for each local at each merge.
constexpr size_t kFreeLocals = 200;
constexpr size_t kLocalsPerInputLocal = 2;
// Values that stay in locals, and cold paths that move away, cost bytes and buy speed.
constexpr u32 kFreeGrowthBytes = 64;
constexpr u32 kBytesPerGrowthByte = 4;

// Inlining and unrolling show in the instructions, and the copies of a bad lowering do not.
u32 bytesAllowedForSpeed(const Function& fn, u32 inputBytes) {
  u32 bytes = 0;
  forEachInst(fn, [&](Value inst) { bytes += estimateBytes(fn, inst); });
  bytes = std::max(bytes, inputBytes);
  return bytes + bytes / kBytesPerGrowthByte + kFreeGrowthBytes;
}

bool hasPassedBudget(const Notes& notes) {
  return std::ranges::contains(notes.remarks, Subject::Budget, &Remark::subject);
}

}  // namespace

bool Rival::beats(u32 bytes, u32 loweredBytes, size_t loweredLocals) const {
  return loweredLocals > allowedLocals || loweredBytes > std::max(bytes, allowedBytes);
}

InputBodies::InputBodies(const Module& module) : bodies_(module.functions.size()) {
  for (const FunctionDefinition& function : module.functions)
    functionTypes_.push_back(function.type);
  for (const Global& global : module.globals) wasMutable_.push_back(global.isMutable);
}

void InputBodies::keep(u32 function, Code code) { bodies_[function] = PackedCode(std::move(code)); }

std::optional<Rival> InputBodies::takeRival(const Program& program, const Function& fn) {
  const u32 function = fn.index();
  if (function >= bodies_.size() || !program.runtimeName.empty()) return {};
  const PackedCode input = std::move(bodies_[function]);
  const FunctionDefinition& lowered = program.module.functions[function];
  const bool isOverBudget = hasPassedBudget(program.notes[function]);
  Rival rival{.allowedLocals = kFreeLocals + kLocalsPerInputLocal * input.localCount()};
  if (!isOverBudget && lowered.code.locals.size() <= rival.allowedLocals) {
    if (lowered.code.instrs.size() <= input.instrCount()) return {};
    if (!favorsSize(program.goal) || lowered.keepsSpeed) {
      rival.allowedBytes = bytesAllowedForSpeed(fn, lowered.inputBytes);
      if (encodedSize(program.module, lowered) <= rival.allowedBytes) return {};
    }
  }
  rival.code = input.unpack();
  if (!isStillValid(program, function, rival.code)) return {};
  return rival;
}

bool InputBodies::isStillValid(const Program& program, u32 function, const Code& code) const {
  const Module& module = program.module;
  const auto isIntact = [&](u32 index) {
    const FunctionDefinition& named = module.functions[index];
    return named.import || (program.summaries[index].isLive && named.type == functionTypes_[index]);
  };
  return isIntact(function) && std::ranges::all_of(code.instrs, [&](const Instr& instr) {
           switch (infoOf(instr.op).immediate) {
             case Immediate::Function: return isIntact(instr.a);
             case Immediate::Global:
               return module.globals[instr.a].isMutable || wasMutable_[instr.a] == 0;
             default: return true;
           }
         });
}

}  // namespace whittle
