// Hashes what a function of the runtime does, in a form that asc's flags and the rest of the
// program do not change.
//
// The hash follows the paths through the function. A path has a state, into which each write, call
// and decision is mixed, and a value's hash is that of its expression, with the state at each read.
// A branch splits the state into two parts whose sum is the whole, and a join adds the states that
// reach it. So locals, the order of blocks, unused values and empty branches leave no trace.
//
// Functions and globals count by their names, not by their indices. These are left out:
//   - the call to `abort` in a failed check, which `--use abort=` changes and which has addresses;
//   - whether memory is filled and copied by an instruction or by the library;
//   - the hooks of ASC_RTRACE;
//   - the numbers that ASC_GC_* and --lowMemoryLimit set.
//
// Changing any of this calls for `npm run fingerprints`. Linear.

#include "assemblyscript/model/steps.h"
#include "ssa/loops.h"
#include "ssa/users.h"
#include "support/hash.h"

namespace whittle {
namespace {

// Unlike mixHash, it tells its arguments apart.
u64 chain(u64 hash, u64 value) { return mixHash((hash * 3) + 1, value); }

u64 hashOfText(std::string_view text) {
  u64 hash = 0;
  for (const char letter : text) hash = chain(hash, static_cast<u8>(letter));
  return hash;
}

// By name, so that the order of the opcode table does not matter.
u64 hashOfOp(Op op) { return hashOfText(infoOf(op).name); }

class BodyHasher {
 public:
  explicit BodyHasher(const Function& fn)
      : fn_(fn),
        module_(fn.module()),
        name_(module_.functions[fn.index()].name),
        hasSettings_(name_.ends_with("/interrupt") || name_.ends_with("/initialize") ||
                     name_.ends_with("/maybeInitialize")),
        hashes_(fn.valueCount()),
        headStates_(fn.blockCount()),
        endStates_(fn.blockCount()) {}

  u64 run() {
    for (const Block block : fn_.blocks()) {
      enter(block);
      for (const Value value : fn_.insts(block)) hashes_[value] = visit(value);
      endStates_[block] = state_;
      for (u32 index = 0; index < fn_.successors(block).size(); ++index) closeLoop({block, index});
    }
    return ends_;
  }

 private:
  void enter(Block block) {
    const Values params = fn_.params(block);
    if (block == Function::entry()) {
      state_ = chain(hashOfText(name_), params.size());
      for (u32 index = 0; index < params.size(); ++index)
        hashes_[params[index]] = chain(state_, index);
      return;
    }
    state_ = 0;
    bool isLoop = false;
    const std::span<const Edge> edges = fn_.predecessors(block);
    for (u32 index = 0; index < edges.size(); ++index) {
      if (isBackEdge(fn_, edges[index].block, block)) {
        isLoop = true;
        continue;
      }
      const u64 arriving = stateOn(edges[index]);
      state_ += arriving;
      for (const Value param : params) hashes_[param] += chain(arriving, hashOfUse(param, index));
    }
    if (isLoop) state_ = chain(state_, hashOfOp(Op::Loop));
    headStates_[block] = state_;
  }

  // A back edge ends its path, with what it passes to the next iteration.
  void closeLoop(Edge from) {
    const Edge to = fn_.successors(from.block)[from.index];
    if (!isBackEdge(fn_, from.block, to.block)) return;
    u64 passed = headStates_[to.block];
    for (const Value param : fn_.params(to.block))
      passed += chain(hashes_[param], hashOfUse(param, to.index));
    ends_ += chain(stateOn(from), passed);
  }

  u64 stateOn(Edge from) const {
    const u64 state = endStates_[from.block];
    const Value branch = fn_.terminator(from.block);
    if (fn_.op(branch) == Op::BrIf) {
      Value condition = fn_.operand(branch, 0);
      bool isTrue = from.index == 0;
      for (; fn_.op(condition) == Op::I32Eqz; isTrue = !isTrue)
        condition = fn_.operand(condition, 0);
      const u64 ifTrue = chain(state, hashOfValue(condition));
      return isTrue ? ifTrue : state - ifTrue;
    }
    if (fn_.op(branch) != Op::BrTable) return state;
    u64 part = 0;
    const std::span<const u32> cases = fn_.cases(branch);
    for (u32 index = 0; index < cases.size(); ++index) {
      if (cases[index] == from.index) part += chain(chain(state, hashOfUse(branch, 0)), index);
    }
    return part;
  }

  u64 visit(Value value) {
    const Instr& instr = fn_.instr(value);
    if (instr.op == Op::Br || instr.op == Op::BrIf || instr.op == Op::BrTable) return 0;
    if (reportsFailure(fn_, value)) return 0;
    if (instr.op == Op::Call && isTraceHook(module_.functions[instr.a]) &&
        !module_.functions[instr.a].import->name.ends_with("visit")) {
      // The hook for a store returns the address.
      return fn_.operands(value).empty() ? 0 : hashOfUse(value, 0);
    }

    u64 hash = hashOfOperation(instr);
    for (u32 index = 0; index < fn_.operands(value).size() && !setsPace(instr); ++index) {
      hash = chain(hash, hashOfUse(value, index));
    }
    const Effects effects = isCall(instr.op) ? kAnyCall : module_.effectsOf(instr);
    if (effects.hasAny(kReadsState | kWritesState) || fn_.isTerminator(value))
      hash = chain(state_, hash);
    if (effects.hasAny(kWritesState)) state_ = hash;
    if (fn_.isTerminator(value)) ends_ += hash;
    return hash;
  }

  // The collector's threshold, and the amount of work that one step reports.
  bool setsPace(const Instr& instr) const {
    if (instr.op == Op::Return) return name_.ends_with("/step");
    return instr.op == Op::GlobalSet && module_.globals[instr.a].name.ends_with("/threshold");
  }

  u64 hashOfOperation(const Instr& instr) const {
    if (instr.op == Op::Call) {
      const FunctionDefinition& callee = module_.functions[instr.a];
      if (callee.name == kFillName) return hashOfOperation(Instr::of(Op::MemoryFill));
      if (callee.name == kCopyName) return hashOfOperation(Instr::of(Op::MemoryCopy));
      return hashOfText(callee.import ? callee.import->name : callee.name);
    }
    if (instr.op != Op::GlobalGet && instr.op != Op::GlobalSet) {
      return chain(hashOfOp(instr.op), instr.wide());
    }
    const Global& global = module_.globals[instr.a];
    const u64 hash = chain(hashOfOp(instr.op), hashOfText(global.name));
    // The other globals are addresses, which each program has its own of.
    const bool isOwn = isRuntimeName(global) && !global.name.contains("/__");
    return isOwn ? chain(hash, initialValue(module_, instr.a).value_or(kNone)) : hash;
  }

  u64 hashOfValue(Value value) const {
    return fn_.isConstant(value) ? hashOfOperation(fn_.instr(value)) : hashes_[value];
  }

  // Where constants are settings, only those count that a global is compared with.
  u64 hashOfUse(Value user, u32 index) const {
    const Value used = fn_.operand(user, index);
    const bool isSetting =
        hasSettings_ && fn_.isConstant(used) && fn_.op(fn_.operand(user, 0)) != Op::GlobalGet;
    return isSetting ? 0 : hashOfValue(used);
  }

  const Function& fn_;
  const Module& module_;
  std::string_view name_;
  bool hasSettings_;
  IdMap<Value, u64> hashes_;
  IdMap<Block, u64> headStates_, endStates_;
  u64 state_ = 0;
  u64 ends_ = 0;  // The sum over the paths that have ended.
};

}  // namespace

bool reportsFailure(const Function& fn, Value call) {
  return fn.op(call) == Op::Call && !fn.isTerminator(call) &&
         fn.op(fn.next(call)) == Op::Unreachable &&
         hasI32Signature(fn.module(), fn.instr(call).a, 4, 0);
}

u32 fingerprintOf(const Function& fn) { return static_cast<u32>(BodyHasher(fn).run()); }

u32 outlineOf(const Function& fn, const RuntimeVariant& variant) {
  const Module& module = fn.module();
  u64 hash = hashOfText(module.functions[fn.index()].name);
  const auto add = [&](std::string_view name) {
    if (name.starts_with(variant.collector) && !name.contains("/__")) hash += hashOfText(name);
  };
  forEachInst(fn, [&](Value value) {
    if (fn.op(value) == Op::Call) add(module.functions[fn.instr(value).a].name);
    if (fn.op(value) == Op::GlobalSet) add(module.globals[fn.instr(value).a].name);
  });
  return static_cast<u32>(hash);
}

}  // namespace whittle
