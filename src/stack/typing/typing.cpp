#include "stack/typing/typing.h"

namespace whittle {
namespace {

bool branchesToLabel(Op op) {
  return op == Op::Br || op == Op::BrIf || op == Op::BrTable || op == Op::Return ||
         op == Op::BrOnNull || op == Op::BrOnNonNull || op == Op::BrOnCast ||
         op == Op::BrOnCastFail;
}

std::vector<Type> copyOfTypes(std::span<const Type> types) { return {types.begin(), types.end()}; }

}  // namespace

FunctionTyping::FunctionTyping(const Module& module, u32 function, const Code& code)
    : module_(module), code_(code), labels_(code.labelCount) {
  labels_[kBodyLabel].signature.results = module.signatureOf(function).results;
}

void FunctionTyping::define(const Instr& opener) {
  const BlockType type = code_.blockType(opener);
  Label& label = labels_[opener.b] = {.isLoop = opener.op == Op::Loop};
  if (type.isIndex()) {
    label.signature = module_.signatureOfType(type.index());
  } else {
    label.single = type.result();
  }
}

std::span<const Type> FunctionTyping::armInputs(const Instr& start, u32 label) const {
  if (start.op == Op::CatchAll) return {};
  if (start.op == Op::Catch) return module_.signatureOfType(module_.tags[start.a].type).params;
  return paramsOf(label);
}

u32 FunctionTyping::targetOf(const Instr& branch) const {
  if (branch.op == Op::Return) return kBodyLabel;
  return branch.op == Op::BrTable ? code_.labelTable(branch).back() : branch.a;
}

Arity FunctionTyping::variableArityOf(const Instr& instr) const {
  if (!isControl(instr.op)) return whittle::arityOf(module_, instr);
  if (opensBlock(instr.op)) {
    return {static_cast<u32>(paramsOf(instr.b).size()) + (instr.op == Op::If),
            static_cast<u32>(resultsOf(instr.b).size())};
  }
  if (instr.op == Op::Rethrow) return {0, 0};
  if (!branchesToLabel(instr.op)) return whittle::arityOf(module_, instr);
  const auto carried = static_cast<u32>(carriedTo(targetOf(instr)).size());
  switch (instr.op) {
    case Op::Br:
    case Op::Return: return {carried, 0};
    case Op::BrIf: return {carried + 1, carried};
    case Op::BrTable: return {carried + 1, 0};
    case Op::BrOnNull: return {carried + 1, carried + 1};
    case Op::BrOnNonNull: return {carried, carried - 1};
    default: return {carried, carried};
  }
}

StackSignature FunctionTyping::branchSignature(const Instr& branch) const {
  const std::vector<Type> carried = copyOfTypes(carriedTo(targetOf(branch)));
  StackSignature signature{carried, carried};
  switch (branch.op) {
    case Op::Br:
    case Op::Return: return {carried, {}, true};
    case Op::BrTable: signature = {carried, {}, true}; [[fallthrough]];
    case Op::BrIf: signature.params.emplace_back(Type::I32); break;
    case Op::BrOnNull:
      signature.params.emplace_back(Type::Bottom);
      signature.results.emplace_back(Type::Bottom);
      break;
    case Op::BrOnNonNull:
      signature.params.back() = carried.back().asNullable();
      signature.results.pop_back();
      break;
    default: {
      const Type source = Type::fromBits(code_.pool[branch.b]);
      const Type target = Type::fromBits(code_.pool[branch.b + 1]);
      const Type failed = target.isNullable() ? source.asNonNullable() : source;
      signature.params.back() = source;
      signature.results.back() = branch.op == Op::BrOnCast ? failed : target;
    }
  }
  return signature;
}

StackSignature FunctionTyping::signatureOf(const Instr& instr) const {
  if (branchesToLabel(instr.op)) return branchSignature(instr);
  StackSignature signature{.isPolymorphic = infoOf(instr.op).isPolymorphic};
  if (opensBlock(instr.op)) {
    signature = {copyOfTypes(paramsOf(instr.b)), copyOfTypes(resultsOf(instr.b))};
    if (instr.op == Op::If) signature.params.emplace_back(Type::I32);
  } else if (instr.op != Op::Rethrow) {
    const InstrType type = typeOf(module_, instr, code_.locals);
    for (u32 i = 0; i < type.paramCount(); ++i) signature.params.push_back(type.param(i));
    signature.results = copyOfTypes(type.results());
    // These are nullable only if their operand is.
    if (instr.op == Op::AnyConvertExtern || instr.op == Op::ExternConvertAny)
      signature.results = {Type::Bottom};
  }
  return signature;
}

}  // namespace whittle
