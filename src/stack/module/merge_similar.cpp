// Merges functions that differ only in constants. One new function takes those as further
// parameters, and each old one becomes a call to it. Where it is shorter, the callers of an old
// function pass the constants themselves, which leaves it for remove-unused.
//
// Every old function keeps its index and type, so references to it are as distinct as before. A
// class is merged only if that saves bytes. Linear but for sorting.

#include <algorithm>

#include "stack/code_edits.h"
#include "stack/insertions.h"
#include "stack/module/function_shapes.h"
#include "stack/module/references.h"
#include "stack/passes.h"
#include "wasm/binary.h"
#include "wasm/limits.h"
#include "wasm/operands.h"

namespace whittle {
namespace {

// More would be passed in memory, and would seldom pay.
constexpr size_t kMaxConstantParams = 12;
constexpr size_t kMaxMergedParams = 24;

class SimilarMerger {
 public:
  explicit SimilarMerger(Module& module)
      : module_(module),
        references_(countReferences(module)[Space::Function]),
        calls_(module.functions.size()),
        bypasses_(module.functions.size()) {
    for (const FunctionDefinition& function : module.functions) {
      for (const Instr& instr : function.code.instrs) {
        if (isDirectCall(instr.op)) ++calls_[instr.a];
      }
    }
  }

  void tryMerge(std::span<const u32> members) {
    const FunctionDefinition& first = module_.functions[members.front()];
    if (!findDifferences(members) || !fitsLimits(first)) return;
    // The shared function's entry, and perhaps a new type.
    int cost =
        5 + static_cast<int>(module_.signatureOfType(first.type).params.size() + params_.size());
    for (const u32 member : members) {
      cost += std::min(forwardingCost(member), bypassCost(member));
      if (member != members.front()) cost -= bodyBytes(member);
    }
    for (const Difference& difference : differences_) {
      cost += 2 - static_cast<int>(encodedSize(first.code.instrs[difference.position]));
    }
    if (cost >= 0) return;

    const u32 shared = addSharedFunction(members.front());
    for (const u32 member : members) {
      const std::vector<Instr> constants = constantsOf(member);
      if (bypassCost(member) < forwardingCost(member)) bypasses_[member] = {shared, constants};
      module_.functions[member].code = forwardingCode(module_, member, constants, shared);
      module_.functions[member].localNames.clear();
    }
  }

  void bypassForwarders(Code& code) const {
    Insertions constants;
    for (u32 position = 0; position < code.instrs.size(); ++position) {
      Instr& call = code.instrs[position];
      if (!isDirectCall(call.op) || call.a >= bypasses_.size()) continue;
      const Bypass& bypass = bypasses_[call.a];
      for (const Instr& constant : bypass.constants) constants.add(position, constant.at(call.loc));
      if (bypass.shared != kNone) call.a = bypass.shared;
    }
    constants.applyTo(code);
  }

 private:
  struct Difference {
    u32 position;
    u32 param;
  };
  struct Bypass {
    u32 shared = kNone;
    std::vector<Instr> constants;
  };

  const Instr& instrOf(u32 function, u32 position) const {
    return module_.functions[function].code.instrs[position];
  }
  int bodyBytes(u32 function) const {
    return static_cast<int>(encodedSize(module_, module_.functions[function]));
  }

  // Places that agree in every member share a parameter. Returns false if there are too many.
  bool findDifferences(std::span<const u32> members) {
    differences_.clear();
    params_.clear();
    const std::vector<Instr>& instrs = module_.functions[members.front()].code.instrs;
    for (u32 position = 0; position < instrs.size(); ++position) {
      if (!isVarying(instrs[position].op, Varying::Constants)) continue;
      const auto isAsInFirst = [&](u32 member) {
        return instrOf(member, position).sameAs(instrs[position]);
      };
      if (std::ranges::all_of(members, isAsInFirst)) continue;
      const auto param = std::ranges::find_if(params_, [&](u32 earlier) {
        return std::ranges::all_of(members, [&](u32 member) {
          return instrOf(member, earlier).sameAs(instrOf(member, position));
        });
      });
      differences_.push_back({position, static_cast<u32>(param - params_.begin())});
      if (param == params_.end()) params_.push_back(position);
      if (params_.size() > kMaxConstantParams) return false;
    }
    return !params_.empty();
  }

  bool fitsLimits(const FunctionDefinition& model) const {
    return module_.signatureOfType(model.type).params.size() + params_.size() <= kMaxMergedParams &&
           model.code.locals.size() + params_.size() <= kMaxLocals &&
           module_.functions.size() < kMaxFunctions && module_.types.size() < kMaxTypes;
  }

  std::vector<Instr> constantsOf(u32 member) const {
    std::vector<Instr> constants;
    for (const u32 position : params_) constants.push_back(instrOf(member, position));
    return constants;
  }

  int constantBytes(u32 member) const {
    u32 bytes = 0;
    for (const u32 position : params_) bytes += encodedSize(instrOf(member, position));
    return static_cast<int>(bytes);
  }

  // The gets, the constants, and the call, `end`, declarations, size and type index.
  int forwardingCost(u32 member) const {
    return 2 * static_cast<int>(module_.signatureOf(member).params.size()) + constantBytes(member) +
           7;
  }

  int bypassCost(u32 member) const {
    const bool isOnlyCalled = calls_[member] == references_[member];
    const int neverChosen = forwardingCost(member);
    if (!isOnlyCalled || calls_[member] >= static_cast<u32>(neverChosen)) return neverChosen;
    return static_cast<int>(calls_[member]) * constantBytes(member);
  }

  u32 addSharedFunction(u32 model) {
    const Signature signature = module_.signatureOf(model);
    const auto firstNew = static_cast<u32>(signature.params.size());
    std::vector<Type> params(signature.params.begin(), signature.params.end());
    const std::vector<Type> results(signature.results.begin(), signature.results.end());
    for (const u32 position : params_)
      params.emplace_back(infoOf(instrOf(model, position).op).result);

    FunctionDefinition shared;
    if (!module_.functions[model].name.empty())
      shared.name = module_.functions[model].name + "|shared";
    shared.type = module_.functionType(params, results);
    Code& code = shared.code = module_.functions[model].code;
    code.locals.insert(code.locals.begin() + firstNew, params.begin() + firstNew, params.end());
    for (Instr& instr : code.instrs) {
      if (accessesLocal(instr.op) && instr.a >= firstNew)
        instr.a += static_cast<u32>(params_.size());
    }
    for (const auto [position, param] : differences_) {
      code.instrs[position] =
          Instr::of(Op::LocalGet, firstNew + param).at(code.instrs[position].loc);
    }
    module_.functions.push_back(std::move(shared));
    return static_cast<u32>(module_.functions.size() - 1);
  }

  Module& module_;
  std::vector<u32> references_;
  std::vector<u32> calls_;
  std::vector<Bypass> bypasses_;
  // Of the class at hand. A parameter is known by the first position that needs it.
  std::vector<Difference> differences_;
  std::vector<u32> params_;
};

}  // namespace

void mergeSimilar(Module& module, const ModuleContext& context) {
  const std::vector<std::vector<u32>> classes = groupByShape(module, context, Varying::Constants);
  if (classes.empty()) return;
  SimilarMerger merger(module);
  for (const std::vector<u32>& members : classes) merger.tryMerge(members);
  context.workers.forEach(static_cast<u32>(module.functions.size()), [&](u32 function) {
    merger.bypassForwarders(module.functions[function].code);
  });
}

}  // namespace whittle
