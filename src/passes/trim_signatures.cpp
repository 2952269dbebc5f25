// Removes a parameter that is unused or always the same constant, and results that no caller uses.
// A result that is always the same constant is first given to the callers as that constant.
//
// Safe only if every call is known, so the function's address is not taken. A tail call ties the
// results of its two ends together, so those stay. Linear.

#include <utility>

#include "passes/passes.h"
#include "ssa/users.h"

namespace whittle {
namespace {

struct CallUse {
  u32 caller = 0;
  Value call;
  bool usesResults = false;
};

struct BodyUsage {
  std::vector<CallUse> calls;
  std::vector<u8> usesParam;
  bool makesTailCall = false;
};

// A call's results, wherever they are.
template <typename Visit>
void forEachResult(const Function& fn, Value call, Visit visit) {
  if (fn.type(call) != Type::Void) return visit(call);
  if (isTailCall(fn.op(call))) return;
  Value value = fn.isTerminator(call) ? fn.first(fn.successor(fn.blockOf(call), 0)) : fn.next(call);
  while (fn.op(value) == Op::Result && fn.operand(value, 0) == call) {
    visit(std::exchange(value, fn.next(value)));
  }
}

BodyUsage findUsage(const Function& fn) {
  BodyUsage usage;
  IdMap<Value, u32> counts = countUses(fn);
  const Values params = fn.params(Function::entry());
  for (const Value value : fn.calls()) {
    usage.makesTailCall |= isTailCall(fn.op(value));
    if (!isDirectCall(fn.op(value))) continue;
    CallUse use{fn.index(), value, isTailCall(fn.op(value))};
    forEachResult(fn, value, [&](Value result) { use.usesResults |= counts[result] > 0; });
    usage.calls.push_back(use);
    // Handing a parameter on to itself is no use of it.
    for (u32 i = 0; fn.instr(value).a == fn.index() && i < params.size(); ++i) {
      if (fn.operand(value, i) == params[i]) --counts[params[i]];
    }
  }
  for (const Value param : params) usage.usesParam.push_back(counts[param] > 0 ? 1 : 0);
  return usage;
}

class SignatureTrimmer {
 public:
  SignatureTrimmer(Program& program, Function& fn, std::span<const CallUse> calls)
      : program_(program), fn_(fn), calls_(calls) {}

  void trim(const BodyUsage& usage) {
    const Signature signature = fn_.signature();
    const std::vector<u8> keeps = chooseParams(usage);
    std::vector<Type> params;
    for (size_t i = 0; i < keeps.size(); ++i) {
      if (keeps[i] != 0) params.push_back(signature.params[i]);
    }
    const bool dropsParams = params.size() < keeps.size();
    const bool dropsResults =
        !signature.results.empty() && !usage.makesTailCall && releaseResults();
    if (dropsParams) removeParams(keeps);
    if (dropsResults) removeResults();
    if (!dropsParams && !dropsResults) return;
    Module& module = program_.module;
    module.functions[fn_.index()].type =
        module.functionType(params, dropsResults ? std::span<const Type>() : signature.results);
  }

 private:
  Function& callerOf(CallUse use) const { return *program_.body(use.caller); }

  std::optional<Instr> commonArgument(u32 index, Value param) const {
    std::optional<Instr> common;
    for (const CallUse use : calls_) {
      const Function& caller = callerOf(use);
      const Value argument = caller.operand(use.call, index);
      if (&caller == &fn_ && argument == param) continue;
      if (!caller.isConstant(argument) || (common && !common->sameAs(caller.instr(argument))))
        return std::nullopt;
      common = caller.instr(argument);
    }
    return common;
  }

  std::vector<u8> chooseParams(const BodyUsage& usage) {
    std::vector<u8> keeps = usage.usesParam;
    const Values params = fn_.params(Function::entry());
    for (u32 i = 0; i < params.size(); ++i) {
      const std::optional<Instr> common =
          keeps[i] != 0 ? commonArgument(i, params[i]) : std::nullopt;
      if (common) fn_.replace(params[i], fn_.constant(*common));
      if (keeps[i] == 0) fn_.remove(params[i]);
      if (common) keeps[i] = 0;
    }
    return keeps;
  }

  void removeParams(const std::vector<u8>& keeps) {
    std::vector<Value> arguments;
    for (const CallUse use : calls_) {
      arguments.clear();
      for (u32 i = 0; i < keeps.size(); ++i) {
        if (keeps[i] != 0) arguments.push_back(callerOf(use).operand(use.call, i));
      }
      callerOf(use).setOperands(use.call, arguments);
    }
  }

  template <typename Visit>
  void forEachReturn(Visit visit) const {
    for (const Block block : fn_.blocks()) {
      if (fn_.op(fn_.terminator(block)) == Op::Return) visit(fn_.terminator(block));
    }
  }

  // Whether the callers can do without the results, perhaps by taking `constantResult_`.
  bool releaseResults() {
    if (std::none_of(calls_.begin(), calls_.end(), [](CallUse use) { return use.usesResults; }))
      return true;
    if (fn_.signature().results.size() != 1) return false;
    for (const CallUse use : calls_) {
      if (isTailCall(callerOf(use).op(use.call))) return false;
    }
    Value common;
    bool varies = false;
    forEachReturn([&](Value leave) {
      const Value result = fn_.operand(leave, 0);
      varies |= !fn_.isConstant(result) || (common && common != result);
      common = result;
    });
    if (varies || !common) return false;
    constantResult_ = fn_.instr(common);
    return true;
  }

  void removeResults() {
    forEachReturn([&](Value leave) { fn_.setOperands(leave, {}); });
    for (const CallUse use : calls_) {
      Function& caller = callerOf(use);
      forEachResult(caller, use.call, [&](Value result) {
        if (result == use.call) {
          const Value bare =
              caller.create(caller.instr(result), Type::Void, caller.operands(result));
          caller.setRoots(bare, caller.roots(result));
          caller.insertBefore(result, bare);
        }
        if (constantResult_) {
          caller.replace(result, caller.constant(*constantResult_));
        } else {
          caller.remove(result);
        }
      });
    }
  }

  Program& program_;
  Function& fn_;
  std::span<const CallUse> calls_;
  std::optional<Instr> constantResult_;
};

}  // namespace

void trimSignatures(Program& program, const CallGraph& graph) {
  const u32 count = program.functionCount();
  std::vector<BodyUsage> usage(count);
  forEachLiveBody(program, [&](const Function& fn) { usage[fn.index()] = findUsage(fn); });
  const Grouped<CallUse> callsTo(count, [&](auto add) {
    for (const BodyUsage& body : usage) {
      for (const CallUse use : body.calls) add(program.body(use.caller)->instr(use.call).a, use);
    }
  });
  // Callers first, so that a constant passes down a chain of calls.
  for (u32 component = graph.components.keyCount(); component-- > 0;) {
    for (const u32 function : graph.components[component]) {
      const Summary& summary = program.summaries[function];
      if (program.body(function) == nullptr || !summary.isLive || summary.isAddressTaken ||
          program.directives[function].isPinned) {
        continue;
      }
      SignatureTrimmer(program, *program.body(function), callsTo[function]).trim(usage[function]);
    }
  }
}

}  // namespace whittle
