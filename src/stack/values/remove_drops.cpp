// Removes the computation of values that are dropped, or that a branch or trap discards:
//
//   call $f  i32.const 1  i32.add  drop  =>  call $f  drop
//   local.tee x  drop                    =>  local.set x
//
// An instruction with an observable effect stays, a possible trap included, and its result is
// dropped in turn. Linear.

#include <algorithm>

#include "stack/insertions.h"
#include "stack/passes.h"
#include "stack/typing/flow.h"

namespace whittle {
namespace {

class DropRemover {
 public:
  DropRemover(Code& code, const StackContext& context)
      : code_(code), module_(context.module), flow_(context.module, context.function, code) {}

  void run() {
    for (u32 position = 0; position < code_.instrs.size(); ++position) {
      Instr& instr = code_.instrs[position];
      if (instr.op == Op::Drop) {
        const u32 left = discard(flow_.operandsOf(position));
        if (left == 0) instr = Instr();
        for (u32 extra = 1; extra < left; ++extra) extraDrops_.add(position, instr);
      } else if (infoOf(instr.op).isPolymorphic) {
        const std::span<const u32> operands = flow_.operandsOf(position);
        discard(operands.first(operands.size() - flow_.typing().arityOf(instr).pops));
      }
    }
    extraDrops_.applyTo(code_);
    removeNops(code_);
  }

 private:
  // Returns how many values are left on the stack in their place.
  u32 discard(std::span<const u32> values) {
    u32 left = 0;
    pending_.assign(values.begin(), values.end());
    while (!pending_.empty()) {
      const u32 position = flow_[pending_.back()].producer;
      pending_.pop_back();
      Instr& producer = code_.instrs[position];
      if (producer.op == Op::LocalTee) {
        producer.op = Op::LocalSet;
      } else if (isControl(producer.op) || module_.effectsOf(producer).hasAny(kObservable) ||
                 flow_.typing().arityOf(producer).pushes != 1) {
        ++left;
      } else {
        producer = Instr();
        const std::span<const u32> operands = flow_.operandsOf(position);
        pending_.insert(pending_.end(), operands.begin(), operands.end());
      }
    }
    return left;
  }

  Code& code_;
  const Module& module_;
  StackFlow flow_;
  std::vector<u32> pending_;
  Insertions extraDrops_;
};

// Nearly all drops follow a call, a load or a br_if, and nothing can be done about those. A br_if
// is taken to carry the dropped value; where it does not, a removal is missed.
bool staysWhenDropped(const Instr& producer, const Module& module) {
  if (producer.op == Op::BrIf) return true;
  const bool hasOneResult =
      isCall(producer.op)
          ? calleeSignature(module, producer).results.size() == 1
          : infoOf(producer.op).hasFixedType && infoOf(producer.op).result != Type::Void;
  return hasOneResult && module.effectsOf(producer).hasAny(kObservable);
}

bool hasRemovableDrop(const Code& code, const Module& module) {
  return std::ranges::adjacent_find(code.instrs, [&](const Instr& before, const Instr& instr) {
           return instr.op == Op::Drop && !staysWhenDropped(before, module);
         }) != code.instrs.end();
}

}  // namespace

void removeDrops(Code& code, const StackContext& context) {
  if (hasRemovableDrop(code, context.module)) DropRemover(code, context).run();
}

}  // namespace whittle
