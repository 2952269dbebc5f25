// Gives a local to each web. In the order in which they start, webs take the first local of their
// exact type that is free for their whole lifetime, parameters included. Only the first few locals
// of a type are searched for gaps, which keeps this O(n log n).

#include <queue>

#include "lower/stages.h"

namespace whittle {
namespace {

// Later locals are reused only once their last value is dead.
constexpr u32 kMaxLocalsProbed = 96;
// How many ranges a local's set may have to shift to take in a web before it counts as full.
constexpr i32 kMaxRangesAhead = 256;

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

Locals assignLocals(const Function& fn, const Plan& plan, Lifetimes& lifetimes) {
  const std::span<const Type> params = fn.signature().params;
  Locals locals{.types = {params.begin(), params.end()}, .ofValue = std::move(lifetimes.indexOf)};
  assignVariables(fn, plan, locals);

  std::vector<LocalPool> pools;
  std::vector<std::pair<u32, u32>> startsAndWebs;
  for (u32 web = 0; web < lifetimes.count(); ++web) {
    if (web < params.size()) {
      poolOf(pools, params[web]).adopt(web, lifetimes.ranges[web]);
    } else if (lifetimes.webs.find(web) == web) {
      startsAndWebs.emplace_back(lifetimes.ranges[web].start(), web);
    }
  }
  std::ranges::sort(startsAndWebs);
  for (const auto [start, web] : startsAndWebs) {
    const Value leader = lifetimes.values[web];
    locals.ofValue[leader] =
        poolOf(pools, fn.type(leader)).take(lifetimes.ranges[web], lifetimes.arena, locals.types);
  }
  for (u32 index = 0; index < lifetimes.count(); ++index) {
    const Value leader = lifetimes.values[lifetimes.webs.find(index)];
    locals.ofValue[lifetimes.values[index]] = locals.ofValue[leader];
  }
  return locals;
}

}  // namespace whittle
