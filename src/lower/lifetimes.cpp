// Finds the lifetime of each value that needs a local, by walking back from its reads to its
// definition. That is quadratic at worst. Past a budget, a value instead lives from its definition
// to its last read, or to the end of the loop that repeats that read.

#include "lower/lifetimes.h"

#include "support/grouped.h"

namespace whittle {
namespace {

constexpr u64 kLivenessVisitsPerStep = 16;
constexpr u64 kMinLivenessVisits = 200'000;

class LifetimeFinder {
 public:
  LifetimeFinder(const Function& fn, const Plan& plan, Lifetimes& lifetimes)
      : fn_(fn), plan_(plan), lifetimes_(lifetimes), tracer_(lifetimes.tracer) {}

  // Returns whether every lifetime is exact.
  bool run(Context& context) {
    scanSteps();
    tracer_.finish(static_cast<u32>(plan_.steps.size()), context.dominators(), context.loops());
    const Grouped<FarRead> reads(lifetimes_.count(), [&](auto add) {
      for (const FarRead& read : farReads_) add(read.value, read);
    });
    const u64 budget = kMinLivenessVisits + kLivenessVisitsPerStep * plan_.steps.size();
    lifetimes_.ranges.resize(lifetimes_.count());
    bool isExact = true;
    for (u32 value = 0; value < lifetimes_.count(); ++value) {
      isExact = isExact && tracer_.visits() < budget;
      if (isExact && !reads[value].empty()) {
        trace(value, reads[value]);
      } else {
        cover(value, reads[value]);
      }
    }
    return isExact;
  }

 private:
  using Kind = Step::Kind;
  // A read outside the block of the definition.
  struct FarRead {
    u32 value = 0;
    Point point;
    ScopeId loop;  // The outermost one around the read but not the definition.
  };
  struct OpenLoop {
    u32 start;
    ScopeId scope;
  };

  void scanSteps() {
    loopEnds_.assign(plan_.scopes.size());
    const u32 count = static_cast<u32>(plan_.steps.size());
    for (u32 index = 0; index < count; ++index) {
      const Step& step = plan_.steps[index];
      if (step.kind == Kind::Get) {
        read(step.value, {block_, index});
      } else if (step.kind == Kind::Set || step.kind == Kind::Tee) {
        define(step.value, index);
      } else if (step.kind == Kind::Enter) {
        enter(step.block, index);
      } else if (step.kind == Kind::Open && plan_.scopes[step.scope].op == Op::Loop) {
        loopStarting_ = step.scope;
      } else if (step.kind == Kind::End && plan_.scopes[step.scope].op == Op::Loop) {
        ++loopsEnding_;
      }
    }
    leave(count);
  }

  void enter(Block block, u32 index) {
    if (block_) leave(index);
    if (loopStarting_) openLoops_.push_back({index, std::exchange(loopStarting_, {})});
    block_ = block;
    tracer_.addBlock(block, index);
    for (const Value param : fn_.params(block)) {
      if (param != plan_.blockResults[block]) define(param, index);
    }
  }

  void leave(u32 end) {
    for (u32 edge = 0; edge < fn_.successors(block_).size(); ++edge) {
      plan_.forEachCopy(fn_, block_, edge,
                        [&](Value, Value argument) { read(argument, {block_, end}); });
    }
    for (; loopsEnding_ > 0; --loopsEnding_) {
      loopEnds_[openLoops_.back().scope] = end;
      openLoops_.pop_back();
    }
  }

  void define(Value value, u32 step) {
    lifetimes_.define(value, {block_, step});
    nearEnds_.push_back(step + 1);
  }

  void read(Value value, Point point) {
    const u32 index = lifetimes_.indexOf[value];
    if (index == kNone) return;
    const Point definition = lifetimes_.definitions[index];
    if (definition.block == point.block) {
      nearEnds_[index] = point.step;
      return;
    }
    const auto loop = std::ranges::upper_bound(openLoops_, definition.step, {}, &OpenLoop::start);
    farReads_.push_back({index, point, loop == openLoops_.end() ? ScopeId() : loop->scope});
  }

  // With one range, which is exact if no read is far.
  void cover(u32 value, std::span<const FarRead> reads) {
    Range range{lifetimes_.definitions[value].step, nearEnds_[value]};
    for (const FarRead& read : reads) {
      range.end = std::max(range.end, read.loop ? loopEnds_[read.loop] : read.point.step);
    }
    lifetimes_.ranges[value].append(lifetimes_.arena, range);
  }

  void trace(u32 value, std::span<const FarRead> reads) {
    points_.clear();
    for (const FarRead& read : reads) points_.push_back(read.point);
    tracer_.restart();
    tracer_.trace(lifetimes_.definitions[value], points_);
    lifetimes_.ranges[value] = tracer_.collect(lifetimes_.arena);
  }

  const Function& fn_;
  const Plan& plan_;
  Lifetimes& lifetimes_;
  LiveTracer& tracer_;
  Block block_;
  std::vector<u32> nearEnds_;  // For each value, its last read in its own block.
  std::vector<FarRead> farReads_;
  std::vector<Point> points_;
  std::vector<OpenLoop> openLoops_;
  // Loops that have ended since the block started; its copies may be within them.
  u32 loopsEnding_ = 0;
  ScopeId loopStarting_;
  IdMap<ScopeId, u32> loopEnds_;
};

}  // namespace

Lifetimes::Lifetimes(const Function& fn, const Plan& plan, Context& context)
    : indexOf(fn.valueCount(), kNone), tracer(fn) {
  if (!LifetimeFinder(fn, plan, *this).run(context)) {
    context.notes.overBudget("too many values are live in too many blocks to share locals exactly");
  }
}

}  // namespace whittle
