#include "wasm/read/validator.h"

#include "support/error.h"
#include "wasm/binary.h"
#include "wasm/print/printer.h"

namespace whittle {

void Validator::begin(const Code& code, BlockType type) {
  code_ = &code;
  stack_.clear();
  floor_ = 0;
  frames_.assign(1, {.op = Op::Block, .type = type, .label = kBodyLabel});
  frameOfLabel_.assign(1, 0);
  initialized_.clear();
  isInitialized_.assign(code.locals.size(), 0);
  const size_t paramCount = type.isIndex() ? module_.types[type.index()].params.size() : 0;
  for (size_t local = 0; local < code.locals.size(); ++local) {
    useType(code.locals[local]);
    if (local < paramCount) isInitialized_[local] = 1;
  }
}

[[gnu::always_inline]] void Validator::check(const Instr& instr) {
  const OpInfo& info = infoOf(instr.op);
  op_ = instr.op;
  features_ |= info.feature;
  if (info.immediate == Immediate::Local) return checkLocal(instr);
  if (info.hasFixedType) {
    checkFixed(instr, info);
  } else {
    checkOther(instr);
  }
  if (info.isPolymorphic) markUnreachable();
}

void Validator::fail(TextPieces message) const {
  throw Error(ErrorCode::Invalid, concat({infoOf(op_).name, ": ", concat(message)}));
}

void Validator::pushAll(std::span<const Type> types) {
  for (const Type type : types) push(type);
}

// Bottom matches any operand.
Type Validator::popMatching(Type expected) {
  if (stack_.size() == floor_) {
    if (frames_.back().isUnreachable) return Type::Bottom;
    fail({"expected ", expected == Type::Bottom ? "a value" : printType(expected),
          ", but the stack is empty"});
  }
  const Type actual = stack_.back();
  if (expected != Type::Bottom) checkSubtype(actual, expected);
  stack_.pop_back();
  return actual;
}

Type Validator::popReference() {
  const Type type = popMatching(Type::Bottom);
  if (type == Type::Bottom) return Type::reference(HeapType::Bottom, false);
  if (!type.isReference()) fail({"expected a reference, but found ", printType(type)});
  return type;
}

void Validator::popAll(std::span<const Type> types) {
  for (size_t i = types.size(); i-- > 0;) pop(types[i]);
}

void Validator::apply(const InstrType& type) {
  for (u32 i = type.paramCount(); i-- > 0;) pop(type.param(i));
  pushAll(type.results());
}

// Most instructions come this way, so it reads the table without building an InstrType.
[[gnu::always_inline]] void Validator::checkFixed(const Instr& instr, const OpInfo& info) {
  Type first = info.paramKinds[0];
  if (info.accessBytes != 0) {
    checkAccess(instr, info);
    first = module_.memories[instr.memory].limits.addressType();
  } else if (info.feature != Feature::Mvp) {
    checkImmediates(instr);
  }
  for (u32 i = info.paramCount; i-- > 1;) pop(info.paramKinds[i]);
  if (info.paramCount > 0) pop(first);
  if (info.result != Type::Void) push(info.result);
}

[[gnu::always_inline]] void Validator::checkLocal(const Instr& instr) {
  checkIndex("local", instr.a, code_->locals.size());
  const Type type = code_->locals[instr.a];
  if (!type.isDefaultable() && isInitialized_[instr.a] == 0) {
    if (instr.op == Op::LocalGet) fail({"non-nullable local ", instr.a, " has not been set"});
    isInitialized_[instr.a] = 1;
    initialized_.push_back(instr.a);
  }
  if (instr.op != Op::LocalGet) pop(type);
  if (instr.op != Op::LocalSet) push(type);
}

void Validator::checkSelect() {
  pop(Type::I32);
  const Type second = popMatching(Type::Bottom);
  const Type first = popMatching(second);
  const Type result = second == Type::Bottom ? first : second;
  if (result.isReference()) fail({"choosing between references needs a result type"});
  push(result);
}

void Validator::checkOther(const Instr& instr) {
  using enum Op;
  switch (instr.op) {
    case Block:
    case Loop:
    case If:
    case Try:
    case TryTable: return open(instr);
    case Else:
    case Catch:
    case CatchAll: return nextArm(instr);
    case End:
    case Delegate: return close(instr);
    case Br: return popAll(labelTypes(instr.a));
    case Return: return popAll(labelTypes(kBodyLabel));
    case BrIf: pop(Type::I32); return passThrough(instr.a);
    case BrTable: return checkBrTable(instr);
    case BrOnNull: {
      const Type reference = popReference();
      passThrough(instr.a);
      return push(reference.asNonNullable());
    }
    case BrOnNonNull: return checkBranchWithReference(instr.a, popReference().asNonNullable());
    case BrOnCast:
    case BrOnCastFail: return checkCastBranch(instr);
    case Rethrow: {
      const Op target = frameOf(instr.a).op;
      if (target != Catch && target != CatchAll) fail({"the label is not that of a catch"});
      return;
    }
    case Select: return checkSelect();
    case RefIsNull: popReference(); return push(Type::I32);
    case RefAsNonNull: return push(popReference().asNonNullable());
    case AnyConvertExtern:
    case ExternConvertAny:
      return push(resultTypeOf(module_, instr, popMatching(typeOf(module_, instr).param(0))));
    default: checkImmediates(instr); return apply(typeOf(module_, instr));
  }
}

void Validator::open(const Instr& instr) {
  const BlockType type = code_->blockType(instr);
  if (type.isIndex()) {
    const TypeDefinition& definition = definitionOf(type.index(), TypeDefinition::Kind::Function);
    if (!definition.params.empty() || definition.results.size() > 1)
      features_ |= Feature::MultiValue;
  } else {
    useType(type.result());
  }
  if (instr.op == Op::TryTable) {
    for (u32 i = 0; i < code_->catchCount(instr); ++i)
      checkCatchClause(code_->catchClause(instr, i));
  }
  if (instr.op == Op::If) pop(Type::I32);
  Type single;
  const std::span<const Type> params = module_.signatureOf(type, single).params;
  popAll(params);

  checkIndex("label", instr.b, code_->labelCount);
  while (frameOfLabel_.size() <= instr.b) frameOfLabel_.push_back(kNone);
  if (frameOfLabel_[instr.b] != kNone) fail({"label ", instr.b, " is already open"});
  frameOfLabel_[instr.b] = depth();
  floor_ = static_cast<u32>(stack_.size());
  frames_.push_back(
      {instr.op, false, type, instr.b, floor_, static_cast<u32>(initialized_.size())});
  pushAll(params);
}

void Validator::finishArm() {
  Frame& frame = frames_.back();
  Type single;
  popAll(module_.signatureOf(frame.type, single).results);
  if (stack_.size() > floor_)
    fail({"an extra ", printType(stack_.back()), " is left on the stack"});
  frame.isUnreachable = false;
  for (; initialized_.size() > frame.initializedCount; initialized_.pop_back()) {
    isInitialized_[initialized_.back()] = 0;
  }
}

void Validator::nextArm(const Instr& instr) {
  Frame& frame = frames_.back();
  if (instr.op == Op::Else) {
    if (frame.op != Op::If) fail({"there is no if to continue"});
  } else if (frame.op != Op::Try && frame.op != Op::Catch) {
    fail({"there is no try to continue"});
  }
  finishArm();
  frame.op = instr.op;
  Type single;
  if (instr.op == Op::Else) pushAll(module_.signatureOf(frame.type, single).params);
  if (instr.op == Op::Catch) {
    checkImmediates(instr);
    pushAll(module_.types[module_.tags[instr.a].type].params);
  }
}

void Validator::close(const Instr& instr) {
  const Frame frame = frames_.back();
  if (instr.op == Op::Delegate && frame.op != Op::Try) fail({"there is no try to close"});
  finishArm();
  Type single;
  const Signature signature = module_.signatureOf(frame.type, single);
  if (frame.op == Op::If && !module_.areSubtypes(signature.params, signature.results)) {
    fail({"an if without an else must yield its parameters"});
  }
  frameOfLabel_[frame.label] = kNone;
  frames_.pop_back();
  if (!frames_.empty()) floor_ = frames_.back().height;
  if (instr.op == Op::Delegate) frameOf(instr.a);
  pushAll(signature.results);
}

void Validator::markUnreachable() {
  stack_.resize(floor_);
  frames_.back().isUnreachable = true;
}

u32 Validator::labelAtDepth(u32 relativeDepth) const {
  if (relativeDepth >= depth()) {
    throw Error(ErrorCode::Invalid, concat({"unknown label ", relativeDepth}));
  }
  return frames_[depth() - 1 - relativeDepth].label;
}

const Validator::Frame& Validator::frameOf(u32 label) const {
  if (label >= frameOfLabel_.size() || frameOfLabel_[label] == kNone) failOnIndex("label", label);
  return frames_[frameOfLabel_[label]];
}

std::span<const Type> Validator::labelTypes(u32 label) {
  const Frame& frame = frameOf(label);
  const Signature signature = module_.signatureOf(frame.type, singleLabelType_);
  return frame.op == Op::Loop ? signature.params : signature.results;
}

void Validator::passThrough(u32 label) {
  const std::span<const Type> types = labelTypes(label);
  popAll(types);
  pushAll(types);
}

void Validator::checkBrTable(const Instr& instr) {
  pop(Type::I32);
  const std::span<const u32> labels = code_->labelTable(instr);
  const size_t arity = labelTypes(labels.back()).size();
  // In unreachable code, the operands that are missing match every label.
  const size_t present = std::min(arity, stack_.size() - floor_);
  for (const u32 label : labels) {
    const std::span<const Type> types = labelTypes(label);
    if (types.size() != arity) fail({"the labels take different numbers of values"});
    for (size_t i = 1; i <= present; ++i) checkSubtype(stack_[stack_.size() - i], types[arity - i]);
  }
  popAll(labelTypes(labels.back()));
}

// The branch takes `reference` along, and the fall-through does not.
void Validator::checkBranchWithReference(u32 label, Type reference) {
  if (labelTypes(label).empty()) fail({"the label takes no reference"});
  push(reference);
  passThrough(label);
  stack_.pop_back();
}

void Validator::checkCastBranch(const Instr& instr) {
  const Type source = Type::fromBits(code_->pool[instr.b]);
  const Type target = Type::fromBits(code_->pool[instr.b + 1]);
  useType(source);
  useType(target);
  checkSubtype(target, source);
  pop(source);
  const Type rest = target.isNullable() ? source.asNonNullable() : source;
  checkBranchWithReference(instr.a, instr.op == Op::BrOnCast ? target : rest);
  push(instr.op == Op::BrOnCast ? rest : target);
}

void Validator::checkCatchClause(CatchClause clause) {
  std::span<const Type> payload;
  if (clause.kind == CatchKind::Catch || clause.kind == CatchKind::CatchRef) {
    checkIndex("tag", clause.tag, module_.tags.size());
    payload = module_.types[module_.tags[clause.tag].type].params;
  }
  std::span<const Type> taken = labelTypes(clause.label);
  if (clause.kind == CatchKind::CatchRef || clause.kind == CatchKind::CatchAllRef) {
    if (taken.empty()) fail({"a handler's label takes no exception"});
    checkSubtype(Type::reference(HeapType::Exn, false), taken.back());
    taken = taken.first(taken.size() - 1);
  }
  if (!module_.areSubtypes(payload, taken)) fail({"a handler's label does not match its tag"});
}

void validateFunction(const Module& module, u32 function) {
  const FunctionDefinition& definition = module.functions[function];
  const Code& code = definition.code;
  Validator validator(module);
  size_t position = 0;
  try {
    const std::span<const Type> params = module.signatureOf(function).params;
    if (code.locals.size() < params.size() ||
        !std::equal(params.begin(), params.end(), code.locals.begin())) {
      throw Error(ErrorCode::Invalid, "the locals do not start with the parameters");
    }
    validator.begin(code, BlockType::ofIndex(definition.type));
    for (; position < code.instrs.size() && validator.depth() > 0; ++position) {
      validator.check(code.instrs[position]);
      const Features lacking = validator.features() - module.features;
      if (!lacking.empty()) validator.fail({"the module lacks the feature ", namesOf(lacking)[0]});
    }
    if (position < code.instrs.size() || validator.depth() > 0) {
      throw Error(ErrorCode::Invalid, "the blocks are not balanced");
    }
  } catch (Error& error) {
    append(error.message, {" (at instruction ", position, ")"});
    error.functionIndex = function;
    error.functionName = definition.name;
    throw;
  }
}

}  // namespace whittle
