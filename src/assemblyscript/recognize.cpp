// Starts and ends the part of the pipeline in which the passes know the runtime. In between, its
// entry points are pinned, so that calls to them stay calls.

#include "assemblyscript/counting/counting.h"
#include "assemblyscript/tracing.h"

namespace whittle {
namespace {

void adoptModel(Program& program, RuntimeModel model) {
  program.runtime = std::make_shared<Runtime>(Runtime{std::move(model)});
  program.runtimeName = program.runtime->name;
  const RuntimeKind kind = program.runtime->kind;
  program.tracksReferences = kind == RuntimeKind::Incremental || kind == RuntimeKind::Counted;
}

void recognizeTracingWith(Program& program, Trust trust) {
  std::optional<RuntimeModel> model =
      program.runtime ? std::nullopt : readTracingModel(program, trust);
  if (!model) return;
  program.keepAllocator |= model->hasLowMemoryLimit;
  adoptModel(program, std::move(*model));
  declareRuntimeEffects(program);
}

void recognizeCountingWith(Program& program, const CallGraph& graph, Trust trust) {
  std::optional<RuntimeModel> model =
      program.runtime ? std::nullopt : readCountingModel(program, graph, trust);
  if (!model || !model->counting) return;
  const auto counted = std::make_shared<CountedRuntime>(CountedRuntime{*model->counting});
  counted->uncounted = findUncountedPlaces(program, *counted);
  adoptModel(program, std::move(*model));
  program.runtime->counted = counted;
  for (const u32 function :
       {counted->retain, counted->release, counted->decrement, counted->collect}) {
    pinFunction(program, function);
  }
  for (const u32 function : counted->allocatorFunctions) pinFunction(program, function);
}

}  // namespace

void recognizeRuntime(Program& program, const CallGraph& /*graph*/) {
  recognizeTracingWith(program, Trust::Fingerprints);
}

void recognizeCounting(Program& program, const CallGraph& graph) {
  recognizeCountingWith(program, graph, Trust::Fingerprints);
}

void trustRuntime(Program& program, const CallGraph& graph) {
  recognizeTracingWith(program, Trust::Names);
  recognizeCountingWith(program, graph, Trust::Names);
}

void releaseRuntime(Program& program, const CallGraph& graph) {
  if (!program.runtime) return;
  layOutFrames(program, graph);
  exposeRuntime(program, graph);
  for (const u32 function : program.runtime->pinned) program.directives[function].isPinned = false;
  program.runtime->pinned.clear();
  program.runtime.reset();
}

}  // namespace whittle
