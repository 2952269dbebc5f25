// Finds the lifetime of each value that needs a local, by walking back from its uses to its
// definition. That is quadratic at worst. Past a budget, a value instead lives from its definition
// to its last use, or to the end of the loop that repeats that use.

#include "lower/lifetimes.h"

#include "support/grouped.h"

namespace whittle {
namespace {

constexpr u64 kLivenessVisitsPerStep = 48;
constexpr u64 kMinLivenessVisits = 200'000;

class LifetimeFinder {
 public:
  LifetimeFinder(const Function& fn, const Plan& plan, Lifetimes& lifetimes)
      : fn_(fn),
        plan_(plan),
        lifetimes_(lifetimes),
        tracer_(fn, lifetimes.blocks),
        loopEnds_(plan.scopes.size()),
        budget_(kMinLivenessVisits + kLivenessVisitsPerStep * plan.steps.size()) {}

  // Returns whether every lifetime is exact.
  bool run() {
    findDefinitions();
    findReads();
    const Grouped<Read> reads(lifetimes_.count(), [&](auto add) {
      for (const Read& read : reads_) add(read.value, read);
    });
    lifetimes_.ranges.resize(lifetimes_.count());
    bool isExact = true;
    for (u32 value = 0; value < lifetimes_.count(); ++value) {
      isExact = isExact && tracer_.visits() < budget_;
      if (isExact) {
        trace(value, reads[value]);
      } else {
        approximate(value, reads[value]);
      }
    }
    return isExact;
  }

 private:
  using Kind = Step::Kind;
  struct Read {
    u32 value = 0;
    Block block;
    u32 step = 0;
    u32 lastRepeat = 0;  // The end of the outermost loop around the read but not the definition.
  };

  u32 stepCount() const { return static_cast<u32>(plan_.steps.size()); }

  void findDefinitions() {
    Block block = Function::entry();
    for (u32 index = 0; index < stepCount(); ++index) {
      const Step& step = plan_.steps[index];
      if (step.kind == Kind::Set || step.kind == Kind::Tee)
        lifetimes_.define(step.value, {block, index});
      if (step.kind == Kind::End) loopEnds_[step.scope] = index;
      if (step.kind != Kind::Enter) continue;
      lifetimes_.blocks[block].end = index;
      block = step.block;
      lifetimes_.blocks[block] = {index, stepCount()};
      for (const Value param : fn_.params(block)) {
        if (param != plan_.blockResults[block]) lifetimes_.define(param, {block, index});
      }
    }
  }

  void findReads() {
    Block block;
    for (u32 index = 0; index < stepCount(); ++index) {
      const Step& step = plan_.steps[index];
      while (!openLoops_.empty() && openLoops_.back().end < index) openLoops_.pop_back();
      if (step.kind == Kind::Get) read(step.value, block, index);
      if (step.kind == Kind::Open && plan_.scopes[step.scope].op == Op::Loop) {
        openLoops_.push_back({index, loopEnds_[step.scope]});
      }
      if (step.kind != Kind::Enter) continue;
      block = step.block;
      for (u32 edge = 0; edge < fn_.successors(block).size(); ++edge) {
        plan_.forEachCopy(fn_, block, edge, [&](Value, Value argument) {
          read(argument, block, lifetimes_.blocks[block].end);
        });
      }
    }
  }

  void read(Value value, Block block, u32 step) {
    const u32 index = lifetimes_.indexOf[value];
    if (index == kNone) return;
    const auto loop =
        std::ranges::upper_bound(openLoops_, lifetimes_.definitions[index].step, {}, &Range::start);
    reads_.push_back(
        {index, block, step, loop == openLoops_.end() ? step : std::max(step, loop->end)});
  }

  void approximate(u32 value, std::span<const Read> reads) {
    Range range{lifetimes_.definitions[value].step, lifetimes_.definitions[value].step + 1};
    for (const Read& read : reads) range.end = std::max(range.end, read.lastRepeat);
    lifetimes_.ranges[value].append(lifetimes_.arena, range);
  }

  void trace(u32 value, std::span<const Read> reads) {
    const Point definition = lifetimes_.definitions[value];
    tracer_.restart();
    tracer_.trace(definition, {definition.block, definition.step + 1});
    for (const Read& read : reads) tracer_.trace(definition, {read.block, read.step});
    lifetimes_.ranges[value] = tracer_.collect(lifetimes_.arena);
  }

  const Function& fn_;
  const Plan& plan_;
  Lifetimes& lifetimes_;
  std::vector<Read> reads_;
  LiveTracer tracer_;
  IdMap<ScopeId, u32> loopEnds_;
  std::vector<Range> openLoops_;
  const u64 budget_;
};

}  // namespace

Lifetimes::Lifetimes(const Function& fn, const Plan& plan, Notes& notes)
    : indexOf(fn.valueCount(), kNone), blocks(fn.blockCount()) {
  if (!LifetimeFinder(fn, plan, *this).run()) {
    notes.overBudget("too many values are live in too many blocks to share locals exactly");
  }
}

}  // namespace whittle
