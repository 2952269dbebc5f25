// Inlines the calls that stand between an object and its scalar replacement: the one that makes it,
// and those that it is passed to.
//
//   sum = Vec#add(a, b); length = Vec#dot(sum, sum)      both calls are inlined
//
// An object's calls are inlined all together or not at all, if the object would then not escape and
// their size is within its allowance. An object that the function returns is left to the callers.
// summarizeObjects tells them what they need to know.

#include "assemblyscript/allocation/allocation.h"
#include "assemblyscript/allocation/object_flow.h"
#include "ssa/ssa.h"

namespace whittle {
namespace {

// The bytes of inlined code that removing one allocation is worth, in a loop and elsewhere.
constexpr u32 kBytesPerLoopAllocation = 400;
constexpr u32 kBytesPerOtherAllocation = 160;
// The bytes that one function may gain in a sweep.
constexpr u32 kMaxEscapeGrowth = 4000;
// Each round exposes the calls that the previous one copied in.
constexpr u32 kMaxEscapeRounds = 4;
// Names to follow from one allocation.
constexpr u32 kMaxNamesPerObject = 32;

std::vector<Value> findNewObjects(const Function& fn, const Context& context) {
  std::vector<Value> origins;
  for (const Value value : fn.calls()) {
    if (fn.op(value) != Op::Call) continue;
    const EscapeSummary* summary = escapeSummaryOf(fn, value, context);
    if (isSmallAllocation(fn, value, *context.program.runtime) ||
        (summary != nullptr && summary->returnsNewObject)) {
      origins.push_back(value);
    }
  }
  return origins;
}

class EscapeInliner {
 public:
  EscapeInliner(Function& fn, Context& context) : fn_(fn), context_(context) {}

  // Returns whether it inlined anything.
  bool runRound() {
    const std::vector<Value> origins = findNewObjects(fn_, context_);
    if (origins.empty()) return false;
    const ObjectFlow flow(fn_, context_, origins);
    chosen_.clear();
    isChosen_.assign(fn_.valueCount(), 0);
    for (u32 name = 0; name < origins.size(); ++name) {
      const bool leaves = flow.names()[name].fate.hasAny(Touches(Touch::Escape) | Touch::Return);
      if (!leaves && !fn_.isCold(fn_.blockOf(origins[name]))) consider(flow, name);
    }
    for (const Value call : chosen_)
      inlineCall(fn_, call, *context_.finishedBody(fn_.instr(call).a));
    if (!chosen_.empty()) fn_.orderBlocks();
    return !chosen_.empty();
  }

 private:
  static void addOnce(std::vector<u32>& list, u32 item) {
    for (const u32 present : list) {
      if (present == item) return;
    }
    list.push_back(item);
  }

  // The calls to inline for one object, by value index. False if there are too many to follow.
  bool collectCalls(const ObjectFlow& flow, u32 origin) {
    calls_.clear();
    names_.assign(1, origin);
    for (u32 i = 0; i < names_.size(); ++i) {
      const Value value = flow.names()[names_[i]].value;
      if (fn_.op(value) == Op::Call && !isSmallAllocation(fn_, value, *context_.program.runtime)) {
        addOnce(calls_, value.index);
      }
      for (const ObjectUse& use : flow.uses(names_[i])) {
        if (use.touch == Touch::Argument) addOnce(calls_, use.user.index);
        const u32 target = flow.targetOf(use);
        if (target != kNone && flow.names()[target].fate.has(Touch::Argument))
          addOnce(names_, target);
        if (names_.size() + calls_.size() > kMaxNamesPerObject) return false;
      }
    }
    return true;
  }

  void consider(const ObjectFlow& flow, u32 origin) {
    if (!collectCalls(flow, origin)) return;
    u32 bytes = 0;
    for (const u32 index : calls_) {
      const Value call(index);
      if (isChosen_[call] != 0) continue;
      if (!canInline(fn_, call, *context_.finishedBody(fn_.instr(call).a))) return;
      bytes += escapeSummaryOf(fn_, call, context_)->bytes;
    }
    const bool inLoop = context_.loops().depth(fn_.blockOf(flow.names()[origin].value)) > 0;
    u32 allowance = inLoop ? kBytesPerLoopAllocation : kBytesPerOtherAllocation;
    if (context_.goal != Goal::Fastest) allowance /= 2;
    if (bytes > allowance || growth_ + bytes > kMaxEscapeGrowth) return;
    growth_ += bytes;
    for (const u32 index : calls_) {
      if (std::exchange(isChosen_[Value(index)], 1) == 0) chosen_.emplace_back(index);
    }
  }

  Function& fn_;
  Context& context_;
  u32 growth_ = 0;
  std::vector<Value> chosen_;
  IdMap<Value, u8> isChosen_;
  std::vector<u32> names_, calls_;
};

EscapeSummary summarizeEscapes(const Function& fn, const Context& context) {
  const Directives& directives = context.program.directives[fn.index()];
  if (directives.isPinned || directives.neverInline) return {};
  if (context.program.summaries[fn.index()].isRecursive) return {};
  EscapeSummary summary{.bytes = estimateBytes(fn)};
  if (summary.bytes > kBytesPerLoopAllocation) return {};

  const Values params = fn.params(Function::entry());
  std::vector<Value> origins = findNewObjects(fn, context);
  origins.insert(origins.begin(), params.begin(), params.end());
  const ObjectFlow flow(fn, context, origins);
  for (u32 name = 0; name < origins.size(); ++name) {
    const Touches fate = flow.names()[name].fate;
    if (fate.has(Touch::Escape)) continue;
    if (name >= params.size()) {
      summary.returnsNewObject |= fate.has(Touch::Return);
    } else if (name < 32) {
      summary.containedParams |= 1U << name;
      if (fate.has(Touch::Return)) summary.returnedParams |= 1U << name;
    }
  }
  return summary;
}

}  // namespace

void inlineForEscape(Function& fn, Context& context) {
  if (!mayReplaceObjectsIn(fn, context.program) || favorsSize(context.goal)) return;
  EscapeInliner inliner(fn, context);
  for (u32 round = 0; round < kMaxEscapeRounds; ++round) {
    if (!inliner.runRound()) break;
  }
}

void summarizeObjects(Function& fn, Context& context) {
  if (!mayReplaceObjectsIn(fn, context.program) || favorsSize(context.goal)) return;
  std::vector<EscapeSummary>& summaries = context.program.runtime->allocation->summaries;
  if (fn.index() < summaries.size()) summaries[fn.index()] = summarizeEscapes(fn, context);
}

}  // namespace whittle
