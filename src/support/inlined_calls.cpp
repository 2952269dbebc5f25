#include "support/inlined_calls.h"

namespace whittle {

SourceLoc InlinedCalls::chain(SourceLoc inCallee, u32 callee, SourceLoc call) {
  const std::scoped_lock lock(mutex_);
  const auto next = static_cast<SourceLoc>(kFirstChain + links_.size());
  const auto [entry, isNew] = ids_.try_emplace({inCallee, callee, call}, next);
  if (isNew) {
    const SourceLoc inner = lookUpPosition(inCallee);
    // As inlineCall does without chains, so that a report does not change the output's source map.
    const bool takesCallPosition = inner == 0 && callee != kNone;
    links_.push_back({inCallee, callee, call, takesCallPosition ? lookUpPosition(call) : inner});
  }
  return entry->second;
}

SourceLoc InlinedCalls::positionOf(SourceLoc loc) const {
  const std::scoped_lock lock(mutex_);
  return lookUpPosition(loc);
}

std::vector<InlineFrame> InlinedCalls::framesOf(SourceLoc loc, u32 function) const {
  const std::scoped_lock lock(mutex_);
  std::vector<InlineFrame> frames;
  std::vector<InlineFrame> pending{{loc, function}};
  while (!pending.empty()) {
    const InlineFrame frame = pending.back();
    pending.pop_back();
    if (!isChain(frame.position)) {
      frames.push_back(frame);
      continue;
    }
    const Link& link = links_[frame.position - kFirstChain];
    pending.push_back({link.call, frame.function});
    pending.push_back({link.inCallee, link.callee});
  }
  return frames;
}

}  // namespace whittle
