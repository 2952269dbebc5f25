// Escape analysis: follows objects from where they appear in a function to everything that is done
// with their addresses. Linear in the uses that it follows.

#pragma once

#include "assemblyscript/allocation/facts.h"
#include "ssa/users.h"

namespace whittle {

enum class Touch : u8 {
  Load,
  Store,  // Also a fill with zeros, or a copy from static data, of a constant size.
  Link,   // As the parent.
  Root,
  NullTest,
  Compare,    // For identity.
  Offset,     // Adds a constant. What uses the sum is listed too.
  Merge,      // Passes it to a block parameter.
  LateStore,  // A Store or Link through a block parameter.
  Argument,   // To a function that may be inlined, and then keeps it from escaping.
  Contained,  // Stores it in another object that is being followed.
  Return,
  Escape,
};
using Touches = Flags<Touch>;

inline constexpr Touches kNeedsAddress =
    Touches(Touch::Argument) | Touch::Contained | Touch::Return | Touch::Escape;

struct ObjectUse {
  Touch touch;
  Value user;
  u32 index = 0;   // Into the user's uses().
  i32 offset = 0;  // Of the accessed bytes, from the object's address.
};

// A value that holds the address of a followed object.
struct ObjectName {
  Value value;
  u32 firstUse = 0, useCount = 0;
  // What is done through this name and through all that it flows into.
  Touches fate;
  // A use that needs the address, if there is one; an escape if there is one of those.
  Value culprit;
};

// A call to __new with a constant class and a small constant size.
bool isSmallAllocation(const Function& fn, Value value, const Runtime& runtime);
// The summary of what a call invokes, if the sweep has finished that function.
const EscapeSummary* escapeSummaryOf(const Function& fn, Value call, const Context& context);
// How many bytes a Load or Store touches.
u32 touchedBytes(const Function& fn, const ObjectUse& use);

class ObjectFlow {
 public:
  // The first names are the origins, in their order.
  ObjectFlow(const Function& fn, const Context& context, Values origins);

  std::span<const ObjectName> names() const { return names_; }
  // kNone for a value that is not a name.
  u32 indexOf(Value value) const { return indices_.covers(value) ? indices_[value] : kNone; }
  std::span<const ObjectUse> uses(u32 name) const {
    return std::span(uses_).subspan(names_[name].firstUse, names_[name].useCount);
  }
  bool isOnlyRooted(u32 name) const {
    return (names_[name].fate - Touch::Root - Touch::Merge).empty();
  }
  // The name that the object flows into through a use, or kNone.
  u32 targetOf(const ObjectUse& use) const;

 private:
  void addName(Value value);
  void collectUses(u32 name, const Users& users);
  Touch classify(Use use, i32& offset) const;
  Touch classifyAccess(Use use, i32& offset) const;
  Touch classifyCall(Use use) const;
  bool returnsArgument(const ObjectUse& use) const;
  void spreadFates();

  const Function& fn_;
  const Context& context_;
  const Runtime& runtime_;
  std::vector<ObjectName> names_;
  std::vector<ObjectUse> uses_;
  IdMap<Value, u32> indices_;
};

}  // namespace whittle
