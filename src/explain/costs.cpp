// A remark belongs to the innermost frame of its location that is the user's own. One without such
// a frame passes up to the calls of its function, until it reaches one. So what `split` allocates
// is charged to the line that calls `split`, whether that was inlined or not. Linear in the remarks
// and calls, and then a sort.

#include "explain/costs.h"

#include <algorithm>
#include <map>

#include "assemblyscript/source_names.h"

namespace whittle {
namespace {

// Estimates, as powers of two: a loop has 8 iterations, and an allocation is worth 32 roots.
constexpr u32 kLoopWeight = 3;

u32 weightOf(const Cost& cost) {
  const u32 inLoops = kLoopWeight * cost.loopDepth;
  switch (cost.subject) {
    case Subject::Allocation: return inLoops + (cost.wording.isAmortized ? 0 : 5);
    case Subject::Check: return inLoops + 1;
    case Subject::Root: return inLoops;
    default: return inLoops + 2;
  }
}

// Of two costs on one line, the one to name is the one that the user can do something about.
bool isMoreTelling(const Cost& first, const Cost& second) {
  return std::pair(!first.wording.advice.empty(), weightOf(first)) >
         std::pair(!second.wording.advice.empty(), weightOf(second));
}

// A remark on its way up the calls, with the loops that it has come through.
struct Charge {
  const Remark* remark = nullptr;
  u32 loopDepth = 0;
  // The callee of the last call that it came through, and how many of the loops are inside that.
  u32 callee = kNone, calleeLoopDepth = 0;
};

class CostRanker {
 public:
  CostRanker(const Program& program, const LoopNesting& nesting, const OwnCode& ownCode)
      : program_(program),
        ownCode_(ownCode),
        nesting_(nesting),
        unowned_(nesting.componentOf.size()) {}

  std::vector<Cost> rank() {
    for (const u32 function : nesting_.liveFunctions) visit(function);
    // Without a stable sort's buffer and code: the index breaks ties.
    std::vector<std::pair<i64, size_t>> order;
    order.reserve(costs_.size());
    for (size_t i = 0; i < costs_.size(); ++i) order.emplace_back(-i64{weightOf(costs_[i])}, i);
    std::ranges::sort(order);
    std::vector<Cost> ranked;
    ranked.reserve(order.size());
    for (const auto& [weight, index] : order) ranked.push_back(std::move(costs_[index]));
    return ranked;
  }

 private:
  std::string_view nameOf(u32 function) const {
    return function == kNone ? std::string_view() : program_.module.functions[function].name;
  }

  void visit(u32 function) {
    for (const Remark& remark : program_.notes[function].remarks) {
      if (remark.subject != Subject::Budget)
        place({&remark, remark.loopDepth}, remark.loc, function);
    }
    for (const HotCall& call : nesting_.calls[function]) {
      if (call.target >= nesting_.componentOf.size()) continue;
      // A copy, since in a recursion `place` writes to it.
      const auto charges = unowned_[nesting_.componentOf[call.target]];
      for (const Charge& inner : charges) {
        if (inner.remark != nullptr)
          place({inner.remark, inner.loopDepth + call.loopDepth, call.target, inner.loopDepth},
                call.loc, function);
      }
    }
  }

  void place(const Charge& charge, SourceLoc loc, u32 function) {
    const Subject subject = charge.remark->subject;
    const Provenance provenance = ownCode_.provenanceOf(loc, function);
    // The runtime's own checks and barriers are part of the price of an allocation.
    if (provenance.isInRuntime && subject != Subject::Allocation) return;
    const u32 entry = provenance.entry != kNone ? provenance.entry : charge.callee;
    if (provenance.own) return add(charge, *provenance.own, entry, function);

    Charge& deepest = unowned_[nesting_.componentOf[function]][static_cast<size_t>(subject)];
    if (deepest.remark == nullptr || charge.loopDepth > deepest.loopDepth) deepest = charge;
    // The host or a table may call it, and then no line of the user's does.
    if (program_.summaries[function].isAddressTaken && !isRuntimeName(nameOf(function)))
      add(charge, {ownCode_.positionOf(loc), function}, entry, function);
  }

  void add(const Charge& charge, InlineFrame site, u32 entry, u32 function) {
    const CallerLoops& callers = nesting_.callers[function];
    if (charge.loopDepth + callers.depth == 0) return;
    // If not, the only loops are the library's.
    const bool isLineInLoop = charge.loopDepth + callers.depth > charge.calleeLoopDepth;
    const Circumstances circumstances{nameOf(entry), charge.callee != kNone, program_.goal};
    const u32 owner = site.function != kNone ? site.function : function;
    Cost cost{.subject = charge.remark->subject,
              .wording = wordCost(*charge.remark, circumstances),
              .function = owner,
              .position = site.position,
              .loopDepth = charge.loopDepth + callers.depth,
              .calledAt = charge.loopDepth == charge.calleeLoopDepth ? callers.call : 0};
    if (!isLineInLoop) cost.wording.advice = {};

    // Without a position, each subject in a function stands for one line.
    const SourcePosition& at = program_.module.locations[site.position];
    const auto line = site.position != 0 ? std::array{0U, at.source, at.line}
                                         : std::array{1U, owner, static_cast<u32>(cost.subject)};
    const auto [known, isNew] = indices_.try_emplace(line, static_cast<u32>(costs_.size()));
    if (isNew) {
      costs_.push_back(std::move(cost));
    } else if (isMoreTelling(cost, costs_[known->second])) {
      costs_[known->second] = std::move(cost);
    }
  }

  const Program& program_;
  const OwnCode& ownCode_;
  const LoopNesting& nesting_;
  // By component of the call graph and by subject: the deepest charge that has no owner yet.
  std::vector<std::array<Charge, kSubjectCount>> unowned_;
  std::vector<Cost> costs_;
  std::map<std::array<u32, 3>, u32> indices_;  // Into costs_, by line.
};

}  // namespace

std::vector<Cost> rankCosts(const Program& program, const LoopNesting& nesting,
                            const OwnCode& ownCode) {
  return CostRanker(program, nesting, ownCode).rank();
}

}  // namespace whittle
