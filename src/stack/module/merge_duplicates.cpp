// Makes identical functions one. The copies are left for remove-unused.
//
// Direct calls are redirected, and so are the entries of a table that nothing reads or exports. Any
// other reference could reach the host, which can tell two functions apart, so it stays; for size,
// such a copy's body becomes a call to the original.
//
// Merging two callees can make their callers identical. Each candidate therefore has a key, a sum
// over its calls, and a merge updates the keys of just the calls that it affects. The class with
// fewer calls is the one that is renamed, so all updates take O(n log n).

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "stack/module/function_shapes.h"
#include "stack/passes.h"
#include "support/hash.h"
#include "support/union_find.h"
#include "wasm/binary.h"
#include "wasm/operands.h"

namespace whittle {
namespace {

// Stands for the caller itself, so that two copies of a recursive function match.
constexpr u32 kSelfCall = kNone;

class DuplicateFinder {
 public:
  DuplicateFinder(const Module& module, const std::vector<std::vector<u32>>& shapes)
      : classes_(static_cast<u32>(module.functions.size())), nodes_(module.functions.size()) {
    for (u32 shape = 0; shape < shapes.size(); ++shape) {
      for (const u32 function : shapes[shape]) {
        addCandidate(function, shape, module.functions[function].code);
      }
    }
  }

  UnionFind run() {
    std::unordered_map<u64, u32> byKey;
    while (!pending_.empty()) {
      const u32 function = pending_.back();
      pending_.pop_back();
      nodes_[function].isPending = false;
      u32& rival = byKey.try_emplace(nodes_[function].key, function).first->second;
      if (classes_.find(rival) == classes_.find(function)) continue;
      if (areIdentical(rival, function)) {
        merge(classes_.find(rival), classes_.find(function));
      } else {
        rival = function;
      }
    }
    return std::move(classes_);
  }

 private:
  struct CallSite {
    u32 caller;
    u32 ordinal;
  };
  struct Node {
    u32 shape = kNone;
    u64 key = 0;
    bool isPending = false;
    std::vector<u32> callees;
    std::vector<CallSite> callsToClass;  // Only on the leader of a class.
  };

  static u64 keyOfCall(u32 ordinal, u32 callee) { return mixHash(mixHash(1, ordinal), callee); }

  void addCandidate(u32 function, u32 shape, const Code& code) {
    Node& node = nodes_[function];
    node.shape = shape;
    node.key = mixHash(0, shape);
    for (const Instr& instr : code.instrs) {
      if (!isDirectCall(instr.op)) continue;
      const auto ordinal = static_cast<u32>(node.callees.size());
      const u32 callee = instr.a == function ? kSelfCall : instr.a;
      node.callees.push_back(callee);
      node.key += keyOfCall(ordinal, callee);
      if (callee != kSelfCall) nodes_[callee].callsToClass.push_back({function, ordinal});
    }
    enqueue(function);
  }

  void enqueue(u32 function) {
    if (!std::exchange(nodes_[function].isPending, true)) pending_.push_back(function);
  }

  bool areIdentical(u32 first, u32 second) {
    const auto classOf = [&](u32 callee) {
      return callee == kSelfCall ? callee : classes_.find(callee);
    };
    return nodes_[first].shape == nodes_[second].shape &&
           std::ranges::equal(nodes_[first].callees, nodes_[second].callees, {}, classOf, classOf);
  }

  void merge(u32 kept, u32 renamed) {
    if (nodes_[kept].callsToClass.size() < nodes_[renamed].callsToClass.size()) {
      std::swap(kept, renamed);
    }
    classes_.unite(kept, renamed);
    for (const CallSite site : std::exchange(nodes_[renamed].callsToClass, {})) {
      nodes_[site.caller].key += keyOfCall(site.ordinal, kept) - keyOfCall(site.ordinal, renamed);
      nodes_[kept].callsToClass.push_back(site);
      enqueue(site.caller);
    }
  }

  UnionFind classes_;
  std::vector<Node> nodes_;
  std::vector<u32> pending_;
};

bool mergesAny(UnionFind& classes, const std::vector<std::vector<u32>>& shapes) {
  return std::ranges::any_of(shapes, [&](const std::vector<u32>& shape) {
    return std::ranges::any_of(shape, [&](u32 member) { return classes.find(member) != member; });
  });
}

// For each function, the member of its class that stays: the first one that must stay anyway, or
// else the first.
std::vector<u32> chooseOriginals(UnionFind& classes, const std::vector<u8>& isVisible) {
  const auto count = static_cast<u32>(isVisible.size());
  std::vector<u32> ofClass(count, kNone);
  for (u32 function = 0; function < count; ++function) {
    u32& original = ofClass[classes.find(function)];
    if (original == kNone || (isVisible[function] && !isVisible[original])) original = function;
  }
  std::vector<u32> originals(count);
  for (u32 function = 0; function < count; ++function) {
    originals[function] = ofClass[classes.find(function)];
  }
  return originals;
}

void forwardIfSmaller(Module& module, u32 copy, u32 original) {
  FunctionDefinition& function = module.functions[copy];
  const u32 before = encodedSize(module, function);
  Code other = std::exchange(function.code, forwardingCode(module, copy, {}, original));
  if (encodedSize(module, function) < before) {
    function.localNames.clear();
  } else {
    function.code = std::move(other);
  }
}

}  // namespace

void mergeDuplicates(Module& module, const ModuleContext& context) {
  const std::vector<std::vector<u32>> shapes = groupByShape(module, context, Varying::Callees);
  if (shapes.empty()) return;
  UnionFind classes = DuplicateFinder(module, shapes).run();
  if (!mergesAny(classes, shapes)) return;
  const FunctionIdentities identities = findIdentities(module);
  const std::vector<u32> originals = chooseOriginals(classes, identities.isVisible);

  context.workers.forEach(static_cast<u32>(originals.size()), [&](u32 index) {
    FunctionDefinition& function = module.functions[index];
    for (Instr& instr : function.code.instrs) {
      if (isDirectCall(instr.op)) instr.a = originals[instr.a];
    }
    const bool staysAsCopy = originals[index] != index && identities.isVisible[index];
    if (staysAsCopy && favorsSize(context.goal)) {
      forwardIfSmaller(module, index, originals[index]);
    }
  });
  for (u32 segment = 0; segment < module.elements.size(); ++segment) {
    if (!identities.isCallOnlySegment[segment]) continue;
    for (ConstantExpression& item : module.elements[segment].items) {
      if (item.back().op == Op::RefFunc) item.back().a = originals[item.back().a];
    }
  }
}

}  // namespace whittle
