// The analyses of the control-flow graph, against their definitions on seeded random graphs.

#include <gtest/gtest.h>

#include <random>

#include "ssa/emitter.h"
#include "ssa/ssa.h"
#include "support/error.h"

namespace whittle {
namespace {

using Successors = std::vector<std::vector<u32>>;

class SsaGraph {
 public:
  explicit SsaGraph(const Successors& successors)
      : module_(moduleWithOneFunction()), fn(module_, 0) {
    for (u32 i = 1; i < successors.size(); ++i) fn.addBlock(Block(i - 1));
    for (u32 i = 0; i < successors.size(); ++i) {
      Emitter emitter(fn, Block(i), 0);
      const std::vector<u32>& targets = successors[i];
      if (targets.empty()) emitter.leave();
      if (targets.size() == 1) emitter.jump(Block(targets[0]));
      if (targets.size() == 2) emitter.branch(fn.i32(0), Block(targets[0]), Block(targets[1]));
    }
    fn.orderBlocks();
  }

  bool reaches(Block from, Block to, Block avoided) const {
    std::vector<u8> isSeen(fn.blockCount());
    std::vector<Block> work{from};
    while (!work.empty()) {
      const Block block = work.back();
      work.pop_back();
      if (block == avoided || std::exchange(isSeen[block.index], 1) != 0) continue;
      for (const Edge edge : fn.successors(block)) work.push_back(edge.block);
    }
    return isSeen[to.index] != 0;
  }
  bool dominates(Block above, Block below) const {
    return !reaches(Function::entry(), below, above);
  }

 private:
  static Module moduleWithOneFunction() {
    Module module;
    module.functions.emplace_back().type = module.functionType({}, {});
    return module;
  }

  Module module_;

 public:
  Function fn;
};

// Forward edges at random, then back edges to dominators, which keeps the graph reducible.
Successors randomReducibleGraph(u32 seed) {
  std::mt19937 random(seed);
  const u32 count = 2 + random() % 30;
  Successors successors(count);
  for (u32 i = 0; i + 1 < count; ++i) {
    successors[i].push_back(i + 1 + random() % std::min(2U, count - i - 1));
    if (random() % 2 == 0) successors[i].push_back(i + 1 + random() % (count - i - 1));
  }
  const SsaGraph forward(successors);
  for (const Block block : forward.fn.blocks().subspan(1)) {
    const Block target(1 + random() % block.index);
    if (successors[block.index].size() < 2 && forward.dominates(target, block)) {
      successors[block.index].push_back(target.index);
    }
  }
  return successors;
}

constexpr u32 kGraphSeeds = 200;

TEST(Dominators, MatchTheDefinition) {
  for (u32 seed = 0; seed < kGraphSeeds; ++seed) {
    const SsaGraph graph(randomReducibleGraph(seed));
    const Dominators dominators(graph.fn);
    for (const Block a : graph.fn.blocks()) {
      for (const Block b : graph.fn.blocks()) {
        ASSERT_EQ(dominators.dominates(a, b), graph.dominates(a, b)) << seed;
        Block common = a;
        while (!graph.dominates(common, b)) common = dominators.parent(common);
        ASSERT_EQ(dominators.common(a, b).index, common.index) << seed;
      }
    }
  }
}

bool isInNaturalLoop(const SsaGraph& graph, Block header, Block block) {
  return std::ranges::any_of(graph.fn.predecessors(header), [&](Edge edge) {
    return graph.dominates(header, edge.block) &&
           (block == header || graph.reaches(block, edge.block, header));
  });
}

TEST(Loops, MatchTheDefinition) {
  u32 nestedLoops = 0;
  for (u32 seed = 0; seed < kGraphSeeds; ++seed) {
    const SsaGraph graph(randomReducibleGraph(seed));
    const Loops loops(graph.fn);
    for (const Block header : graph.fn.blocks()) {
      ASSERT_EQ(loops.isHeader(header), isInNaturalLoop(graph, header, header)) << seed;
      if (!loops.isHeader(header)) continue;
      nestedLoops += loops.depth(header) > 1 ? 1 : 0;
      for (const Block block : graph.fn.blocks()) {
        ASSERT_EQ(loops.contains(loops.loopOf(header), block),
                  isInNaturalLoop(graph, header, block))
            << seed;
      }
    }
  }
  EXPECT_GT(nestedLoops, 0U);
}

TEST(OrderBlocks, KeepsProgramOrderAndDropsDeadBlocks) {
  const SsaGraph graph({{3, 1}, {4}, {4}, {4}, {}});
  std::vector<u32> order;
  for (const Block block : graph.fn.blocks()) order.push_back(block.index);
  EXPECT_EQ(order, (std::vector<u32>{0, 1, 3, 4}));
  EXPECT_EQ(graph.fn.predecessors(Block(4)).size(), 2U);
}

std::string faultOf(Function& fn) {
  try {
    verify(fn);
    return "";
  } catch (const Error& error) {
    return error.message;
  }
}

TEST(SsaVerifier, DetectsIrreducibleControlFlow) {
  SsaGraph loop({{1}, {2}, {1, 3}, {}});
  EXPECT_EQ(faultOf(loop.fn), "");
  SsaGraph twoEntries({{1, 2}, {2}, {1, 3}, {}});
  EXPECT_TRUE(faultOf(twoEntries.fn).contains("irreducible"));
}

TEST(SsaVerifier, DetectsAUseThatItsDefinitionDoesNotDominate) {
  SsaGraph diamond({{1, 2}, {3}, {3}, {}});
  Function& fn = diamond.fn;
  const Value inOneArm = Emitter(fn, fn.terminator(Block(1))).emit(Op::I32Eqz, {fn.i32(1)});
  EXPECT_EQ(faultOf(fn), "");
  Emitter(fn, fn.terminator(Block(3))).emit(Op::I32Eqz, {inOneArm});
  EXPECT_TRUE(faultOf(fn).contains("does not dominate"));
}

TEST(SsaDump, ShowsParametersAndArguments) {
  SsaGraph graph({{1}, {}});
  const Value seven = graph.fn.i32(7);
  graph.fn.addParam(Block(1), Type::I32, {&seven, 1});
  EXPECT_EQ(dump(graph.fn), "b0:\n  br -> b1(i32:7)\nb1(v3: i32):\n  return\n");
}

}  // namespace
}  // namespace whittle
