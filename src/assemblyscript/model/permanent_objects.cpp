// Finds the static objects that need neither roots nor barriers.
//
// A static object is never freed, but it can hold heap pointers, which live only while it is
// marked: a template literal keeps its parts in a static array that nothing but a frame refers to.
// So a static object is permanent only if its class has no pointers, or if a constant global holds
// it.

#include <algorithm>

#include "assemblyscript/model/steps.h"
#include "ssa/users.h"
#include "wasm/memory_image.h"

namespace whittle {
namespace {

// What the collector finds in an object of a class. A function object has one pointer, to its
// environment, which asc leaves null.
enum class Contents : u8 { Pointers, Environment, Nothing };
constexpr u32 kEnvironmentAt = kBlockInfoBefore + 4;

// By class id.
std::vector<Contents> findClassContents(const Program& program, u32 visitMembers) {
  if (visitMembers == kNone || program.body(visitMembers) == nullptr) return {};
  const Function& fn = *program.body(visitMembers);
  const Value dispatch = fn.terminator(Function::entry());
  if (fn.op(dispatch) != Op::BrTable) return {};

  std::vector<Contents> classes;
  for (const u32 successor : fn.cases(dispatch)) {
    const Value first = fn.first(fn.successor(Function::entry(), successor));
    const bool isFunction =
        fn.op(first) == Op::Call &&
        program.module.functions[fn.instr(first).a].name.starts_with("~lib/function/");
    const Contents visited = isFunction ? Contents::Environment : Contents::Pointers;
    classes.push_back(fn.op(first) == Op::Return ? Contents::Nothing : visited);
  }
  return classes;
}

// asc gives each static object a segment of its own, which starts with the header.
void addLeafObjects(const Program& program, u32 visitMembers, std::vector<u32>& objects) {
  const std::vector<Contents> classes = findClassContents(program, visitMembers);
  if (classes.empty()) return;
  const MemoryImage image(program.module, 0);
  for (const auto& [start, bytes] : image.placements()) {
    if (bytes.size() < kBlockInfoBefore) continue;
    const auto address = static_cast<u32>(start + kBlockInfoBefore);
    const u32 classId = image.wordAt(start + kClassIdAt).value_or(kNone);
    if (address % kBlockAlignment != 0 || classId >= classes.size()) continue;
    if (classes[classId] == Contents::Nothing ||
        (classes[classId] == Contents::Environment && image.wordAt(start + kEnvironmentAt) == 0U)) {
      objects.push_back(address);
    }
  }
}

void addGlobalObjects(const Program& program, u32 visitGlobals, std::vector<u32>& objects) {
  if (visitGlobals == kNone || program.body(visitGlobals) == nullptr) return;
  const Function& fn = *program.body(visitGlobals);
  forEachInst(fn, [&](Value value) {
    if (fn.op(value) != Op::Call || fn.operands(value).empty()) return;
    if (const auto address = knownAddress(fn, fn.operand(value, 0))) objects.push_back(*address);
  });
}

}  // namespace

bool RuntimeModel::isPermanent(u64 address) const {
  return address == 0 || std::ranges::binary_search(permanentObjects, address);
}

std::vector<u32> findPermanentObjects(const Program& program, const RuntimeModel& model) {
  std::vector<u32> objects;
  addLeafObjects(program, model.visitMembers, objects);
  addGlobalObjects(program, model.visitGlobals, objects);
  std::ranges::sort(objects);
  return objects;
}

}  // namespace whittle
