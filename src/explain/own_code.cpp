#include "explain/own_code.h"

#include <algorithm>

#include "assemblyscript/source_names.h"
#include "wasm/operands.h"

namespace whittle {

OwnCode::OwnCode(Module& module, std::span<const u32> librarySources)
    : module_(module),
      librarySources_(librarySources.begin(), librarySources.end()),
      isUnmapped_(module.functions.size()) {
  std::ranges::sort(librarySources_);
  module.inlinedCalls = &calls_;
}

bool OwnCode::isOwnPosition(SourceLoc position) const {
  return position != 0 &&
         !std::ranges::binary_search(librarySources_, module_.locations[position].source);
}

bool OwnCode::isUnmapped(u32 function) const {
  return function < isUnmapped_.size() && isUnmapped_[function] != 0;
}

// An array or object literal allocates before it computes its elements.
bool OwnCode::startsLiteral(const Instr& call) const {
  if (call.op != Op::Call) return false;
  const std::string& callee = module_.functions[call.a].name;
  return isRuntimeName(callee) || callee.ends_with(kConstructorSuffix);
}

void OwnCode::chainGeneratedCode(u32 index) {
  FunctionDefinition& function = module_.functions[index];
  if (isLibraryName(function.name)) return;
  // What a constructor allocates before its first line belongs to the line with the `new`.
  const bool isConstructor = function.name.ends_with(kConstructorSuffix);
  SourceLoc lastOwn = 0;
  std::vector<Instr*> literals;
  for (Instr& instr : function.code.instrs) {
    if (isOwnPosition(instr.loc)) {
      lastOwn = instr.loc;
      for (Instr* literal : literals) literal->loc = calls_.chain(0, kNone, lastOwn);
      literals.clear();
    } else if (instr.loc == 0 && startsLiteral(instr)) {
      if (lastOwn != 0 || !isConstructor) literals.push_back(&instr);
    } else if (lastOwn != 0 && (instr.loc != 0 || isCall(instr.op))) {
      // Its operands, or the block of an expansion, came just before it.
      instr.loc = calls_.chain(instr.loc, kNone, lastOwn);
    }
  }
  isUnmapped_[index] = lastOwn == 0 && !isGeneratedName(function.name) ? 1 : 0;
}

void OwnCode::removeChains(Code& code) const {
  for (Instr& instr : code.instrs) {
    if (InlinedCalls::isChain(instr.loc)) instr.loc = positionOf(instr.loc);
  }
}

void OwnCode::removeChains(Function& fn) const {
  for (Value value(0); value.index < fn.valueCount(); ++value.index) {
    if (InlinedCalls::isChain(fn.loc(value)))
      fn.setInstr(value, fn.instr(value).at(positionOf(fn.loc(value))));
  }
}

Provenance OwnCode::provenanceOf(SourceLoc loc, u32 function) const {
  Provenance provenance;
  for (const InlineFrame frame : calls_.framesOf(loc, function)) {
    if (isOwnPosition(frame.position) || isUnmapped(frame.function)) {
      provenance.own = {isOwnPosition(frame.position) ? frame.position : 0, frame.function};
      break;
    }
    if (frame.function == kNone) continue;
    provenance.entry = frame.function;
    provenance.isInRuntime |= isRuntimeName(module_.functions[frame.function].name);
  }
  return provenance;
}

SourceLoc OwnCode::ownPositionOf(SourceLoc loc, u32 function) const {
  const std::optional<InlineFrame> own = provenanceOf(loc, function).own;
  return own && own->position != 0 ? own->position : positionOf(loc);
}

}  // namespace whittle
