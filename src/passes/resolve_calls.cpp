// Makes a call direct when its target is known: a constant index into a constant table, or a
// ref.func.
//
// A call that would trap, on a null entry or on another type, stays as it is. Linear.

#include <algorithm>

#include "passes/passes.h"

namespace whittle {
namespace {

class TableContents {
 public:
  explicit TableContents(const Program& program) : isKnown_(program.constantTables) {
    for (const ElementSegment& segment : program.module.elements) {
      if (segment.mode != SegmentMode::Active) continue;
      if (segment.offset.size() != 1 || segment.offset[0].op != Op::I32Const) {
        isKnown_[segment.table] = 0;
        continue;
      }
      u64 index = segment.offset[0].a;
      for (const ConstantExpression& item : segment.items) {
        entries_.push_back(
            {segment.table, index++, item.back().op == Op::RefFunc ? item.back().a : kNone});
      }
    }
    std::stable_sort(entries_.begin(), entries_.end(), precedes);
  }

  // The last segment to write an entry decides it.
  u32 functionAt(u32 table, u64 index) const {
    const Entry wanted{table, index, kNone};
    const auto [first, last] = std::equal_range(entries_.begin(), entries_.end(), wanted, precedes);
    return isKnown_[table] == 0 || first == last ? kNone : std::prev(last)->function;
  }

 private:
  struct Entry {
    u32 table;
    u64 index;
    u32 function;
  };
  static bool precedes(const Entry& a, const Entry& b) {
    return std::pair(a.table, a.index) < std::pair(b.table, b.index);
  }

  std::vector<u8> isKnown_;
  std::vector<Entry> entries_;
};

u32 knownTarget(const Function& fn, Value call, const TableContents& tables) {
  const Module& module = fn.module();
  const Instr& instr = fn.instr(call);
  const Value target = fn.operands(call).back();
  u32 function = kNone;
  if (fn.op(target) == Op::RefFunc) {
    function = fn.instr(target).a;
  } else if (const auto index = fn.asInteger(target)) {
    function = tables.functionAt(instr.b, *index);
  }
  const bool fits = function != kNone && module.types[module.functions[function].type].canonical ==
                                             module.types[instr.a].canonical;
  return fits ? function : kNone;
}

}  // namespace

void resolveCalls(Program& program, const CallGraph& /*graph*/) {
  const TableContents tables(program);
  forEachLiveBody(program, [&](Function& fn) {
    for (const Value call : fn.calls()) {
      if (isDirectCall(fn.op(call))) continue;
      const u32 function = knownTarget(fn, call, tables);
      if (function == kNone) continue;
      const Values operands = fn.operands(call);
      fn.rewrite(call, Instr::of(isTailCall(fn.op(call)) ? Op::ReturnCall : Op::Call, function),
                 operands.first(operands.size() - 1));
    }
  });
}

}  // namespace whittle
