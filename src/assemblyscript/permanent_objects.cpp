// Finds the static objects that need neither roots nor barriers.
//
// A static object is never freed, but it can hold heap pointers, which live only while it is
// marked: a template literal keeps its parts in a static array that nothing but a frame refers to.
// So a static object is permanent only if its class has no pointers, or if a constant global holds
// it.

#include <algorithm>
#include <cstring>

#include "assemblyscript/recognition.h"
#include "ssa/users.h"

namespace whittle {
namespace {

constexpr u32 kObjectAlignment = 16;

// By class id: whether __visit_members finds nothing in it. A function object's one pointer, its
// environment, is always null.
std::vector<u8> findLeafClasses(const Program& program) {
  const u32 visitMembers = findFunction(program.module, "~lib/rt/__visit_members");
  if (visitMembers == kNone || program.body(visitMembers) == nullptr) return {};
  const Function& fn = *program.body(visitMembers);
  const Value dispatch = fn.terminator(Function::entry());
  if (fn.op(dispatch) != Op::BrTable) return {};

  std::vector<u8> isLeaf;
  for (const u32 successor : fn.cases(dispatch)) {
    const Value first = fn.first(fn.successor(Function::entry(), successor));
    const bool isFunction =
        fn.op(first) == Op::Call &&
        program.module.functions[fn.instr(first).a].name.starts_with("~lib/function/");
    isLeaf.push_back(fn.op(first) == Op::Return || isFunction ? 1 : 0);
  }
  return isLeaf;
}

// asc gives each static object a segment of its own, which starts with the header.
void addLeafObjects(const Program& program, std::vector<u32>& objects) {
  const std::vector<u8> isLeaf = findLeafClasses(program);
  for (const DataSegment& segment : program.module.data) {
    if (segment.mode != SegmentMode::Active || segment.offset.size() != 1 ||
        segment.offset[0].op != Op::I32Const || segment.bytes.size() < kBlockInfoBefore) {
      continue;
    }
    const u32 address = segment.offset[0].a + kBlockInfoBefore;
    u32 classId = 0;
    std::memcpy(&classId, &segment.bytes[kBlockInfoBefore - kClassIdBefore], sizeof classId);
    if (address % kObjectAlignment == 0 && classId < isLeaf.size() && isLeaf[classId] != 0) {
      objects.push_back(address);
    }
  }
}

void addGlobalObjects(const Program& program, std::vector<u32>& objects) {
  const Module& module = program.module;
  const u32 visitGlobals = findFunction(module, "~lib/rt/__visit_globals");
  if (visitGlobals == kNone || program.body(visitGlobals) == nullptr) return;
  const Function& fn = *program.body(visitGlobals);
  forEachInst(fn, [&](Value value) {
    if (fn.op(value) != Op::Call || fn.operands(value).empty()) return;
    const Instr& object = fn.instr(fn.operand(value, 0));
    if (object.op == Op::I32Const) objects.push_back(object.a);
    if (object.op != Op::GlobalGet || module.globals[object.a].isMutable) return;
    if (const auto address = initialValue(module, object.a)) objects.push_back(*address);
  });
}

}  // namespace

std::vector<u32> findPermanentObjects(const Program& program) {
  std::vector<u32> objects;
  addLeafObjects(program, objects);
  addGlobalObjects(program, objects);
  std::ranges::sort(objects);
  return objects;
}

}  // namespace whittle
