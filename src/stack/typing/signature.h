// The type of a run of stack code.

#pragma once

#include <optional>
#include <vector>

#include "wasm/module.h"

namespace whittle {

// Both lists end with the top of the stack. A parameter of type Bottom accepts any value.
struct StackSignature {
  // Whether `next` can follow: what this leaves on top fits what `next` pops.
  bool composes(const Module& module, const StackSignature& next) const;
  // Becomes the signature of this followed by `next`, which must compose.
  void append(const StackSignature& next);

  bool operator==(const StackSignature&) const = default;

  std::vector<Type> params;
  std::vector<Type> results;
  // The run never falls through. It discards whatever lies below its parameters, and below its
  // results it supplies values of any type.
  bool isPolymorphic = false;
};

// Whether code of type `sub` is valid wherever code of type `super` is. Aligned at the top,
// parameters are contravariant and results covariant. What `super` has beyond those must pass
// through unchanged, unless `sub` is polymorphic.
bool isSubtype(const Module& module, const StackSignature& sub, const StackSignature& super);

// The most precise signature that both are subtypes of, if there is one. Where a value passes
// through one of them, its result type widens rather than its parameter type narrowing.
std::optional<StackSignature> leastUpperBound(const Module& module, const StackSignature& first,
                                              const StackSignature& second);

}  // namespace whittle
