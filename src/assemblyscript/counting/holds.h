// The counts that a function owns.
//
// A hold is one count, carried by a value. It starts at a retain, or at a call that returns a
// retained value, passes through joins, and ends at a release or a return. Holds that meet at a
// join form a group. A group is balanced when, on every path, each of its holds ends exactly once.

#pragma once

#include "assemblyscript/counting/origins.h"
#include "support/function_ref.h"

namespace whittle {

// Why a retain or release stays.
enum class Reason : u8 {
  None,
  // These also mean that the group is not balanced, or not known to be.
  NeverReleased,
  Stored,
  Thrown,
  NotRetained,
  Unbalanced,
  TooManyHolds,
  // It would be balanced if the first parameter were a hold, as it is for a constructor.
  PassedIn,
  // These groups are balanced.
  Returned,
  FromCall,
  Allocation,
  MayBeUncounted,
  MayDie,
  MayLeakCycle,
};

class Holds {
 public:
  Holds(const Function& fn, const CountedRuntime& runtime, const Origins& origins);

  // Groups are numbered like the values.
  u32 groupOf(Value value) const { return groups_[value]; }
  // What keeps a value's group, as far as its shape tells.
  Reason reasonFor(Value value) const { return reasons_[groupOf(value)]; }
  bool isBalanced(Value value) const {
    return reasonFor(value) == Reason::None || reasonFor(value) >= Reason::Returned;
  }

  // Whether each return gives the caller a hold of this function, or its first parameter back.
  bool returnsOwnCount() const;

  // Visits each instruction with the balanced holds that are open before it, the oldest first. A
  // hold that the instruction is about to release is among them.
  using Visit = FunctionRef<void(Value inst, Values open)>;
  void walk(Visit visit) const;

 private:
  struct OpenHold {
    Value value;
    // A test has shown it to be null or static, so it may end or not.
    bool isStatic = false;
  };
  using OpenHolds = std::vector<OpenHold>;

  bool isFollowed(Value value) const {
    return isBalanced(value) || reasonFor(value) == Reason::PassedIn;
  }
  Value firstParam() const;
  void findGroups();
  void findReasons();
  void keep(Value value, Reason reason);
  void checkBalance();
  Value endedBy(Value inst) const;
  void open(OpenHolds& holds, Value value);
  void close(OpenHolds& holds, Value value);
  void followEdge(Block from, u32 successor, OpenHolds holds, IdMap<Block, u8>& isReached);
  void meet(OpenHolds& known, const OpenHolds& arriving);

  const Function& fn_;
  const CountedRuntime& runtime_;
  const Origins& origins_;
  IdMap<Value, u8> carriesHold_;
  IdMap<Value, u32> groups_;
  std::vector<Reason> reasons_;
  IdMap<Block, OpenHolds> atEntry_;
};

// Two values that a branch has found equal. `second` is none where `first` is zero.
struct Equality {
  Value first, second;
};
std::optional<Equality> equalityOnEdge(const Function& fn, Block from, u32 successor);
// The same for the edge on which a join takes one argument, or for the only edge before that.
std::optional<Equality> equalityIntoJoin(const Function& fn, Value join, u32 side);

}  // namespace whittle
