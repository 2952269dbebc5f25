// Takes the copies that joining has left off their edges, where that is shorter. For the edges that
// copy one source into one web it tries, in this order:
//
// - For a zero, nothing at all: the local starts as zero. For a value, a tee where it is defined.
// - One copy before the branch that dominates several edges, or that a lone edge leaves from.
//
// Either is safe if the web holds nothing else on any path from that write to the edges. The web's
// lifetime then grows by those paths. Copies past the budget stay on their edges.

#include "lower/edges.h"
#include "lower/stages.h"

namespace whittle {
namespace {

constexpr u64 kHoistVisitsPerStep = 8;
constexpr u64 kMinHoistVisits = 100'000;

class CopyHoister {
 public:
  CopyHoister(Function& fn, const Dominators& dominators, Plan& plan, Lifetimes& lifetimes)
      : fn_(fn),
        dominators_(dominators),
        plan_(plan),
        lifetimes_(lifetimes),
        tracer_(lifetimes.tracer),
        budget_(tracer_.visits() + kMinHoistVisits + kHoistVisitsPerStep * plan.steps.size()) {}

  void run() {
    findCopies();
    if (copies_.empty()) return;
    findBranches();
    for (std::span<EdgeCopy> rest = copies_; !rest.empty() && hasBudget();) {
      size_t count = 1;
      while (count < rest.size() && rest[count].web == rest[0].web &&
             rest[count].source == rest[0].source) {
        ++count;
      }
      std::span<EdgeCopy> group = hoistToOrigin(rest.first(count));
      while (!group.empty() && hasBudget()) group = hoistToBranch(group);
      rest = rest.subspan(count);
    }
  }

 private:
  using Kind = Step::Kind;
  struct EdgeCopy {
    auto operator<=>(const EdgeCopy&) const = default;

    u32 web;
    Value source;
    u32 step;  // The end of `from`.
    Block from;
    Value param;
    u32 index;  // Of the argument.
  };
  // Where the operands of a block's terminator start, and where it is itself.
  struct Branch {
    u32 early = kNone, late = kNone;
  };

  bool hasBudget() const { return tracer_.visits() < budget_; }
  u32 webOf(Value value) {
    const u32 index = lifetimes_.indexOf[value];
    return index == kNone ? kNone : lifetimes_.webs.find(index);
  }

  void findCopies() {
    for (const Value param : lifetimes_.values) {
      const Block block = fn_.blockOf(param);
      if (fn_.op(param) != Op::Param || plan_.blockResults[block] == param) continue;
      for (u32 i = 0; i < fn_.predecessors(block).size(); ++i) {
        const Value source = fn_.operand(param, i);
        const Block from = fn_.predecessors(block)[i].block;
        if (webOf(source) == webOf(param)) continue;
        copies_.push_back({webOf(param), source, tracer_.endOf(from), from, param, i});
      }
    }
    std::ranges::sort(copies_);
  }

  void findBranches() {
    branches_.assign(fn_.blockCount());
    Block block;
    for (u32 index = 0; index < plan_.steps.size(); ++index) {
      const Step& step = plan_.steps[index];
      if (step.kind == Kind::Enter) block = step.block;
      Branch& branch = branches_[block];
      if (step.kind == Kind::Prepare && step.value == fn_.terminator(block)) branch.early = index;
      const bool isTerminator = step.isChoice() || step.kind == Kind::Copy ||
                                (step.kind == Kind::Inst && step.value == fn_.terminator(block));
      if (isTerminator && branch.late == kNone) branch.late = index;
    }
  }

  RangeSet& rangesOf(const EdgeCopy& copy) { return lifetimes_.ranges[copy.web]; }
  bool reaches(Point write, const EdgeCopy& copy) {
    return tracer_.trace(write, {copy.from, copy.step}, rangesOf(copy));
  }
  // Moves the copies that `accept` takes to the front, and counts them.
  template <typename Accept>
  size_t select(std::span<EdgeCopy> group, Accept accept) {
    size_t count = 0;
    for (EdgeCopy& copy : group) {
      if (hasBudget() && accept(copy)) std::swap(copy, group[count++]);
    }
    return count;
  }
  void commit(std::span<const EdgeCopy> copies) {
    rangesOf(copies[0]).add(lifetimes_.arena, tracer_.collect(lifetimes_.arena).ranges());
    for (const EdgeCopy& copy : copies) fn_.setOperand(copy.param, copy.index, copy.param);
  }

  bool isDefaultValue(Value source) const {
    return fn_.isConstant(source) &&
           (fn_.op(source) == Op::RefNull || fn_.instr(source).sameAs(zeroOf(fn_.type(source))));
  }

  // These two return the copies that remain.
  std::span<EdgeCopy> hoistToOrigin(std::span<EdgeCopy> group) {
    const Value source = group[0].source;
    const u32 index = lifetimes_.indexOf[source];
    const bool isZero = isDefaultValue(source);
    if (!isZero && (index == kNone || fn_.type(source) != fn_.type(group[0].param))) return group;
    const Point origin = isZero ? Point{Function::entry(), 0} : lifetimes_.definitions[index];
    if (!isZero && plan_.steps[origin.step].kind == Kind::Enter) return group;
    tracer_.restart();
    const size_t count = select(group, [&](const EdgeCopy& copy) { return reaches(origin, copy); });
    if (count == 0) return group;
    commit(group.first(count));
    if (!isZero) plan_.writes.push_back({origin.step, group[0].param, {}});
    return group.subspan(count);
  }

  std::span<EdgeCopy> hoistToBranch(std::span<EdgeCopy> group) {
    Point write = latePoint(group[0].from);
    tracer_.restart();
    if (!reaches(write, group[0])) return group.subspan(1);
    const size_t count =
        1 + select(group.subspan(1), [&](const EdgeCopy& copy) { return extend(write, copy); });
    if (count == 1 && fn_.op(fn_.terminator(write.block)) == Op::Br) return group.subspan(1);
    // Before the condition is the usual place, which compresses better.
    const Point early{write.block, branches_[write.block].early};
    if (early.step != kNone && isDefinedBefore(group[0].source, early.step) &&
        tracer_.trace(early, write, rangesOf(group[0]))) {
      write = early;
    }
    commit(group.first(count));
    plan_.writes.push_back({write.step, group[0].param, group[0].source});
    return group.subspan(count);
  }

  Point latePoint(Block block) const { return {block, branches_[block].late}; }
  bool isDefinedBefore(Value source, u32 step) const {
    const u32 index = lifetimes_.indexOf[source];
    return index == kNone || lifetimes_.definitions[index].step < step;
  }

  // Moves the write up until it also serves one more copy, if it can.
  bool extend(Point& write, const EdgeCopy& copy) {
    const Block common = dominators_.common(write.block, copy.from);
    if (fn_.isPad(common)) return false;
    const Point higher = latePoint(common);
    const Point reads[] = {{copy.from, copy.step}, {write.block, tracer_.endOf(write.block)}};
    if (!tracer_.trace(higher, reads, rangesOf(copy))) return false;
    write = higher;
    return true;
  }

  Function& fn_;
  const Dominators& dominators_;
  Plan& plan_;
  Lifetimes& lifetimes_;
  LiveTracer& tracer_;
  const u64 budget_;
  std::vector<EdgeCopy> copies_;
  IdMap<Block, Branch> branches_;
};

}  // namespace

void hoistCopies(Function& fn, const Dominators& dominators, Plan& plan, Lifetimes& lifetimes) {
  CopyHoister(fn, dominators, plan, lifetimes).run();
  std::ranges::stable_sort(plan.writes, {}, &Write::step);
}

}  // namespace whittle
