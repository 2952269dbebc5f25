// Takes back the frames that a trap or abort leaves on the shadow stack. Inlining gives frames to
// code that had none, so without this a host that goes on after failures would overflow sooner.
//
//   a function that the host calls     starts with   sp = host_top
//   a call that may reach the host     becomes       saved = host_top; host_top = top = sp
//                                                    call; host_top = saved; sp = top
//
// Frames above host_top belong to functions that wait for the host, and those below it to functions
// that will never go on. When an import throws, its callers' frames stay; planFrame makes those no
// larger than the input's. A custom `abort` may call such an import, and its callers' frames have
// no such limit, so they are taken back first.
//
// A host that suspends calls may end them in another order; see host_returns.cpp.
//
// A host may call back in before it reads the message of an abort. A computed message therefore
// goes into a slot at host_top, as does a computed file name, and the next one reuses the slots.
// Bit 0 of host_top says that they are there.
//
// Linear in the module.

#include <algorithm>

#include "assemblyscript/host_returns.h"
#include "assemblyscript/stack_helpers.h"

namespace whittle {
namespace {

class HostEntries {
 public:
  explicit HostEntries(Program& program)
      : program_(program),
        module_(program.module),
        runtime_(*program.runtime),
        count_(program.functionCount()),
        sites_(count_) {
    tablesAreOpen_ = program.indirectEffects.empty();
    for (const ElementSegment& segment : module_.elements) {
      for (const ConstantExpression& item : segment.items) {
        if (item.back().op != Op::RefFunc) continue;
        sites_[item.back().a].isInTable = true;
        tablesAreOpen_ |= program.body(item.back().a) == nullptr;
      }
    }
  }

  void run(bool hasFrames) {
    forEachLiveBody(program_, [&](Function& fn) { findSites(fn); });
    for (const Sites& in : sites_) heldTexts_ = std::max(heldTexts_, in.computedTexts);
    if (!hasFrames && heldTexts_ == 0) return;
    const auto callsHost = [](const Sites& in) { return !in.hostCalls.empty(); };
    if (heldTexts_ != 0 || std::ranges::any_of(sites_, callsHost)) {
      hostTop_ = addWordGlobal(module_, "~host_top", runtime_.heapBase);
    }
    const u32 holdingAbort = heldTexts_ != 0 ? addHoldingAbort() : kNone;
    u32 resettingAbort = kNone;
    for (u32 function = 0; function < count_; ++function) {
      Function* fn = program_.body(function);
      for (const Value call : sites_[function].computedAborts) fn->setCallee(call, holdingAbort);
      for (const Value call : sites_[function].customAborts) {
        if (resettingAbort == kNone) {
          resettingAbort = addWrapper("~entry:", runtime_.abort);
          resetStack(*program_.body(resettingAbort));
        }
        fn->setCallee(call, resettingAbort);
      }
      for (const Value call : sites_[function].hostCalls) guardHostCall(*fn, call);
    }
    for (Export& exported : module_.exports) {
      if (exported.kind == ExternalKind::Function) exported.index = entryFor(exported.index);
    }
    if (!tablesAreOpen_) return;
    for (ElementSegment& segment : module_.elements) {
      for (ConstantExpression& item : segment.items) {
        if (item.back().op == Op::RefFunc) item.back().a = entryFor(item.back().a);
      }
    }
  }

 private:
  struct Sites {
    std::vector<Value> hostCalls, computedAborts, customAborts;
    u32 computedTexts = 0;  // 1 for a message, 2 for a file name.
    bool isInTable = false;
    u32 entry = kNone, exit = kNone;
  };

  void findSites(Function& fn) {
    Sites& sites = sites_[fn.index()];
    fn.orderBlocks();
    for (const Value call : fn.calls()) {
      const Op op = fn.op(call);
      if (isFinalAbort(program_, fn, call)) {
        addFinalAbort(fn, call, sites);
      } else if (op == Op::Call ? program_.body(fn.instr(call).a) == nullptr
                                : op == Op::CallRef || tablesAreOpen_) {
        sites.hostCalls.push_back(call);
      }
    }
  }

  void addFinalAbort(const Function& fn, Value call, Sites& sites) const {
    const auto isComputed = [&](u32 text) { return !fn.isConstant(fn.operand(call, text)); };
    if (isComputed(0) || isComputed(1)) {
      sites.computedAborts.push_back(call);
      sites.computedTexts = std::max(sites.computedTexts, isComputed(1) ? 2U : 1U);
    } else if (program_.body(runtime_.abort) != nullptr) {
      sites.customAborts.push_back(call);
    }
  }

  // Calls to the same import share the code.
  void guardHostCall(Function& fn, Value call) {
    const u32 callee = fn.instr(call).a;
    if (fn.op(call) != Op::Call || program_.summaries[callee].callCount == 1 ||
        module_.signatureOf(callee).results.size() > 1) {
      return markTopAround(fn, call);
    }
    u32& wrapper = sites_[callee].exit;
    if (wrapper == kNone) {
      wrapper = addWrapper("~host:", callee);
      Function& shared = *program_.body(wrapper);
      markTopAround(shared, shared.first(Function::entry()));
    }
    fn.setCallee(call, wrapper);
  }

  void markTopAround(Function& fn, Value call) {
    Emitter before(fn, call);
    const Value saved = before.getGlobal(hostTop_);
    const Value top = before.getGlobal(runtime_.stackPointer);
    before.setGlobal(hostTop_, top);
    if (!returns_) returns_.emplace(program_, hostTop_, heldTexts_);
    returns_->emit(fn, afterResults(fn, call), top, saved);
  }

  u32 addHoldingAbort() {
    const std::vector<Type> params(4, Type::I32);
    Function& fn = *program_.body(program_.addFunction("~abort_with_message", params, {}));
    const Values arguments = fn.params(Function::entry());
    Emitter body(fn, Function::entry(), 0);
    const Value top = body.getGlobal(hostTop_);
    const Value isHeld = body.emit(Op::I32And, {top, fn.i32(1)});
    const Value held = body.emit(Op::I32Mul, {isHeld, fn.i32((heldTexts_ * kSlotBytes) - 1)});
    body.setGlobal(runtime_.stackPointer, body.emit(Op::I32Add, {top, held}));
    const Value call = body.emit(Instr::of(Op::Call, runtime_.abort), arguments);
    body.unreachable();
    const Value slots = emitValuePush(fn, call, arguments.first(heldTexts_), runtime_);
    Emitter mark(fn, call);
    mark.setGlobal(hostTop_, mark.emit(Op::I32Or, {slots, fn.i32(1)}));
    return fn.index();
  }

  // What the host is to call in place of the function. The runtime's own functions push no frame,
  // and asc gives no function several results.
  u32 entryFor(u32 function) {
    u32& entry = sites_[function].entry;
    if (entry != kNone) return entry;
    if (program_.body(function) == nullptr || program_.directives[function].isPinned ||
        !module_.functions[function].effects.has(Effect::Collects) ||
        module_.signatureOf(function).results.size() > 1) {
      return function;
    }
    const bool isCalledWithin = program_.summaries[function].callCount != 0 ||
                                (sites_[function].isInTable && !tablesAreOpen_);
    entry = isCalledWithin ? addWrapper("~entry:", function) : function;
    resetStack(*program_.body(entry));
    return entry;
  }

  u32 addWrapper(const char* prefix, u32 function) {
    const TypeDefinition type = module_.types[module_.functions[function].type];
    const std::string name = prefix + module_.functions[function].name;
    Function& fn = *program_.body(program_.addFunction(name, type.params, type.results));
    Emitter body(fn, Function::entry(), 0);
    const Value result = body.emit(Instr::of(Op::Call, function), fn.params(Function::entry()));
    body.leave({&result, type.results.size()});
    return fn.index();
  }

  void resetStack(Function& fn) const {
    Emitter start(fn, fn.firstInsertionPoint(Function::entry()));
    Value top = hostTop_ == kNone ? fn.i32(runtime_.heapBase) : start.getGlobal(hostTop_);
    if (heldTexts_ != 0) top = start.emit(Op::I32And, {top, fn.i32(~1U)});
    start.setGlobal(runtime_.stackPointer, top);
  }

  Program& program_;
  Module& module_;
  const Runtime& runtime_;
  u32 count_;
  std::vector<Sites> sites_;  // By function.
  // Whether an indirect call may reach the host, or the host a function in a table.
  bool tablesAreOpen_ = false;
  u32 heldTexts_ = 0;
  std::optional<HostReturns> returns_;
  u32 hostTop_ = kNone;  // Without it, the top is that of the whole stack.
};

}  // namespace

void guardHostEntries(Program& program, bool hasFrames) { HostEntries(program).run(hasFrames); }

}  // namespace whittle
