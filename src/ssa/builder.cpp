// Turns stack code into SSA in one pass, skipping unreachable code.
//
// Locals become variables. Along a run of blocks without a join, a read sees the known value at
// once, so promoteVariables is left only the reads that cross one.

#include "ssa/emitter.h"
#include "ssa/ssa.h"

namespace whittle {
namespace {

class SsaBuilder {
 public:
  SsaBuilder(const Module& module, Function& fn)
      : module_(module), code_(module.functions[fn.index()].code), fn_(fn) {}

  void build() {
    survey();
    declareLocals();
    const Block exit = fn_.addBlock(block_);
    enter({.opener = Op::Block,
           .type = BlockType::ofIndex(module_.functions[fn_.index()].type),
           .target = exit},
          kBodyLabel);
    for (const Instr& instr : code_.instrs) {
      loc_ = instr.loc;
      if (isReachable_ || endsUnreachableCode(instr.op)) translate(instr);
    }
    if (isReachable_) here().leave(stack_);
  }

 private:
  struct Frame {
    Op opener;
    BlockType type;
    u32 height = 0;
    Block target;     // Where a branch to the label goes.
    Block otherwise;  // The arm of an `if` that is still to come.
    std::vector<Value> elseInputs;
    Block pad;  // Where an exception from directly inside goes now.
    Block ownPad;
    Handlers handlers;
    Value caught;
    const Instr* tryTable = nullptr;
    u32 tableSuccessor = kNone;
  };
  struct Local {
    Value value;
    u32 run = kNone;  // The run of blocks in which `value` holds.
    Value lastSet;
    bool isWritten = false;
  };
  static constexpr u32 kHasCatch = kNone - 1;

  // Finds which locals are written and how each legacy try ends.
  void survey() {
    locals_.resize(code_.locals.size());
    frameOfLabel_.resize(code_.labelCount);
    for (const Instr& instr : code_.instrs) {
      if (instr.op == Op::LocalSet || instr.op == Op::LocalTee) locals_[instr.a].isWritten = true;
    }
    if (!module_.features.has(Feature::LegacyExceptions)) return;
    tryEndings_.assign(code_.labelCount, kNone);
    std::vector<u32> open{kBodyLabel};
    for (const Instr& instr : code_.instrs) {
      if (opensFrame(instr.op)) open.push_back(instr.b);
      if (instr.op == Op::Catch || instr.op == Op::CatchAll) tryEndings_[open.back()] = kHasCatch;
      if (instr.op == Op::Delegate) tryEndings_[open.back()] = instr.a;
      if (instr.op == Op::Delegate || instr.op == Op::End) open.pop_back();
    }
  }

  void declareLocals() {
    for (const Type type : code_.locals) fn_.addVariable(type);
    const Values params = fn_.params(block_);
    for (u32 i = 0; i < params.size(); ++i) {
      locals_[i].value = params[i];
      if (locals_[i].isWritten) setLocal(i, params[i]);
    }
  }

  static bool opensFrame(Op op) {
    return infoOf(op).immediate == Immediate::Block || op == Op::TryTable;
  }

  bool endsUnreachableCode(Op op) {
    if (opensFrame(op)) ++skippedDepth_;
    const bool closes = op == Op::End || op == Op::Delegate;
    if (skippedDepth_ == 0)
      return closes || op == Op::Else || op == Op::Catch || op == Op::CatchAll;
    if (closes) --skippedDepth_;
    return false;
  }

  void translate(const Instr& instr) {
    switch (instr.op) {
      case Op::Nop: break;
      case Op::Drop: stack_.pop_back(); break;
      case Op::LocalGet: stack_.push_back(getLocal(instr.a)); break;
      case Op::LocalSet: setLocal(instr.a, pop()); break;
      case Op::LocalTee: setLocal(instr.a, stack_.back()); break;
      case Op::Block:
      case Op::Loop:
      case Op::If:
      case Op::Try:
      case Op::TryTable: open(instr); break;
      case Op::Else: startElse(frames_.back()); break;
      case Op::Catch: startCatch({CatchKind::Catch, instr.a}); break;
      case Op::CatchAll: startCatch({CatchKind::CatchAll, kNone}); break;
      case Op::End:
      case Op::Delegate: close(); break;
      case Op::Br: jumpTo(instr.a); break;
      case Op::Return: jumpTo(kBodyLabel); break;
      case Op::BrIf: branchIf(instr.a); break;
      case Op::BrTable: branchByTable(instr); break;
      case Op::BrOnNull:
      case Op::BrOnNonNull:
      case Op::BrOnCast:
      case Op::BrOnCastFail: branchOnReference(instr); break;
      case Op::Rethrow: raise(Instr::of(Op::Rethrow), {&frameOf(instr.a).caught, 1}); break;
      case Op::Throw:
      case Op::ThrowRef: raise(instr, top(arityOf(module_, instr).pops)); break;
      default: operate(instr);
    }
  }

  // --- Values

  Emitter here() { return {fn_, block_, loc_}; }
  Values top(size_t count) const { return Values(stack_).last(count); }
  Value pop() {
    const Value value = stack_.back();
    stack_.pop_back();
    return value;
  }

  // Without them, no local can have a non-nullable type.
  bool hasTypedReferences() const { return module_.features.has(Feature::FunctionReferences); }

  Value getLocal(u32 index) {
    Local& local = locals_[index];
    if (local.run == run_ || (!local.isWritten && local.value)) return local.value;
    local.run = run_;
    const bool isStillZero = !local.isWritten || run_ == 0;
    return local.value = isStillZero ? fn_.zero(code_.locals[index]) : here().getVariable(index);
  }

  void setLocal(u32 index, Value value) {
    Local& local = locals_[index];
    if (local.lastSet && fn_.blockOf(local.lastSet) == block_) {
      fn_.setOperand(local.lastSet, 0, value);
      fn_.append(block_, local.lastSet);
    } else {
      local.lastSet = here().setVariable(index, value);
    }
    local.value = value;
    local.run = run_;
  }

  void pushResults(Value source, std::span<const Type> types, u32 firstIndex = 0) {
    for (const Type type : types) {
      stack_.push_back(here().emitTyped(Instr::of(Op::Result, firstIndex++), type, {&source, 1}));
    }
  }

  void operate(Instr instr) {
    if (isConstant(instr.op)) {
      stack_.push_back(fn_.constant(instr));
      return;
    }
    if (instr.op == Op::SelectTyped && !Type::fromBits(instr.a).isReference()) {
      instr = Instr::of(Op::Select);
    }
    const OpInfo& info = infoOf(instr.op);
    const bool isPlain = info.hasFixedType && info.result != Type::Void;
    const auto [pops, pushes] = isPlain ? Arity{info.paramCount, 1} : arityOf(module_, instr);
    const Block pad = isCall(instr.op) && !isTailCall(instr.op) ? frames_.back().pad : Block();
    Type type = isPlain ? info.result : Type::Void;
    if (!isPlain && pushes == 1 && !pad) {
      type = resultTypeOf(module_, instr, pops > 0 ? fn_.type(top(pops)[0]) : Type());
    }
    const Value value = here().emitTyped(instr, type, top(pops));
    stack_.resize(stack_.size() - pops);
    if (pad) {
      const Block from = block_;
      fn_.addEdge(from, block_ = fn_.addBlock(from));
      fn_.addEdge(from, pad);
    }
    if (type != Type::Void) {
      stack_.push_back(value);
    } else if (pushes > 0) {
      pushResults(value, typeOf(module_, instr).results());
    }
    isReachable_ = !info.isPolymorphic;
  }

  // --- Frames

  Frame& frameOf(u32 label) { return frames_[frameOfLabel_[label]]; }
  Signature signatureOf(const Frame& frame) { return module_.signatureOf(frame.type, loneResult_); }

  void enter(Frame frame, u32 label) {
    frameOfLabel_[label] = static_cast<u32>(frames_.size());
    frames_.push_back(std::move(frame));
  }

  // Goes on in a block that other paths may reach too, so no local's value is known.
  void resumeAt(Block block, u32 height, Values inputs = {}) {
    block_ = block;
    isReachable_ = true;
    ++run_;
    stack_.resize(height);
    stack_.insert(stack_.end(), inputs.begin(), inputs.end());
  }

  void open(const Instr& instr) {
    const Value condition = instr.op == Op::If ? pop() : Value();
    Frame frame{.opener = instr.op,
                .type = code_.blockType(instr),
                .target = fn_.addBlock(block_),
                .pad = frames_.back().pad};
    const size_t inputCount = signatureOf(frame).params.size();
    frame.height = static_cast<u32>(stack_.size() - inputCount);
    if (instr.op == Op::Loop) {
      here().jump(frame.target, branchArguments(frame));
      resumeAt(frame.target, frame.height, fn_.params(frame.target));
    } else if (instr.op == Op::If) {
      frame.elseInputs.assign(top(inputCount).begin(), top(inputCount).end());
      frame.otherwise = fn_.addBlock(block_);
      const Block then = fn_.addBlock(block_);
      here().branch(condition, then, frame.otherwise);
      block_ = then;
    } else if (instr.op == Op::Try) {
      const u32 ending = tryEndings_[instr.b];
      frame.handlers.isLegacy = true;
      if (ending == kHasCatch) frame.pad = frame.ownPad = fn_.addBlock(block_);
      if (ending < kHasCatch) frame.pad = frameOf(ending).pad;
    } else if (instr.op == Op::TryTable && code_.catchCount(instr) > 0) {
      frame.pad = frame.ownPad = fn_.addBlock(block_);
      frame.tryTable = &instr;
    }
    enter(std::move(frame), instr.b);
  }

  void fallOutOf(Frame& frame) {
    if (isReachable_) here().jump(frame.target, branchArguments(frame));
    isReachable_ = false;
  }

  void startElse(Frame& frame) {
    fallOutOf(frame);
    resumeAt(std::exchange(frame.otherwise, {}), frame.height, frame.elseInputs);
  }

  void close() {
    Frame& frame = frames_.back();
    if (frame.otherwise) startElse(frame);
    if (frame.ownPad) finishPad(frame);
    if (frame.opener != Op::Loop && !fn_.predecessors(frame.target).empty()) {
      fallOutOf(frame);
      resumeAt(frame.target, frame.height, fn_.params(frame.target));
    }
    frames_.pop_back();
  }

  // --- Branches

  // The values for a new edge to the frame's target, whose parameters the first edge makes.
  Values branchArguments(const Frame& frame) {
    const Signature signature = signatureOf(frame);
    const std::span<const Type> types =
        frame.opener == Op::Loop ? signature.params : signature.results;
    if (fn_.params(frame.target).empty()) {
      for (const Type type : types) fn_.addParam(frame.target, type);
    }
    return top(types.size());
  }

  void addEdgeTo(const Frame& frame) { fn_.addEdge(block_, frame.target, branchArguments(frame)); }

  void jumpTo(u32 label) {
    if (label == kBodyLabel) {
      here().leave(top(fn_.signature().results.size()));
      isReachable_ = false;
    } else {
      fallOutOf(frameOf(label));
    }
  }

  void branchIf(u32 label) {
    const Value condition = pop();
    const Block next = fn_.addBlock(block_);
    here().branch(condition, frameOf(label).target, next, branchArguments(frameOf(label)));
    block_ = next;
  }

  void branchByTable(const Instr& instr) {
    const Value selector = pop();
    std::vector<u32> cases;
    for (const u32 label : code_.labelTable(instr)) {
      Frame& frame = frameOf(label);
      if (frame.tableSuccessor == kNone) {
        frame.tableSuccessor = static_cast<u32>(fn_.successors(block_).size());
        addEdgeTo(frame);
      }
      cases.push_back(frame.tableSuccessor);
    }
    for (const u32 label : code_.labelTable(instr)) frameOf(label).tableSuccessor = kNone;
    const u32 table = fn_.addCases(std::move(cases));
    here().emitTyped(Instr::of(Op::BrTable, table), Type::Void, {&selector, 1});
    isReachable_ = false;
  }

  void branchOnReference(const Instr& instr) {
    const Value reference = pop();
    Instr test = Instr::of(instr.op);
    Type ifTaken = fn_.type(reference).asNonNullable();
    Type otherwise;
    if (infoOf(instr.op).immediate == Immediate::CastBranch) {
      test = Instr::of(instr.op, code_.pool[instr.b], code_.pool[instr.b + 1]);
      ifTaken = Type::fromBits(test.b);
      otherwise = Type::fromBits(test.a);
      if (ifTaken.isNullable()) otherwise = otherwise.asNonNullable();
    }
    if (instr.op == Op::BrOnNull || instr.op == Op::BrOnCastFail) std::swap(ifTaken, otherwise);

    const Value branch = here().emitTyped(test, Type::Void, {&reference, 1});
    const Block from = block_;
    const size_t height = stack_.size();
    const auto follow = [&](Type type) {
      fn_.addEdge(from, block_ = fn_.addBlock(block_));
      stack_.resize(height);
      isReachable_ = true;
      if (type != Type::Void) pushResults(branch, {&type, 1});
    };
    follow(ifTaken);
    jumpTo(instr.a);
    follow(otherwise);
  }

  // --- Exceptions

  void raise(const Instr& instr, Values operands) {
    here().emitTyped(instr, Type::Void, operands);
    if (const Block pad = frames_.back().pad) fn_.addEdge(block_, pad);
    isReachable_ = false;
  }

  static bool catchesAll(const Handlers& handlers) {
    return !handlers.clauses.empty() && handlers.clauses.back().tag == kNone;
  }

  // Returns the Dispatch, or none if nothing can reach this handler.
  Value startHandler(Frame& frame, Handlers::Clause clause) {
    fallOutOf(frame);
    frame.pad = frames_[frames_.size() - 2].pad;
    if (fn_.predecessors(frame.ownPad).empty() || catchesAll(frame.handlers)) return {};
    if (frame.handlers.clauses.empty()) {
      block_ = frame.ownPad;
      here().emitTyped(Instr::of(Op::Dispatch), Type::Void);
    }
    frame.handlers.clauses.push_back(clause);
    resumeAt(fn_.addBlock(block_), frame.height);
    fn_.addEdge(frame.ownPad, block_);

    const Value dispatch = fn_.terminator(frame.ownPad);
    if (clause.tag != kNone) {
      pushResults(dispatch, module_.signatureOfType(module_.tags[clause.tag].type).params);
    }
    if (clause.kind == CatchKind::CatchRef || clause.kind == CatchKind::CatchAllRef) {
      const Type exception = Type::reference(HeapType::Exn, !hasTypedReferences());
      pushResults(dispatch, {&exception, 1}, static_cast<u32>(stack_.size() - frame.height));
    }
    return dispatch;
  }

  void startCatch(Handlers::Clause clause) {
    Frame& frame = frames_.back();
    if (const Value dispatch = startHandler(frame, clause)) {
      frame.caught = here().emitTyped(Instr::of(Op::Caught), Type::Void, {&dispatch, 1});
    }
  }

  void finishPad(Frame& frame) {
    if (fn_.predecessors(frame.ownPad).empty()) return;
    for (u32 i = 0; frame.tryTable != nullptr && i < code_.catchCount(*frame.tryTable); ++i) {
      const CatchClause clause = code_.catchClause(*frame.tryTable, i);
      if (startHandler(frame, {clause.kind, clause.tag})) jumpTo(clause.label);
    }
    if (frame.pad && !catchesAll(frame.handlers)) fn_.addEdge(frame.ownPad, frame.pad);
    const u32 handlers = fn_.addHandlers(std::move(frame.handlers));
    fn_.rewrite(fn_.terminator(frame.ownPad), Instr::of(Op::Dispatch, handlers), {});
  }

  const Module& module_;
  const Code& code_;
  Function& fn_;
  Block block_ = Function::entry();
  SourceLoc loc_ = 0;
  bool isReachable_ = true;
  u32 skippedDepth_ = 0;
  u32 run_ = 0;
  Type loneResult_;
  std::vector<Value> stack_;
  std::vector<Frame> frames_;
  std::vector<u32> frameOfLabel_;
  std::vector<Local> locals_;
  // By label: kHasCatch, the label that the try delegates to, or kNone.
  std::vector<u32> tryEndings_;
};

}  // namespace

std::unique_ptr<Function> buildSsa(const Module& module, u32 function) {
  auto fn = std::make_unique<Function>(module, function);
  const Code& code = module.functions[function].code;
  fn->reserve(static_cast<u32>(code.instrs.size() * 3 / 4 + code.locals.size() + 4),
              code.labelCount * 3);
  SsaBuilder(module, *fn).build();
  fn->orderBlocks();
  return fn;
}

}  // namespace whittle
