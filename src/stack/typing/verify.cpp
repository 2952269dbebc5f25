#include "stack/typing/verify.h"

#include <string>

#include "stack/typing/typing.h"
#include "support/error.h"
#include "wasm/binary.h"

namespace whittle {
namespace {

class StackVerifier {
 public:
  StackVerifier(const Module& module, u32 function)
      : module_(module),
        code_(module.functions[function].code),
        typing_(module, function, code_),
        labels_(code_.labelCount, LabelState::Unseen),
        isPoolWordUsed_(code_.pool.size()) {}

  void run() {
    labels_[kBodyLabel] = LabelState::Open;
    frames_.push_back({kBodyLabel});
    for (position_ = 0; position_ < code_.instrs.size(); ++position_) {
      require(!frames_.empty(), "code follows the end of the body");
      visit(code_.instrs[position_]);
    }
    require(frames_.empty(), "a block has no end");
  }

 private:
  enum class LabelState : u8 { Unseen, Open, Closed };
  struct Frame {
    u32 label;
    StackSignature arm;  // So far, with the arm's inputs as its first results.
    StackSignature earlierArms{.isPolymorphic = true};
  };

  void require(bool holds, const char* fault) const {
    if (holds) return;
    throw Error(ErrorCode::Internal, "at instruction " + std::to_string(position_) + ", " + fault);
  }

  void visit(const Instr& instr) {
    checkOperands(instr);
    if (endsArm(instr.op)) return endArm(instr);
    if (opensBlock(instr.op)) {
      require(instr.b < labels_.size() && labels_[instr.b] == LabelState::Unseen,
              "a label is defined twice or out of range");
      labels_[instr.b] = LabelState::Open;
      typing_.define(instr);
    }
    const StackSignature signature = typing_.signatureOf(instr);
    StackSignature& arm = frames_.back().arm;
    require(arm.composes(module_, signature), "an operand has the wrong type");
    arm.append(signature);
    require(arm.params.empty(), "an operand is missing");
    if (opensBlock(instr.op)) {
      frames_.push_back({instr.b});
      startArm(instr);
    }
  }

  void checkOperands(const Instr& instr) {
    require(!accessesLocal(instr.op) || instr.a < code_.locals.size(), "a local is out of range");
    forEachLabel(code_, instr, [&](u32 label) {
      require(label < labels_.size() && labels_[label] == LabelState::Open,
              "a label is out of scope");
    });
    for (const u32& word : pooledWords(code_, instr)) {
      u8& isUsed = isPoolWordUsed_[&word - code_.pool.data()];
      require(!isUsed, "two instructions share an entry in the pool");
      isUsed = true;
    }
  }

  void startArm(const Instr& start) {
    const std::span<const Type> inputs = typing_.armInputs(start, frames_.back().label);
    frames_.back().arm = {.results = {inputs.begin(), inputs.end()}};
  }

  void endArm(const Instr& instr) {
    Frame& frame = frames_.back();
    const std::span<const Type> results = typing_.resultsOf(frame.label);
    const StackSignature declared{.results = {results.begin(), results.end()}};
    const auto arms = leastUpperBound(module_, frame.earlierArms, frame.arm);
    require(arms && isSubtype(module_, *arms, declared), "an arm does not have its block's type");
    frame.earlierArms = *arms;
    if (separatesArms(instr.op)) return startArm(instr);
    labels_[frame.label] = LabelState::Closed;
    frames_.pop_back();
  }

  const Module& module_;
  const Code& code_;
  FunctionTyping typing_;
  std::vector<LabelState> labels_;
  std::vector<u8> isPoolWordUsed_;
  std::vector<Frame> frames_;
  u32 position_ = 0;
};

}  // namespace

void verifyStackCode(const Module& module, u32 function) {
  StackVerifier(module, function).run();
  validateFunction(module, function);
}

}  // namespace whittle
