// Drops the roots that keep nothing alive: those of calls that cannot collect, repeated ones,
// permanent objects, parameters that every caller holds for the whole call, and block parameters
// that can only be one of those or another root of the same call.
//
// A caller holds an argument if it is among the call's roots, is permanent, or is a parameter that
// is held in turn. The host holds nothing; asc's `export:` wrappers do that for it. The inliner
// passes a call's roots on, so what was dropped here stays covered.
//
// Linear in the code and the root lists.

#include <algorithm>
#include <utility>

#include "assemblyscript/roots.h"
#include "assemblyscript/tracing.h"

namespace whittle {
namespace {

// They bound the search from one root.
constexpr size_t kMaxJoinsSearched = 8, kMaxJoinArguments = 16;

// Has a node for each parameter of each function, and of each type that is called indirectly.
class HeldParameters {
 public:
  explicit HeldParameters(Program& program)
      : program_(program), module_(program.module), forwards_(program.functionCount()) {
    numberNodes();
    addOutsideCallers();
    forEachLiveBody(program, [&](const Function& fn) { addCalls(fn); });
    spread();
  }

  bool isHeld(u32 function, u32 param) const {
    return isLoose_[firstNodes_[function] + param] == 0;
  }

 private:
  // Whatever is loose starts here.
  static constexpr u32 kUnheld = 0;

  u32 firstNodeOfType(u32 type) const {
    return firstNodes_[program_.functionCount() + module_.types[type].canonical];
  }

  void numberNodes() {
    u32 count = kUnheld + 1;
    const auto add = [&](u32 type) {
      firstNodes_.push_back(count);
      count += static_cast<u32>(module_.types[type].params.size());
    };
    for (const FunctionDefinition& function : module_.functions) add(function.type);
    for (u32 type = 0; type < module_.types.size(); ++type) add(type);
    isLoose_.assign(count, 0);
  }

  // Whether only call_indirect can reach a function whose address is taken.
  bool areTablesPrivate() const {
    const auto isOne = [](u8 flag) { return flag != 0; };
    const auto isTable = [](const Export& item) { return item.kind == ExternalKind::Table; };
    const auto isReference = [](Type type) { return type.isReference(); };
    const auto passesReferences = [&](const TypeDefinition& type) {
      return std::ranges::any_of(type.params, isReference) ||
             std::ranges::any_of(type.results, isReference);
    };
    return std::ranges::all_of(program_.constantTables, isOne) &&
           std::ranges::none_of(module_.exports, isTable) &&
           std::ranges::none_of(module_.types, passesReferences) &&
           std::ranges::none_of(module_.globals, isReference, &Global::type);
  }

  void addOutsideCallers() {
    std::vector<u8> isExported(program_.functionCount());
    for (const Export& item : module_.exports) {
      if (item.kind == ExternalKind::Function) isExported[item.index] = 1;
    }
    const bool isPrivate = areTablesPrivate();
    for (u32 function = 0; function < program_.functionCount(); ++function) {
      const bool isTaken = program_.summaries[function].isAddressTaken;
      // A pinned function may gain callers, and calls to `abort` list no roots.
      const bool isOpen = isExported[function] != 0 || program_.directives[function].isPinned ||
                          (isTaken && !isPrivate);
      const u32 type = module_.functions[function].type;
      for (u32 param = 0; param < module_.types[type].params.size(); ++param) {
        const u32 node = firstNodes_[function] + param;
        if (isOpen) forwards_[function].emplace_back(kUnheld, node);
        if (isTaken) forwards_[function].emplace_back(firstNodeOfType(type) + param, node);
      }
    }
  }

  void addCalls(const Function& fn) {
    const Values params = fn.params(Function::entry());
    for (const Value call : fn.calls()) {
      const Instr& instr = fn.instr(call);
      if (!isGcPoint(program_, fn, call)) continue;
      const u32 first = isDirectCall(instr.op) ? firstNodes_[instr.a] : firstNodeOfType(instr.a);
      const Values roots = fn.roots(call);
      for (u32 index = 0; index < calleeSignature(module_, instr).params.size(); ++index) {
        const Value argument = fn.operand(call, index);
        if (isPermanent(fn, argument, *program_.runtime) ||
            std::ranges::contains(roots, argument)) {
          continue;
        }
        const auto param = std::ranges::find(params, argument);
        const u32 node = firstNodes_[fn.index()] + static_cast<u32>(param - params.begin());
        forwards_[fn.index()].emplace_back(param == params.end() ? kUnheld : node, first + index);
      }
    }
  }

  void spread() {
    const Grouped<u32> receivers(static_cast<u32>(isLoose_.size()), [&](auto add) {
      for (const auto& found : forwards_) {
        for (const auto& [from, to] : found) add(from, to);
      }
    });
    std::vector<u32> pending{kUnheld};
    while (!pending.empty()) {
      const u32 node = pending.back();
      pending.pop_back();
      for (const u32 receiver : receivers[node]) {
        if (std::exchange(isLoose_[receiver], 1) == 0) pending.push_back(receiver);
      }
    }
  }

  const Program& program_;
  const Module& module_;
  std::vector<u32> firstNodes_;
  std::vector<u8> isLoose_;
  // From a node to one that it is passed to, under the function in which that was found.
  std::vector<std::vector<std::pair<u32, u32>>> forwards_;
};

class RootTrimmer {
 public:
  RootTrimmer(Function& fn, const Program& program, const HeldParameters& held)
      : fn_(fn), context_(program, fn), listedBy_(fn.valueCount()) {
    const Values params = fn.params(Function::entry());
    for (u32 index = 0; index < params.size(); ++index) {
      if (held.isHeld(fn.index(), index)) listedBy_[params[index]] = params[index];
    }
  }

  void trim(Value call) {
    kept_.clear();
    for (const Value root : isGcPoint(context_.program, fn_, call) ? fn_.roots(call) : Values()) {
      if (listedBy_[root] == call || needsNoRoot(root)) continue;
      listedBy_[root] = call;
      kept_.push_back(root);
    }
    std::erase_if(kept_, [&](Value root) { return fn_.isJoin(root) && isCoveredJoin(root, call); });
    fn_.setRoots(call, kept_);
  }

 private:
  bool needsNoRoot(Value value) const {
    return listedBy_[value] == value || isPermanent(fn_, value, *context_.program.runtime);
  }

  // Whether all that can reach a block parameter is kept alive otherwise.
  bool isCoveredJoin(Value root, Value call) {
    joins_.assign(1, root);
    sources_.clear();
    for (size_t next = 0; next < joins_.size(); ++next) {
      if (fn_.operands(joins_[next]).size() > kMaxJoinArguments) return false;
      for (const Value argument : fn_.operands(joins_[next])) {
        if (needsNoRoot(argument) || std::ranges::contains(joins_, argument)) continue;
        if (listedBy_[argument] == call) {
          sources_.push_back(argument);
        } else if (fn_.isJoin(argument) && joins_.size() < kMaxJoinsSearched) {
          joins_.push_back(argument);
        } else {
          return false;
        }
      }
    }
    return std::ranges::all_of(sources_, [&](Value source) { return isCurrent(source); });
  }

  // A loop can hand the joins what the source was in an earlier round.
  bool isCurrent(Value source) {
    const Block home = fn_.blockOf(source);
    return !context_.loops().loopOf(home) || std::ranges::all_of(joins_, [&](Value join) {
      return home != fn_.blockOf(join) && context_.dominators().dominates(home, fn_.blockOf(join));
    });
  }

  Function& fn_;
  Context context_;
  // The last call that listed each value; a held parameter has itself.
  IdMap<Value, Value> listedBy_;
  std::vector<Value> kept_, joins_, sources_;
};

}  // namespace

void trimRoots(Program& program, const CallGraph& /*graph*/) {
  if (!program.runtime || !program.runtime->hasLiftedFrames) return;
  const HeldParameters held(program);
  forEachLiveBody(program, [&](Function& fn) {
    std::optional<RootTrimmer> trimmer;
    for (const Value call : fn.calls()) {
      if (fn.roots(call).empty()) continue;
      if (!trimmer) trimmer.emplace(fn, program, held);
      trimmer->trim(call);
    }
  });
}

}  // namespace whittle
