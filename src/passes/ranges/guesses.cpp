#include "passes/ranges/guesses.h"

#include <algorithm>

namespace whittle {
namespace {

constexpr size_t kMaxLoopTests = 6;
constexpr size_t kMaxBlocksScannedForTests = 32;
constexpr size_t kMaxGuessesPerLoop = 12;

// What must hold for the loop to go on.
std::vector<Comparison> findLoopTests(const Function& fn, const Loops& loops, Loop loop) {
  std::vector<Comparison> tests;
  const std::span<const Block> blocks = loops.blocks(loop);
  const auto addTest = [&](Block block) {
    const Value branch = fn.terminator(block);
    if (fn.op(branch) != Op::BrIf || tests.size() == kMaxLoopTests) return;
    const bool staysIfTrue = loops.contains(loop, fn.successor(block, 0));
    if (staysIfTrue == loops.contains(loop, fn.successor(block, 1))) return;
    if (const auto test = comparisonOf(fn, fn.operand(branch, 0))) {
      tests.push_back(staysIfTrue ? *test : test->negated());
    }
  };
  addTest(blocks.back());
  for (size_t i = 0; i + 1 < std::min(blocks.size(), kMaxBlocksScannedForTests); ++i) {
    addTest(blocks[i]);
  }
  return tests;
}

}  // namespace

std::vector<Guess> guessInvariants(const Function& fn, const Loops& loops, Loop loop) {
  using enum Comparison::Kind;
  std::vector<Guess> guesses;
  const std::vector<Comparison> tests = findLoopTests(fn, loops, loop);
  for (const Value param : fn.params(loops.header(loop))) {
    if (fn.type(param) != Type::I32 || guesses.size() >= kMaxGuessesPerLoop) continue;
    const auto counter = inductionVariableOf(fn, param);
    if (!counter || !counter->start) continue;
    const auto guessOrder = [&](Comparison::Kind kind, View view, Value earlier, Value later) {
      if (counter->step < 0) std::swap(earlier, later);
      guesses.push_back({param, {kind, view, earlier, later}});
    };
    bool isTested = false;
    for (const Comparison& test : tests) {
      const bool isLeft = test.left == param || test.left == counter->next;
      const Value tested = isLeft ? test.left : test.right;
      const Value limit = isLeft ? test.right : test.left;
      if (sumOf(fn, tested).base != param && tested != param) continue;
      isTested = true;
      if (loops.contains(loop, fn.blockOf(limit))) continue;
      if (test.kind == NotEqual) {
        guessOrder(tested == param ? AtMost : Less, View::Signed, param, limit);
      } else if (tested == counter->next) {
        guesses.push_back({param, test.with(tested, param)});
      }
    }
    // Without a test the counter can wrap around.
    if (isTested) guessOrder(AtMost, View::Signed, counter->start, param);
  }
  return guesses;
}

}  // namespace whittle
