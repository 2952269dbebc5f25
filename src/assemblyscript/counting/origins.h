// Where the references of a function come from.

#pragma once

#include "assemblyscript/counting/counting.h"
#include "support/union_find.h"

namespace whittle {

// The places that a value may come from. With none, it is null or static.
struct Origin {
  enum Kind : u8 {
    Retained = 1,  // It brings a count with it.
    Loaded = 2,    // From memory or a global, which keeps its own count.
    Fresh = 4,     // From the allocator, so at count 0.
    Computed = 8,  // From arithmetic, so at any count.
    Unknown = Loaded | Computed,
  };
  static constexpr u32 kMaxParams = 32;

  bool has(u8 anyOf) const { return (kinds & anyOf) != 0; }

  bool mayBeReference() const { return params != 0 || has(Retained | Loaded | Fresh); }
  void add(Origin other) {
    kinds |= other.kinds;
    params |= other.params;
  }
  bool operator==(const Origin&) const = default;

  u8 kinds = 0;
  u32 params = 0;  // A bit for each parameter of the function.
};

class Origins {
 public:
  // `results` has each function's result(), as far as it is known.
  Origins(const Function& fn, const CountedRuntime& runtime, std::span<const Origin> results);

  Origin operator[](Value value) const { return origins_[value]; }
  // Of what the function returns. It names no parameter but the first, which a constructor returns.
  Origin result() const { return result_; }
  // Whether it is a call whose result, unless it is static or the first argument, is retained.
  bool bringsCount(Value value) const {
    return fn_->op(value) == Op::Call &&
           (results_[fn_->instr(value).a].kinds & ~Origin::Retained) == 0;
  }
  // Whether it is a call that may return its first argument.
  bool passesThrough(Value value) const {
    return fn_->op(value) == Op::Call && results_[fn_->instr(value).a].params != 0;
  }

 private:
  Origin ownOrigin(Value value, const CountedRuntime& runtime) const;
  Values inputsOf(Value value) const;
  void mergeJoins();
  void findResult();

  const Function* fn_;
  std::span<const Origin> results_;
  IdMap<Value, Origin> origins_;
  Origin result_;
};

// Whether it writes its second operand to memory.
inline bool isValueStore(const Function& fn, Value value) {
  const OpInfo& info = infoOf(fn.op(value));
  return info.accessBytes != 0 && info.effects.has(Effect::WritesMemory);
}

}  // namespace whittle
