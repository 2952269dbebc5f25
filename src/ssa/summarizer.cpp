// Spreads liveness down the calls that the scans found, and effects up them.

#include "ssa/summarizer.h"

#include <utility>

#include "ssa/heat.h"

namespace whittle {
namespace {

// A node is a function or, after them, a type, which stands for the indirect calls of that type.
class SummaryFinder {
 public:
  SummaryFinder(Program& program, std::span<const BodyScan> scans)
      : program_(program),
        module_(program.module),
        count_(program.functionCount()),
        scans_(scans),
        nodes_(count_ + module_.types.size()) {}

  CallGraph run() {
    program_.summaries.assign(count_, {.isLive = false});
    markLive();
    markStart();
    findConstantTables();
    findComponents();
    seedEffects();
    spreadEffects();
    estimateHeat(program_, graph_, scans_);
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
    if (module_.start != kNone) reach(module_.start);
    for (const Global& global : module_.globals) forEachReference(global.initializer, expose);
    for (const Table& table : module_.tables) forEachReference(table.initializer, expose);
    // A declarative segment counts too: its functions must keep the type that it gives them.
    for (const ElementSegment& segment : module_.elements) {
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
        if (call.isIndirect) continue;
        reach(call.target);
        ++program_.summaries[call.target].callCount;
        graph_.callees[caller].push_back(call.target);
      }
    }
  }

  void markStart() {
    if (module_.start == kNone) return;
    Summary& start = program_.summaries[module_.start];
    start.isOnlyStart = !std::exchange(start.isAddressTaken, true) && start.callCount == 0;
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
    // What a segment has put in an imported table stays callable when a later one traps, and then
    // finds the tables of the remaining segments unfilled.
    bool mayBeCallable = false;
    for (const ElementSegment& segment : module_.elements) {
      if (segment.mode != SegmentMode::Active) continue;
      if (mayBeCallable) constant[segment.table] = 0;
      mayBeCallable |= module_.tables[segment.table].import.has_value();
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
          graph_.postorder.push_back(visit.function);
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
    graph_.components = Grouped<u32>(componentCount_, [&](auto add) {
      for (const u32 function : graph_.postorder) add(graph_.componentOf[function], function);
    });
  }

  void closeComponent(std::span<const u32> members) {
    for (const u32 function : members) {
      const std::vector<u32>& callees = graph_.callees[function];
      graph_.componentOf[function] = componentCount_;
      program_.summaries[function].isRecursive =
          members.size() > 1 ||
          std::find(callees.begin(), callees.end(), function) != callees.end();
    }
    ++componentCount_;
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
        tableEntries_.emplace_back(count_ + type, item.back().a);
      }
    }
    return true;
  }

  void seedEffects() {
    knowsIndirectCalls_ = linkIndirectCalls();
    const Effects indirect = knowsIndirectCalls_ ? Effect::Traps | Effect::Diverges : kAnyCall;
    std::fill(nodes_.begin() + count_, nodes_.end(), opaque(indirect));
    for (u32 function = 0; function < count_; ++function) {
      const Directives& directives = program_.directives[function];
      const BodyScan& scan = scans_[function];
      Summary& summary = program_.summaries[function];
      summary.neverReturns = program_.body(function) != nullptr && !scan.returns;
      CallEffects& node = nodes_[function] = {scan.effects, scan.onReturn, scan.writtenGlobals};
      if (summary.isRecursive) node.effects |= Effect::Diverges;
      if (!isJudgedByBody(function)) node = opaque(directives.effects.value_or(kAnyCall));
      node.effects |= directives.extraEffects;
      node.onReturn |= directives.extraEffects;
      node.writtenGlobals.unite(opaque(directives.extraEffects).writtenGlobals);
    }
  }

  // For code of which only the effects are known.
  static CallEffects opaque(Effects effects) {
    return {effects, effects, effects.has(Effect::WritesGlobal) ? GlobalSet::all() : GlobalSet()};
  }

  bool isJudgedByBody(u32 function) const {
    return program_.body(function) != nullptr && !program_.directives[function].effects;
  }

  struct Caller {
    u32 node;
    bool returnsAfter;
  };

  Grouped<Caller> findCallers() const {
    return {static_cast<u32>(nodes_.size()), [&](auto add) {
              for (const auto& [node, function] : tableEntries_) add(function, {node, true});
              for (u32 function = 0; function < count_; ++function) {
                if (!isJudgedByBody(function)) continue;
                for (const BodyScan::Call call : scans_[function].calls) {
                  add(call.isIndirect ? count_ + call.target : call.target,
                      {function, call.returnsAfter});
                }
              }
            }};
  }

  // A node is queued again only when it gains an effect or a global, of which there are few.
  void spreadEffects() {
    const Grouped<Caller> callers = findCallers();
    std::vector<u32> work(graph_.postorder.rbegin(), graph_.postorder.rend());
    for (u32 node = count_; node < nodes_.size(); ++node) work.push_back(node);
    std::vector<u8> isQueued(nodes_.size(), 1);
    while (!work.empty()) {
      const u32 node = work.back();
      const CallEffects callee = nodes_[node];
      isQueued[node] = 0;
      work.pop_back();
      for (const Caller call : callers[node]) {
        CallEffects& caller = nodes_[call.node];
        const Effects onReturn = call.returnsAfter ? callee.onReturn : Effects();
        const bool writesMore =
            call.returnsAfter && caller.writtenGlobals.unite(callee.writtenGlobals);
        if (!writesMore && caller.effects.has(callee.effects) && caller.onReturn.has(onReturn))
          continue;
        caller.effects |= callee.effects;
        caller.onReturn |= onReturn;
        if (std::exchange(isQueued[call.node], 1) == 0) work.push_back(call.node);
      }
    }

    for (u32 function = 0; function < count_; ++function) {
      module_.functions[function].effects = nodes_[function].effects;
      program_.summaries[function].onReturn = nodes_[function].onReturn;
      program_.summaries[function].writtenGlobals = nodes_[function].writtenGlobals;
    }
    program_.indirectEffects.assign(knowsIndirectCalls_ ? nodes_.begin() + count_ : nodes_.end(),
                                    nodes_.end());
  }

  Program& program_;
  Module& module_;
  u32 count_;
  std::span<const BodyScan> scans_;
  std::vector<CallEffects> nodes_;
  std::vector<std::pair<u32, u32>> tableEntries_;  // A type's node, and a function of that type.
  CallGraph graph_;
  u32 componentCount_ = 0;
  bool knowsIndirectCalls_ = false;
};

}  // namespace

void Summarizer::rescan(Function& fn) {
  fn.orderBlocks();
  // Whole-module passes then find the list ready.
  fn.calls();
  const u32 version = fn.versionLessRoots();
  if (std::exchange(scannedVersions_[fn.index()], version) == version) return;
  BodyScan scan = scanBody(fn);
  if (scan == scans_[fn.index()]) return;
  scans_[fn.index()] = std::move(scan);
  isStale_ = true;
}

const CallGraph& Summarizer::renew() {
  scans_.resize(program_.functionCount());
  scannedVersions_.resize(scans_.size());
  std::vector<Function*> changed;
  for (const std::unique_ptr<Function>& body : program_.bodies) {
    if (body && scannedVersions_[body->index()] != body->versionLessRoots())
      changed.push_back(body.get());
  }
  program_.workers.forEach(static_cast<u32>(changed.size()), [&](u32 i) { rescan(*changed[i]); });
  if (isStale_.exchange(false) || directives_ != program_.directives) {
    directives_ = program_.directives;
    graph_ = SummaryFinder(program_, scans_).run();
  }
  return graph_;
}

}  // namespace whittle
