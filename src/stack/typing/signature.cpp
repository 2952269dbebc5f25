#include "stack/typing/signature.h"

#include <algorithm>

#include "support/function_ref.h"

namespace whittle {
namespace {

bool fitsParam(const Module& module, Type value, Type param) {
  return param == Type::Bottom || module.isSubtype(value, param);
}

// Whether `holds` for each pair of types that lie equally far from the top.
bool holdsAtTop(std::span<const Type> first, std::span<const Type> second,
                FunctionRef<bool(Type, Type)> holds) {
  const size_t shared = std::min(first.size(), second.size());
  return std::ranges::equal(first.last(shared), second.last(shared), holds);
}

// The longer list, with the pairs at the top combined.
std::vector<Type> combineAtTop(std::span<const Type> first, std::span<const Type> second,
                               FunctionRef<Type(Type, Type)> combine) {
  if (first.size() < second.size()) std::swap(first, second);
  std::vector<Type> combined(first.begin(), first.end());
  const std::span top = std::span(combined).last(second.size());
  for (size_t i = 0; i < top.size(); ++i) top[i] = combine(top[i], second[i]);
  return combined;
}

// The widest type that fits both parameters, or Void.
Type meetOfParams(const Module& module, Type first, Type second) {
  if (first == Type::Bottom) return second;
  if (second == Type::Bottom || first == second) return first;
  if (!first.isReference() || !second.isReference()) return Type::Void;
  for (const HeapType heap : {first.heap(), second.heap(), HeapType::None, HeapType::NoFunc,
                              HeapType::NoExtern, HeapType::NoExn}) {
    const Type meet = Type::reference(heap, first.isNullable() && second.isNullable());
    if (module.isSubtype(meet, first) && module.isSubtype(meet, second)) return meet;
  }
  return Type::Void;
}

Type joinOfResults(const Module& module, Type first, Type second) {
  if (first == Type::Bottom) return second;
  if (second == Type::Bottom) return first;
  if (first == Type::Void || second == Type::Void) return Type::Void;
  return module.leastUpperBound(first, second);
}

// Lengthens `bound` until all that `fixed` leaves alone passes through it.
void addPassThrough(const Module& module, StackSignature& bound, const StackSignature& fixed) {
  const size_t extraParams = bound.params.size() - fixed.params.size();
  const size_t extraResults = bound.results.size() - fixed.results.size();
  const auto prepend = [](std::vector<Type>& list, std::span<const Type> types) {
    list.insert(list.begin(), types.begin(), types.end());
  };
  if (extraParams > extraResults) {
    prepend(bound.results, std::span(bound.params).first(extraParams - extraResults));
  } else {
    prepend(bound.params, std::span(bound.results).first(extraResults - extraParams));
  }
  for (size_t i = 0; i < std::max(extraParams, extraResults); ++i) {
    if (bound.params[i] == Type::Bottom) bound.params[i] = bound.results[i];
    bound.results[i] = joinOfResults(module, bound.params[i], bound.results[i]);
  }
}

}  // namespace

bool StackSignature::composes(const Module& module, const StackSignature& next) const {
  return holdsAtTop(results, next.params,
                    [&](Type value, Type param) { return fitsParam(module, value, param); });
}

void StackSignature::append(const StackSignature& next) {
  const size_t supplied = std::min(results.size(), next.params.size());
  if (!isPolymorphic) {
    const std::span missing = std::span(next.params).first(next.params.size() - supplied);
    params.insert(params.begin(), missing.begin(), missing.end());
  }
  results.resize(next.isPolymorphic ? 0 : results.size() - supplied);
  results.insert(results.end(), next.results.begin(), next.results.end());
  isPolymorphic |= next.isPolymorphic;
}

bool isSubtype(const Module& module, const StackSignature& sub, const StackSignature& super) {
  if (sub.params.size() > super.params.size() || sub.results.size() > super.results.size()) {
    return false;
  }
  const auto fits = [&](Type given, Type param) {
    return given == Type::Bottom ? param == Type::Bottom : fitsParam(module, given, param);
  };
  const auto isBelow = [&](Type first, Type second) { return module.isSubtype(first, second); };
  if (!holdsAtTop(super.params, sub.params, fits) ||
      !holdsAtTop(sub.results, super.results, isBelow)) {
    return false;
  }
  if (sub.isPolymorphic) return true;
  if (super.isPolymorphic) return false;
  return std::ranges::equal(
      std::span(super.params).first(super.params.size() - sub.params.size()),
      std::span(super.results).first(super.results.size() - sub.results.size()), isBelow);
}

std::optional<StackSignature> leastUpperBound(const Module& module, const StackSignature& first,
                                              const StackSignature& second) {
  StackSignature bound{combineAtTop(first.params, second.params,
                                    [&](Type a, Type b) { return meetOfParams(module, a, b); }),
                       combineAtTop(first.results, second.results,
                                    [&](Type a, Type b) { return joinOfResults(module, a, b); }),
                       first.isPolymorphic && second.isPolymorphic};
  if (!first.isPolymorphic) addPassThrough(module, bound, first);
  if (!second.isPolymorphic) addPassThrough(module, bound, second);
  const auto isVoid = [](Type type) { return type == Type::Void; };
  if (std::ranges::any_of(bound.params, isVoid) || std::ranges::any_of(bound.results, isVoid) ||
      !isSubtype(module, first, bound) || !isSubtype(module, second, bound)) {
    return std::nullopt;
  }
  return bound;
}

}  // namespace whittle
