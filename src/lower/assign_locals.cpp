// Gives a local to each value that needs one.
//
// First each parameter joins its arguments in a web, back edges first, wherever their lifetimes do
// not overlap; within a web nothing is copied. Then the webs, in the order in which they start,
// take the first local of their exact type that is free for their whole lifetime.
//
// Joining has a budget, and only the first few locals of a type are searched for gaps.

#include <queue>

#include "lower/stages.h"
#include "support/union_find.h"

namespace whittle {
namespace {

constexpr u64 kJoinWorkPerStep = 64;
constexpr u64 kMinJoinWork = 500'000;
// Later locals are reused only once their last value is dead.
constexpr u32 kMaxLocalsProbed = 96;
// How many ranges a local's set may have to shift to take in a web before it counts as full.
constexpr u32 kMaxRangesAhead = 256;

class WebJoiner {
 public:
  WebJoiner(const Function& fn, const Plan& plan, Lifetimes& lifetimes)
      : fn_(fn), plan_(plan), lifetimes_(lifetimes), webs_(lifetimes.count()) {}

  // A web's leader is its first value, and has the ranges of all.
  UnionFind run(Notes& notes) && {
    const u64 budget = kMinJoinWork + kJoinWorkPerStep * plan_.steps.size();
    for (const bool onBackEdges : {true, false}) {
      for (u32 index = 0; index < lifetimes_.count() && work_ < budget; ++index) {
        joinArguments(index, onBackEdges);
      }
    }
    if (work_ >= budget) notes.overBudget("too many merged values to remove every copy");
    return std::move(webs_);
  }

 private:
  void joinArguments(u32 index, bool onBackEdges) {
    const Value param = lifetimes_.values[index];
    const Block block = fn_.blockOf(param);
    if (fn_.op(param) != Op::Param || plan_.blockResults[block] == param) return;
    for (u32 i = 0; i < fn_.predecessors(block).size(); ++i) {
      const Value argument = fn_.operand(param, i);
      if (lifetimes_.indexOf[argument] == kNone || fn_.type(argument) != fn_.type(param)) continue;
      if (isBackEdge(fn_, fn_.predecessors(block)[i].block, block) != onBackEdges) continue;
      join(webs_.find(index), webs_.find(lifetimes_.indexOf[argument]));
    }
  }

  void join(u32 first, u32 second) {
    if (first == second) return;
    RangeSet& kept = lifetimes_.ranges[std::min(first, second)];
    RangeSet& absorbed = lifetimes_.ranges[std::max(first, second)];
    work_ += std::min(kept.size(), absorbed.size());
    if (kept.overlaps(absorbed)) return;
    if (kept.size() < absorbed.size()) std::swap(kept, absorbed);
    work_ += kept.add(lifetimes_.arena, absorbed.ranges());
    webs_.unite(std::min(first, second), std::max(first, second));
  }

  const Function& fn_;
  const Plan& plan_;
  Lifetimes& lifetimes_;
  UnionFind webs_;
  u64 work_ = 0;
};

// The locals of one type.
class LocalPool {
 public:
  explicit LocalPool(Type type) : type_(type) {}

  Type type() const { return type_; }

  // Each lifetime starts no earlier than the one before.
  u32 take(const RangeSet& lifetime, Arena& arena, std::vector<Type>& locals) {
    for (Probed& probed : probed_) {
      if (!isFree(probed, lifetime)) continue;
      probed.used.add(arena, lifetime.ranges());
      return probed.local;
    }
    if (!others_.empty() && others_.top().first <= lifetime.start()) {
      const u32 local = others_.top().second;
      others_.pop();
      others_.emplace(lifetime.end(), local);
      return local;
    }
    locals.push_back(type_);
    return adopt(static_cast<u32>(locals.size() - 1), lifetime);
  }

  u32 adopt(u32 local, const RangeSet& lifetime) {
    if (probed_.size() < kMaxLocalsProbed) {
      probed_.push_back({.local = local, .used = lifetime});
    } else {
      others_.emplace(lifetime.end(), local);
    }
    return local;
  }

 private:
  struct Probed {
    u32 local;
    u32 busyUntil = 0;
    RangeSet used;
  };
  using Release = std::pair<u32, u32>;  // The step, and the local that is free from then on.

  static bool isFree(Probed& probed, const RangeSet& lifetime) {
    if (lifetime.start() < probed.busyUntil) return false;
    const Range* next = probed.used.firstEndingAfter(lifetime.start());
    if (!next) return true;
    if (next->start <= lifetime.start()) {
      probed.busyUntil = next->end;
      return false;
    }
    return &probed.used.ranges().back() - next < kMaxRangesAhead && !probed.used.overlaps(lifetime);
  }

  Type type_;
  std::vector<Probed> probed_;
  std::priority_queue<Release, std::vector<Release>, std::greater<>> others_;
};

LocalPool& poolOf(std::vector<LocalPool>& pools, Type type) {
  const auto found = std::ranges::find(pools, type, &LocalPool::type);
  return found != pools.end() ? *found : pools.emplace_back(type);
}

void assignVariables(const Function& fn, const Plan& plan, Locals& locals) {
  if (fn.variables().empty()) return;
  locals.ofVariable.assign(fn.variables().size(), kNone);
  for (const Step& step : plan.steps) {
    if (step.kind != Step::Kind::Inst) continue;
    const Instr& instr = fn.instr(step.value);
    if (infoOf(instr.op).immediate != Immediate::Local || locals.ofVariable[instr.a] != kNone)
      continue;
    locals.ofVariable[instr.a] = static_cast<u32>(locals.types.size());
    locals.types.push_back(fn.variables()[instr.a]);
  }
}

}  // namespace

Locals assignLocals(const Function& fn, const Plan& plan, Notes& notes) {
  Lifetimes lifetimes(fn, plan, notes);
  UnionFind webs = WebJoiner(fn, plan, lifetimes).run(notes);

  const std::span<const Type> params = fn.signature().params;
  Locals locals{.types = {params.begin(), params.end()}, .ofValue = std::move(lifetimes.indexOf)};
  assignVariables(fn, plan, locals);
  std::vector<LocalPool> pools;
  for (u32 index = 0; index < lifetimes.count(); ++index) {
    const Value value = lifetimes.values[index];
    const u32 leader = webs.find(index);
    if (index < params.size()) {
      locals.ofValue[value] = poolOf(pools, params[index]).adopt(index, lifetimes.ranges[index]);
    } else if (leader == index) {
      locals.ofValue[value] = poolOf(pools, fn.type(value))
                                  .take(lifetimes.ranges[index], lifetimes.arena, locals.types);
    } else {
      locals.ofValue[value] = locals.ofValue[lifetimes.values[leader]];
    }
  }
  return locals;
}

}  // namespace whittle
