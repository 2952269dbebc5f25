#pragma once

#include "ssa/call_graph.h"
#include "ssa/dominators.h"
#include "ssa/loops.h"
#include "ssa/program.h"

namespace whittle {

class Sweep;

// What a pass on one function may use. Other functions are being rewritten meanwhile.
class Context {
 public:
  Context(const Program& program, Function& fn, const Sweep* sweep = nullptr)
      : program(program),
        module(program.module),
        goal(program.goal),
        notes(program.notes[fn.index()]),
        fn_(fn),
        sweep_(sweep) {}

  // Each orders the blocks and renews its analysis if the graph has changed since the last call. So
  // a reference that a pass holds describes the old graph until it asks again.
  const Dominators& dominators();
  const Loops& loops();

  // The body of a function that comes earlier in a bottom-up sweep, else null. It may wait for it.
  const Function* finishedBody(u32 function) const;

  const Program& program;
  const Module& module;
  const Goal goal;
  Notes& notes;

 private:
  Function& fn_;
  const Sweep* sweep_;
  Dominators dominators_;
  Loops loops_;
  u32 dominatorsVersion_ = 0, loopsVersion_ = 0;
};

}  // namespace whittle
