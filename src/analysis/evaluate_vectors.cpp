// Which lanes of its operands make each lane of a vector opcode's result. The arithmetic on them is
// in evaluate.cpp.

#include <algorithm>

#include "analysis/evaluate.h"

namespace whittle {
namespace {

constexpr u32 kVectorBits = 8 * sizeof(Vector128);

class VectorEvaluator {
 public:
  VectorEvaluator(const Instr& instr, std::span<const Vector128> operands)
      : instr_(instr),
        info_(infoOf(instr.op)),
        operands_(operands),
        inputCount_(kVectorBits / info_.from.bits),
        outputCount_(kVectorBits / info_.to.bits) {}

  std::optional<Vector128> run() const {
    const bool isScalar = info_.result != Type::V128;
    Vector128 result{};
    for (u32 lane = 0; lane < (isScalar ? 1 : outputCount_); ++lane) {
      const std::optional<u64> bits = isScalar ? scalarResult() : resultLane(lane);
      if (!bits) return {};
      setLane(result, isScalar ? 64 : info_.to.bits, lane, *bits);
    }
    return result;
  }

 private:
  using enum Operation;

  u64 first(u32 lane) const { return laneOf(operands_[0], info_.from.bits, lane); }
  // The first operand again for a unary opcode.
  u64 second(u32 lane) const {
    return laneOf(operands_[operands_.size() > 1 ? 1 : 0], info_.from.bits, lane);
  }
  // Counts through the lanes of both.
  u64 either(u32 lane) const {
    return lane < inputCount_ ? first(lane) : second(lane - inputCount_);
  }
  std::optional<u64> apply(u64 left, u64 right = 0) const {
    return evaluate(instr_.op, left, right);
  }
  std::optional<u64> applyAt(u32 lane) const { return apply(first(lane), second(lane)); }

  std::optional<u64> scalarResult() const {
    if (info_.operation == Extract) return apply(first(instr_.lane));
    u32 nonZero = 0, negative = 0;
    for (u32 lane = 0; lane < inputCount_; ++lane) {
      nonZero += first(lane) != 0;
      negative |= first(lane) >> (info_.from.bits - 1) << lane;
    }
    switch (info_.operation) {
      case AnyTrue: return nonZero > 0;
      case AllTrue: return nonZero == inputCount_;
      case Bitmask: return negative;
      default: return {};
    }
  }

  std::optional<u64> resultLane(u32 lane) const {
    switch (info_.operation) {
      case Eq:
      case Ne:
      case Lt:
      case Gt:
      case Le:
      case Ge: return applyAt(lane) == 1 ? ~u64{0} : 0;
      case Shl:
      case Shr: return apply(first(lane), second(0));
      case Bitselect: {
        const u64 mask = laneOf(operands_[2], info_.from.bits, lane);
        return (first(lane) & mask) | (second(lane) & ~mask);
      }
      case Splat: return first(0);
      case Replace: return lane == instr_.lane ? second(0) : first(lane);
      case Shuffle: return either(operands_[2][lane]);
      case Swizzle: return second(lane) < inputCount_ ? first(second(lane)) : 0;
      case Convert: return lane < inputCount_ ? applyAt(lane) : 0;
      case ConvertHigh:
      case MulHigh: return applyAt(outputCount_ + lane);
      case Narrow: return apply(either(lane));
      case AddPairs: return apply(first(2 * lane), first(2 * lane + 1));
      case Dot: return applyAt(2 * lane).value_or(0) + applyAt(2 * lane + 1).value_or(0);
      default: return applyAt(lane);
    }
  }

  const Instr& instr_;
  const OpInfo& info_;
  std::span<const Vector128> operands_;
  u32 inputCount_, outputCount_;
};

}  // namespace

u64 laneOf(const Vector128& vector, u32 bits, u32 index) {
  u64 value = 0;
  for (u32 byte = bits / 8; byte-- > 0;) value = value << 8 | vector[index * bits / 8 + byte];
  return value;
}

void setLane(Vector128& vector, u32 bits, u32 index, u64 value) {
  for (u32 byte = 0; byte < bits / 8; ++byte) {
    vector[index * bits / 8 + byte] = static_cast<u8>(value >> (8 * byte));
  }
}

std::optional<Vector128> evaluateVector(const Instr& instr, std::span<const Vector128> operands) {
  if (infoOf(instr.op).operation == Operation::None) return {};
  return VectorEvaluator(instr, operands).run();
}

}  // namespace whittle
