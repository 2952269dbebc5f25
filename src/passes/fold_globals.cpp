// Removes the writes to a global that nothing reads, or that only ever store its initial value. The
// global is then immutable, and its reads fold.
//
// Safe only if the host cannot see the global, so it is neither imported nor exported. Linear.

#include "passes/fold_constants.h"
#include "passes/passes.h"

namespace whittle {
namespace {

struct GlobalUsage {
  bool isRead = false, isChanged = false, isShared = false;
};

bool storesInitialValue(const Function& fn, Value write) {
  const ConstantExpression& initializer = fn.module().globals[fn.instr(write).a].initializer;
  const Value stored = fn.operand(write, 0);
  return initializer.size() == 1 && fn.isConstant(stored) &&
         fn.instr(stored).sameAs(initializer[0]);
}

}  // namespace

void foldGlobals(Program& program, const CallGraph& /*graph*/) {
  Module& module = program.module;
  const auto forEachAccess = [&](auto visit) {
    for (u32 function = 0; function < program.functionCount(); ++function) {
      Function* fn = liveBody(program, function);
      for (const Value access : fn != nullptr ? fn->globalAccesses() : Values()) visit(*fn, access);
    }
  };

  std::vector<GlobalUsage> usage(module.globals.size());
  for (const Export& exported : module.exports) {
    if (exported.kind == ExternalKind::Global) usage[exported.index].isShared = true;
  }
  forEachAccess([&](const Function& fn, Value access) {
    GlobalUsage& global = usage[fn.instr(access).a];
    global.isRead |= fn.op(access) == Op::GlobalGet;
    global.isChanged |= fn.op(access) == Op::GlobalSet && !storesInitialValue(fn, access);
  });
  for (u32 index = 0; index < usage.size(); ++index) {
    Global& global = module.globals[index];
    if (global.import || global.isPinned || usage[index].isShared) continue;
    if (!usage[index].isRead || !usage[index].isChanged) global.isMutable = false;
  }

  forEachAccess([&](Function& fn, Value access) {
    const Global& global = module.globals[fn.instr(access).a];
    if (global.isMutable) return;
    if (fn.op(access) == Op::GlobalSet) {
      fn.remove(access);
    } else if (const Value constant = constantOfGlobal(fn, access)) {
      fn.replace(access, constant);
    }
  });
}

}  // namespace whittle
