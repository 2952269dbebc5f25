#include "analysis/valid_addresses.h"

namespace whittle {
namespace {

constexpr int kMaxWitnessesTried = 12;
constexpr u64 kValidPageBytes = 65536;

}  // namespace

ValidAddresses::ValidAddresses(const Function& fn, const Program& program,
                               const Dominators& dominators)
    : fn_(fn), program_(program), dominators_(dominators), latest_(fn.valueCount(), kNone) {}

u64 ValidAddresses::endOf(Value access) const {
  return fn_.instr(access).wide() + infoOf(fn_.op(access)).accessBytes;
}

bool ValidAddresses::isInInitialMemory(Value access) const {
  const Limits& limits = fn_.module().memories[fn_.instr(access).memory].limits;
  return !limits.is64 && highestAddress(fn_, fn_.operand(access, 0)) + endOf(access) <=
                             limits.initial * kValidPageBytes;
}

void ValidAddresses::note(Value access) {
  if (cannotTrap(access, fn_.blockOf(access))) return;
  u32& latest = latest_[fn_.operand(access, 0)];
  witnesses_.push_back({access, latest});
  latest = static_cast<u32>(witnesses_.size() - 1);
}

bool ValidAddresses::cannotTrap(Value access, Block block) const {
  if (!fn_.effects(access).hasAny(Effect::Traps)) return true;
  if (isInInitialMemory(access)) return true;
  u32 index = latest_[fn_.operand(access, 0)];
  for (int tried = 0; index != kNone && tried < kMaxWitnessesTried; ++tried) {
    const Value witness = witnesses_[index].access;
    if (endOf(witness) >= endOf(access) && fn_.instr(witness).memory == fn_.instr(access).memory &&
        dominators_.dominates(fn_.blockOf(witness), block)) {
      return true;
    }
    index = witnesses_[index].previous;
  }
  return isInFreshBlock(fn_, program_, placeOf(fn_, access));
}

}  // namespace whittle
