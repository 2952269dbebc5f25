#include "stack/typing/flow.h"

#include <algorithm>

namespace whittle {

class StackFlow::Builder {
 public:
  explicit Builder(StackFlow& flow) : flow_(flow), isTargeted_(flow.code_.labelCount) {}

  void run() {
    const std::vector<Instr>& instrs = flow_.code_.instrs;
    flow_.instrs_.resize(instrs.size() + 1);
    flow_.values_.reserve(instrs.size());
    flow_.operands_.reserve(instrs.size());
    frames_.push_back({});
    for (u32 position = 0; position < instrs.size(); ++position) {
      const Instr& instr = instrs[position];
      if (opensBlock(instr.op)) {
        open(position, instr);
      } else if (endsArm(instr.op)) {
        endArm(position, instr);
      } else {
        step(position, instr);
      }
      flow_.instrs_[position + 1].firstOperand = static_cast<u32>(flow_.operands_.size());
    }
  }

 private:
  struct Frame {
    u32 opener = kNone;
    u32 label = kBodyLabel;
    size_t base = 0;
    u32 supplier = kNone;  // The arm's latest instruction that never falls through.
    bool fallsThrough = false;
    bool hasElse = false;
  };

  void step(u32 position, const Instr& instr) {
    const Arity arity = flow_.typing_.arityOf(instr);
    if (!infoOf(instr.op).hasFixedType) noteTargets(instr);
    if (infoOf(instr.op).isPolymorphic) {
      consume(position, std::max<size_t>(arity.pops, stack_.size() - frames_.back().base));
      frames_.back().supplier = position;
    } else {
      consume(position, arity.pops);
      produce(position, arity.pushes);
    }
  }

  void open(u32 position, const Instr& opener) {
    noteTargets(opener);
    flow_.typing_.define(opener);
    consume(position, flow_.typing_.arityOf(opener).pops);
    frames_.push_back({.opener = position, .label = opener.b, .base = stack_.size()});
    produce(position, flow_.typing_.paramsOf(opener.b).size());
  }

  void endArm(u32 position, const Instr& instr) {
    Frame& frame = frames_.back();
    const size_t results = flow_.typing_.resultsOf(frame.label).size();
    consume(position, results);
    flow_.instrs_[position].opener = frame.opener;
    frame.fallsThrough |= frame.supplier == kNone;
    frame.supplier = kNone;
    if (separatesArms(instr.op)) {
      frame.hasElse = true;
      return produce(position, flow_.typing_.armInputs(instr, frame.label).size());
    }
    if (frame.opener == kNone) return;
    const Op kind = flow_.code_.instrs[frame.opener].op;
    const bool isSkipped = kind == Op::If && !frame.hasElse;
    const bool isBranchedOut = kind != Op::Loop && isTargeted_[frame.label];
    flow_.instrs_[position].isEndless = !frame.fallsThrough && !isSkipped && !isBranchedOut;
    frames_.pop_back();
    produce(position, results);
  }

  void noteTargets(const Instr& instr) {
    forEachLabel(flow_.code_, instr, [&](u32 label) { isTargeted_[label] = true; });
  }

  void consume(u32 position, size_t count) {
    const Frame& frame = frames_.back();
    const size_t present = std::min(count, stack_.size() - frame.base);
    if (present < count) supply(position, count - present, frame.supplier);
    for (const u32 value : std::span(stack_).last(present)) {
      flow_.values_[value].consumer = position;
      flow_.operands_.push_back(value);
    }
    stack_.resize(stack_.size() - present);
  }

  void supply(u32 consumer, size_t count, u32 supplier) {
    const auto first = static_cast<u32>(flow_.values_.size());
    flow_.values_.insert(flow_.values_.end(), count, {supplier, consumer});
    u32& deepest = flow_.instrs_[supplier].deepestSupplied;
    for (u32 i = 0; i < count; ++i) {
      flow_.operands_.push_back(first + i);
      flow_.supplied_.push_back({static_cast<u32>(first + count - 1 - i), deepest});
      deepest = static_cast<u32>(flow_.supplied_.size() - 1);
    }
  }

  void produce(u32 position, size_t count) {
    flow_.instrs_[position].firstResult = static_cast<u32>(flow_.values_.size());
    flow_.instrs_[position].resultCount = static_cast<u32>(count);
    for (size_t i = 0; i < count; ++i) {
      stack_.push_back(static_cast<u32>(flow_.values_.size()));
      flow_.values_.push_back({position, kNone});
    }
  }

  StackFlow& flow_;
  std::vector<u8> isTargeted_;
  std::vector<Frame> frames_;
  std::vector<u32> stack_;
};

StackFlow::StackFlow(const Module& module, u32 function, const Code& code)
    : code_(code), typing_(module, function, code) {
  Builder(*this).run();
}

std::vector<u32> StackFlow::resultsOf(u32 position) const {
  const InstrFlow& instr = instrs_[position];
  std::vector<u32> results;
  for (u32 i = 0; i < instr.resultCount; ++i) results.push_back(instr.firstResult + i);
  for (u32 i = instr.deepestSupplied; i != kNone; i = supplied_[i].next) {
    results.push_back(supplied_[i].value);
  }
  return results;
}

StackSignature StackFlow::declaredSignatureOf(u32 position) const {
  const Instr& instr = code_.instrs[position];
  const auto copy = [](std::span<const Type> types) {
    return std::vector(types.begin(), types.end());
  };
  if (opensBlock(instr.op)) {
    return {typing_.signatureOf(instr).params, copy(typing_.paramsOf(instr.b))};
  }
  if (!endsArm(instr.op)) return typing_.signatureOf(instr);
  const u32 opener = openerOf(position);
  const u32 label = opener == kNone ? kBodyLabel : code_.instrs[opener].b;
  const std::vector<Type> results = copy(typing_.resultsOf(label));
  if (separatesArms(instr.op)) return {results, copy(typing_.armInputs(instr, label))};
  return {results, opener == kNone ? std::vector<Type>() : results};
}

Type StackFlow::producedType(u32 value) const {
  const u32 producer = values_[value].producer;
  if (instrs_[producer].resultCount == 0) return consumedType(value);
  return declaredSignatureOf(producer).results[value - instrs_[producer].firstResult];
}

Type StackFlow::consumedType(u32 value) const {
  const u32 consumer = values_[value].consumer;
  const std::vector<Type> params = declaredSignatureOf(consumer).params;
  // Only a supplied value gets here, and that is never among the ones that are merely discarded.
  const std::span<const u32> operands = operandsOf(consumer).last(params.size());
  return params[std::ranges::find(operands, value) - operands.begin()];
}

StackSignature StackFlow::concreteSignatureOf(u32 position) const {
  StackSignature signature;
  for (const u32 value : operandsOf(position)) signature.params.push_back(producedType(value));
  for (const u32 value : resultsOf(position)) signature.results.push_back(producedType(value));
  return signature;
}

}  // namespace whittle
