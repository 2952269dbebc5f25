// Scans each function once, then spreads liveness down the calls and effects up them.

#include "ssa/call_graph.h"

#include <utility>

#include "ssa/loops.h"

namespace whittle {
namespace {

// What one scan of a body finds. A node is a function, or after them one for each type, which
// stands for the indirect calls of that type.
struct BodyScan {
  struct Call {
    u32 node;
    bool returnsAfter;
  };
  Effects effects, onReturn;
  bool returns = false;
  std::vector<Call> calls;
  std::vector<u32> referenced;
  std::vector<u32> writtenTables;
};

// Whether each block, by its order, may lead back to the caller.
std::vector<u8> findReturningBlocks(const Function& fn) {
  std::vector<u8> returning(fn.blocks().size());
  std::vector<Block> work;
  const auto mark = [&](Block block) {
    if (std::exchange(returning[fn.orderOf(block)], 1) == 0) work.push_back(block);
  };
  for (const Block block : fn.blocks()) {
    const Op last = fn.op(fn.terminator(block));
    if (last == Op::Return || isTailCall(last)) mark(block);
  }
  while (!work.empty()) {
    const Block block = work.back();
    work.pop_back();
    for (const Edge edge : fn.predecessors(block)) mark(edge.block);
  }
  return returning;
}

BodyScan scanBody(Function& fn) {
  fn.orderBlocks();
  const Module& module = fn.module();
  // With handlers about, a caller may go on after any path.
  const bool canCatch =
      module.features.hasAny(Features(Feature::Exceptions) | Feature::LegacyExceptions);
  const std::vector<u8> returning = findReturningBlocks(fn);
  BodyScan scan{.returns = returning[0] != 0};
  for (const Block block : fn.blocks()) {
    const bool returnsAfter = canCatch || returning[fn.orderOf(block)] != 0;
    Effects effects;
    for (const Value value : fn.insts(block)) {
      const Instr& instr = fn.instr(value);
      if (isDirectCall(instr.op)) {
        scan.calls.push_back({instr.a, returnsAfter});
      } else if (instr.op == Op::CallIndirect || instr.op == Op::ReturnCallIndirect) {
        const u32 node =
            static_cast<u32>(module.functions.size()) + module.types[instr.a].canonical;
        scan.calls.push_back({node, returnsAfter});
      } else if (instr.op == Op::RefFunc) {
        scan.referenced.push_back(instr.a);
      } else if (const Effects listed = infoOf(instr.op).effects; !listed.empty()) {
        effects |= fn.effects(value);
        if (instr.op == Op::TableInit) {
          scan.writtenTables.push_back(instr.b);
        } else if (listed.has(Effect::WritesTable) && instr.op != Op::ElemDrop &&
                   instr.op != Op::DataDrop && !isCall(instr.op)) {
          scan.writtenTables.push_back(instr.a);
        }
      }
    }
    for (const Edge edge : fn.successors(block)) {
      if (isBackEdge(fn, block, edge.block)) effects |= Effect::Diverges;
    }
    effects -= Effect::Branches | Effect::ReadsLocal | Effect::WritesLocal;
    scan.effects |= effects;
    if (returnsAfter) scan.onReturn |= effects;
  }
  return scan;
}

class Summarizer {
 public:
  explicit Summarizer(Program& program)
      : program_(program),
        module_(program.module),
        count_(program.functionCount()),
        scans_(count_ + module_.types.size()) {}

  CallGraph run() {
    program_.workers.forEach(count_, [&](u32 function) {
      Function* body = program_.body(function);
      if (body != nullptr) scans_[function] = scanBody(*body);
    });
    program_.summaries.assign(count_, {.isLive = false});
    markLive();
    findConstantTables();
    findComponents();
    seedEffects();
    spreadEffects();
    return std::move(graph_);
  }

 private:
  template <typename Visit>
  static void forEachReference(const ConstantExpression& expression, Visit visit) {
    for (const Instr& instr : expression) {
      if (instr.op == Op::RefFunc) visit(instr.a);
    }
  }

  void markLive() {
    std::vector<u32> work;
    const auto reach = [&](u32 function) {
      if (!std::exchange(program_.summaries[function].isLive, true)) work.push_back(function);
    };
    const auto expose = [&](u32 function) {
      program_.summaries[function].isAddressTaken = true;
      reach(function);
    };
    for (const Export& exported : module_.exports) {
      if (exported.kind == ExternalKind::Function) expose(exported.index);
    }
    if (module_.start != kNone) expose(module_.start);
    for (const Global& global : module_.globals) forEachReference(global.initializer, expose);
    for (const Table& table : module_.tables) forEachReference(table.initializer, expose);
    for (const ElementSegment& segment : module_.elements) {
      if (segment.mode == SegmentMode::Declarative) continue;
      for (const ConstantExpression& item : segment.items) forEachReference(item, expose);
    }
    for (u32 function = 0; function < count_; ++function) {
      if (program_.directives[function].isPinned) reach(function);
    }

    graph_.callees.resize(count_);
    while (!work.empty()) {
      const u32 caller = work.back();
      work.pop_back();
      for (const u32 function : scans_[caller].referenced) expose(function);
      graph_.callees[caller].reserve(scans_[caller].calls.size());
      for (const BodyScan::Call call : scans_[caller].calls) {
        if (call.node >= count_) continue;
        reach(call.node);
        ++program_.summaries[call.node].callCount;
        graph_.callees[caller].push_back(call.node);
      }
    }
  }

  void findConstantTables() {
    std::vector<u8>& constant = program_.constantTables;
    constant.clear();
    for (const Table& table : module_.tables) constant.push_back(table.import ? 0 : 1);
    for (const Export& exported : module_.exports) {
      if (exported.kind == ExternalKind::Table) constant[exported.index] = 0;
    }
    for (const BodyScan& scan : scans_) {
      for (const u32 table : scan.writtenTables) constant[table] = 0;
    }
  }

  // Tarjan's algorithm, with an explicit stack.
  void findComponents() {
    std::vector<u32> lowest(count_, kNone), open;
    struct Visit {
      u32 function, depth, nextCallee;
    };
    std::vector<Visit> path;
    graph_.componentOf.assign(count_, kNone);
    graph_.rankOf.resize(count_);
    const auto enter = [&](u32 function) {
      lowest[function] = static_cast<u32>(open.size());
      path.push_back({function, lowest[function], 0});
      open.push_back(function);
    };
    for (u32 root = 0; root < count_; ++root) {
      if (lowest[root] == kNone) enter(root);
      while (!path.empty()) {
        Visit& visit = path.back();
        const std::vector<u32>& callees = graph_.callees[visit.function];
        if (visit.nextCallee == callees.size()) {
          if (lowest[visit.function] == visit.depth) {
            closeComponent(std::span(open).subspan(visit.depth));
            open.resize(visit.depth);
          }
          path.pop_back();
        } else if (const u32 callee = callees[visit.nextCallee]; lowest[callee] == kNone) {
          enter(callee);
        } else {
          ++visit.nextCallee;
          if (graph_.componentOf[callee] != kNone) continue;
          lowest[visit.function] = std::min(lowest[visit.function], lowest[callee]);
        }
      }
    }
    graph_.components = Grouped<u32>(static_cast<u32>(graph_.heights.size()), [&](auto add) {
      for (const u32 function : finished_) add(graph_.componentOf[function], function);
    });
  }

  void closeComponent(std::span<const u32> members) {
    const u32 component = static_cast<u32>(graph_.heights.size());
    for (const u32 function : members) graph_.componentOf[function] = component;
    u32 height = 0;
    // The search met callers first.
    for (size_t i = members.size(); i-- > 0;) {
      graph_.rankOf[members[i]] = static_cast<u32>(finished_.size());
      finished_.push_back(members[i]);
      for (const u32 callee : graph_.callees[members[i]]) {
        if (graph_.componentOf[callee] == component) {
          program_.summaries[members[i]].isRecursive = true;
        } else {
          height = std::max(height, graph_.heights[graph_.componentOf[callee]] + 1);
        }
      }
    }
    graph_.heights.push_back(height);
  }

  // Makes each type's node call the functions of that type that the tables hold. Fails if a table
  // can hold others, or if a call's type can match by subtyping.
  bool linkIndirectCalls() {
    if (module_.features.has(Feature::Gc)) return false;
    for (u32 table = 0; table < module_.tables.size(); ++table) {
      if (program_.constantTables[table] == 0 || !module_.tables[table].initializer.empty())
        return false;
    }
    for (const ElementSegment& segment : module_.elements) {
      if (segment.mode != SegmentMode::Active) continue;
      for (const ConstantExpression& item : segment.items) {
        if (item.back().op == Op::RefNull) continue;
        if (item.back().op != Op::RefFunc) return false;
        const u32 type = module_.types[module_.functions[item.back().a].type].canonical;
        scans_[count_ + type].calls.push_back({item.back().a, true});
      }
    }
    return true;
  }

  void seedEffects() {
    knowsIndirectCalls_ = linkIndirectCalls();
    for (u32 node = 0; node < scans_.size(); ++node) {
      BodyScan& scan = scans_[node];
      if (node >= count_) {
        scan.effects = knowsIndirectCalls_ ? Effect::Traps | Effect::Diverges : kAnyCall;
        scan.onReturn = scan.effects;
        continue;
      }
      const Directives& directives = program_.directives[node];
      const bool isImport = program_.body(node) == nullptr;
      program_.summaries[node].neverReturns = !isImport && !scan.returns;
      if (program_.summaries[node].isRecursive) scan.effects |= Effect::Diverges;
      if (directives.effects || isImport) {
        scan.effects = scan.onReturn = directives.effects.value_or(kAnyCall);
        scan.calls.clear();
      }
      scan.effects |= directives.extraEffects;
      scan.onReturn |= directives.extraEffects;
    }
  }

  // A node is queued again only when it gains an effect, of which there are few.
  void spreadEffects() {
    const u32 nodeCount = static_cast<u32>(scans_.size());
    const Grouped<BodyScan::Call> callers(nodeCount, [&](auto add) {
      for (u32 node = 0; node < nodeCount; ++node) {
        for (const BodyScan::Call call : scans_[node].calls)
          add(call.node, {node, call.returnsAfter});
      }
    });
    std::vector<u32> work(finished_.rbegin(), finished_.rend());
    for (u32 node = count_; node < nodeCount; ++node) work.push_back(node);
    std::vector<u8> isQueued(nodeCount, 1);
    while (!work.empty()) {
      const BodyScan& callee = scans_[work.back()];
      const std::span<const BodyScan::Call> calls = callers[work.back()];
      isQueued[work.back()] = 0;
      work.pop_back();
      for (const BodyScan::Call call : calls) {
        BodyScan& caller = scans_[call.node];
        const Effects onReturn = call.returnsAfter ? callee.onReturn : Effects();
        if (caller.effects.has(callee.effects) && caller.onReturn.has(onReturn)) continue;
        caller.effects |= callee.effects;
        caller.onReturn |= onReturn;
        if (std::exchange(isQueued[call.node], 1) == 0) work.push_back(call.node);
      }
    }

    for (u32 function = 0; function < count_; ++function) {
      module_.functions[function].effects = scans_[function].effects;
      program_.summaries[function].onReturn = scans_[function].onReturn;
    }
    program_.indirectSummaries.clear();
    for (u32 node = count_; knowsIndirectCalls_ && node < nodeCount; ++node) {
      program_.indirectSummaries.push_back({scans_[node].effects, scans_[node].onReturn});
    }
  }

  Program& program_;
  Module& module_;
  u32 count_;
  std::vector<BodyScan> scans_;
  CallGraph graph_;
  std::vector<u32> finished_;  // Callees first.
  bool knowsIndirectCalls_ = false;
};

const IndirectSummary* indirectSummaryOf(const Program& program, const Instr& instr) {
  if (instr.op != Op::CallIndirect) return nullptr;
  const u32 type = program.module.types[instr.a].canonical;
  return type < program.indirectSummaries.size() ? &program.indirectSummaries[type] : nullptr;
}

}  // namespace

CallGraph summarize(Program& program) { return Summarizer(program).run(); }

Effects effectsOf(const Program& program, const Function& fn, Value value) {
  const IndirectSummary* summary = indirectSummaryOf(program, fn.instr(value));
  return summary != nullptr ? summary->effects : fn.effects(value);
}

Effects effectsOnReturn(const Program& program, const Function& fn, Value value) {
  if (fn.op(value) == Op::Call) return program.summaries[fn.instr(value).a].onReturn;
  const IndirectSummary* summary = indirectSummaryOf(program, fn.instr(value));
  return summary != nullptr ? summary->onReturn : fn.effects(value);
}

}  // namespace whittle
