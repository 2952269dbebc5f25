// Finds the fields of each class that the collector follows, by reading `__visit_members`:
//
//   case 12: Ray~visit(this)   Ray~visit: __visit(load(this)); __visit(load(this + 4))   =>  {0, 4}
//
// A visitor may call other visitors and getters, and test a field for null before it visits it. One
// that does anything else, such as looping over elements, leaves its class without a layout.

#include "assemblyscript/allocation/allocation.h"
#include "assemblyscript/allocation/facts.h"
#include "assemblyscript/roots.h"
#include "ssa/users.h"

namespace whittle {
namespace {

// Base classes and helpers that one visitor may go through.
constexpr u32 kMaxVisitorDepth = 12;

class VisitorReader {
 public:
  VisitorReader(const Program& program, u32 visit) : program_(program), visit_(visit) {}

  // What the code from `block` to the return visits. The object is the function's first parameter.
  std::optional<PointerFields> read(const Function& fn, Block block, u32 depth) const {
    PointerFields fields = 0;
    while (true) {
      for (const Value value : fn.insts(block)) {
        if (fn.op(value) != Op::Call) continue;
        const auto visited = readCall(fn, value, depth);
        if (!visited) return std::nullopt;
        fields |= *visited;
      }
      if (fn.op(fn.terminator(block)) == Op::Return) return fields;
      const Block next = nextBlock(fn, block);
      if (!next || isBackEdge(fn, block, next)) return std::nullopt;
      block = next;
    }
  }

 private:
  static bool isObject(const Function& fn, Value value) {
    return value == fn.params(Function::entry())[0];
  }

  std::optional<PointerFields> readCall(const Function& fn, Value call, u32 depth) const {
    const u32 callee = fn.instr(call).a;
    if (fn.operands(call).empty()) return std::nullopt;
    const Value argument = fn.operand(call, 0);
    if (callee == visit_) {
      const auto offset = offsetLoadedBy(fn, argument);
      if (!offset || *offset % 4 != 0 || *offset >= kMaxReplacedBytes) return std::nullopt;
      return PointerFields{1} << (*offset / 4);
    }
    const Function* body = program_.body(callee);
    if (body == nullptr || !isObject(fn, argument) || depth == kMaxVisitorDepth)
      return std::nullopt;
    return read(*body, Function::entry(), depth + 1);
  }

  // Where control goes if no field is null.
  Block nextBlock(const Function& fn, Block block) const {
    const Value terminator = fn.terminator(block);
    if (fn.op(terminator) == Op::Br) return fn.successor(block, 0);
    if (fn.op(terminator) != Op::BrIf) return {};
    const Value condition = fn.operand(terminator, 0);
    if (const auto known = fn.asInteger(condition)) return fn.successor(block, *known != 0 ? 0 : 1);

    // Only `if (field) __visit(field)` visits the same whichever way it goes.
    const Block taken = fn.successor(block, 0);
    const Value call = fn.first(taken);
    const bool onlyVisits = fn.isCallTo(call, visit_) && fn.operand(call, 0) == condition &&
                            fn.op(fn.next(call)) == Op::Br &&
                            fn.successor(taken, 0) == fn.successor(block, 1);
    return onlyVisits ? taken : Block();
  }

  static std::optional<u64> offsetOfLoad(const Function& fn, Value value) {
    if (fn.op(value) != Op::I32Load || !isObject(fn, fn.operand(value, 0))) return std::nullopt;
    return fn.instr(value).wide();
  }

  // For a load from the object, or a call to a getter that is one.
  std::optional<u64> offsetLoadedBy(const Function& fn, Value value) const {
    if (fn.op(value) != Op::Call) return offsetOfLoad(fn, value);
    const Function* getter = program_.body(fn.instr(value).a);
    if (getter == nullptr || fn.operands(value).size() != 1) return std::nullopt;
    const Value exit = getter->terminator(Function::entry());
    if (getter->op(exit) != Op::Return || !isObject(fn, fn.operand(value, 0))) return std::nullopt;
    return offsetOfLoad(*getter, getter->operand(exit, 0));
  }

  const Program& program_;
  u32 visit_;
};

}  // namespace

void findClassLayouts(Program& program, const CallGraph& graph) {
  Runtime* runtime = program.runtime.get();
  if (runtime == nullptr || runtime->kind == RuntimeKind::Counted) return;
  runtime->allocation = std::make_shared<AllocationFacts>();
  runtime->allocation->summaries.resize(program.functionCount());
  runtime->allocation->mayRecurse = findPathsToRecursion(program, graph);

  const u32 visit = runtime->visit;
  const u32 visitMembers = runtime->visitMembers;
  if (visit == kNone || visitMembers == kNone || program.body(visitMembers) == nullptr) return;
  const Function& fn = *program.body(visitMembers);
  const Value dispatch = fn.terminator(Function::entry());
  if (fn.op(dispatch) != Op::BrTable) return;

  const VisitorReader reader(program, visit);
  for (const u32 successor : fn.cases(dispatch)) {
    runtime->allocation->layouts.push_back(
        reader.read(fn, fn.successor(Function::entry(), successor), 0));
  }
}

}  // namespace whittle
