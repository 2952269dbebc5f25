#include "pipeline/runner.h"

#include <algorithm>
#include <utility>

#include "assemblyscript/model/model.h"
#include "lower/lower.h"
#include "passes/passes.h"
#include "pipeline/explainer.h"
#include "pipeline/input_bodies.h"
#include "ssa/ssa.h"
#include "ssa/summarizer.h"
#include "ssa/sweep.h"
#include "wasm/binary.h"

namespace whittle {
namespace {

class Runner {
 public:
  Runner(Module& module, const Options& options, Workers& workers, Observer& observer)
      : module_(module),
        options_(options),
        goal_(goalOf(options.level)),
        isFromAssemblyScript_(isFromAssemblyScript(module)),
        workers_(workers),
        observer_(observer) {
    findings_.notes.resize(module.functions.size() + 1);
  }

  Findings run(std::span<const PassStep> steps) {
    stepShare_ = (1 - 2 * kCodingShare) / static_cast<double>(steps.size() + 2 * kStageSteps);
    while (!steps.empty()) {
      const Pass& pass = *steps[0].pass;
      const auto kindEnds = std::find_if(steps.begin(), steps.end(), [&](PassStep step) {
        return step.pass->run.index() != pass.run.index();
      });
      const std::span<const PassStep> sameKind(steps.begin(), kindEnds);
      if (std::holds_alternative<FunctionPass>(pass.run)) {
        runSweep(sameKind);
      } else if (std::holds_alternative<CodePass>(pass.run)) {
        runCodePasses(sameKind);
      } else {
        for (const PassStep step : sameKind) runWhole(*step.pass);
      }
      steps = steps.subspan(sameKind.size());
    }
    leaveSsa();
    return std::move(findings_);
  }

 private:
  // Building and lowering each take about as long as this many passes.
  static constexpr u32 kStageSteps = 8;

  u32 functionCount() const { return static_cast<u32>(module_.functions.size()); }
  Function* bodyOf(u32 function) const { return program_ ? program_->body(function) : nullptr; }
  bool hasLiveCode(u32 function) const {
    return !module_.functions[function].import &&
           (!program_ || program_->summaries[function].isLive);
  }

  void startPart(const Pass& pass, size_t stepCount) {
    progress_ = std::min(progress_ + stepShare_ * static_cast<double>(stepCount), 1 - kCodingShare);
    observer_.startPart(pass.name, progress_, functionCount());
  }

  template <typename Work>
  void observeOne(const Pass& pass, u32 function, Work work) {
    if (!observer_.watches(pass)) return work();
    observer_.before(pass, module_, function, bodyOf(function));
    observer_.time(pass, work);
    observer_.after(pass, module_, function, bodyOf(function));
  }

  template <typename Work>
  void observeAll(const Pass& pass, Work work) {
    startPart(pass, 1);
    if (!observer_.watches(pass)) return work();
    for (u32 function = 0; function < functionCount(); ++function) {
      if (hasLiveCode(function)) observer_.before(pass, module_, function, bodyOf(function));
    }
    observer_.time(pass, work);
    for (u32 function = 0; function < functionCount(); ++function) {
      if (hasLiveCode(function)) observer_.after(pass, module_, function, bodyOf(function));
    }
  }

  void forEachDefined(FunctionRef<void(u32)> job) {
    workers_.forEach(functionCount(), [&](u32 function) {
      if (!module_.functions[function].import) job(function);
      observer_.advance(workers_);
    });
  }

  void runWhole(const Pass& pass) {
    if (const ModulePass* run = std::get_if<ModulePass>(&pass.run)) {
      leaveSsa();
      rivals_.clear();
      const bool keepsDebugInfo = options_.debugNames || options_.mappings.has_value();
      const ModuleContext context{goal_, workers_, keepsDebugInfo, options_.zeroFilledMemory};
      observeAll(pass, [&] { (*run)(module_, context); });
    } else if (const ProgramPass* run = std::get_if<ProgramPass>(&pass.run)) {
      enterSsa();
      const CallGraph& graph = renewSummaries();
      observeAll(pass, [&] { (*run)(*program_, graph); });
    } else if (pass.name == "build-ssa") {
      enterSsa();
    } else if (pass.name == "lower") {
      leaveSsa();
    }
  }

  void runCodePasses(std::span<const PassStep> steps) {
    leaveSsa();
    startPart(*steps[0].pass, steps.size());
    notes_.resize(functionCount());
    forEachDefined([&](u32 function) {
      const StackContext context{module_, function, goal_, notes_[function]};
      module_.functions[function].localNames.clear();
      for (const PassStep step : steps) {
        observeOne(*step.pass, function, [&] {
          std::get<CodePass>(step.pass->run)(module_.functions[function].code, context);
        });
      }
      if (function < rivals_.size() && rivals_[function]) keepBetterBody(function, steps);
    });
    rivals_.clear();
    collectNotes();
  }

  // Takes the input body through the passes that the lowered one has been through.
  void keepBetterBody(u32 function, std::span<const PassStep> steps) {
    FunctionDefinition& definition = module_.functions[function];
    Rival& rival = *rivals_[function];
    const u32 loweredBytes = encodedSize(module_, definition);
    Code lowered = std::exchange(definition.code, std::move(rival.code));
    Notes unreported;
    for (const PassStep step : steps) {
      std::get<CodePass>(step.pass->run)(definition.code, {module_, function, goal_, unreported});
    }
    if (!rival.beats(encodedSize(module_, definition), loweredBytes, lowered.locals.size())) {
      definition.code = std::move(lowered);
    } else if (definition.inputIndex != kNone) {
      findings_.notes[definition.inputIndex].removed = {};
    }
  }

  // --- SSA

  void enterSsa() {
    if (program_) return;
    const Pass& pass = findPass("build-ssa");
    startPart(pass, kStageSteps);
    notes_.resize(functionCount());
    program_ = std::make_unique<Program>(module_, goal_, workers_, notes_);
    program_->keepAllocator = options_.keepAllocator;
    program_->explains = options_.stats;
    if (options_.stats) explainer_.emplace(module_, options_);
    program_->awaitsInlining = isFromAssemblyScript_;
    program_->bodies.resize(functionCount());
    program_->summaries.resize(functionCount());
    program_->directives.resize(functionCount());
    summarizer_ = std::make_unique<Summarizer>(*program_);
    // A user who lists the passes wants to see what they make.
    if (!options_.passes) inputBodies_.emplace(module_);
    forEachDefined([&](u32 function) { observeOne(pass, function, [&] { build(function); }); });
  }

  void build(u32 function) {
    if (explainer_) explainer_->ownCode.chainGeneratedCode(function);
    Function& fn = *(program_->bodies[function] = buildSsa(module_, function));
    Code input = std::exchange(module_.functions[function].code, {});
    if (explainer_) explainer_->ownCode.removeChains(input);
    if (inputBodies_) inputBodies_->keep(function, std::move(input));
    module_.functions[function].localNames.clear();
    Context context(*program_, fn);
    promoteVariables(fn, context);
    removeRedundantParams(fn, context);
    fn.compactIfSparse();
    fn.propagateCopies();
    summarizer_->rescan(fn);
  }

  const CallGraph& renewSummaries() {
    const CallGraph* graph = nullptr;
    observer_.time(findPass("summarize"), [&] { graph = &summarizer_->renew(); });
    if (explainer_) explainer_->watchCalls(*program_, *graph);
    return *graph;
  }

  void runSweep(std::span<const PassStep> steps) {
    enterSsa();
    Sweep sweep(*program_, renewSummaries());
    startPart(*steps[0].pass, steps.size());
    footprints_.resize(functionCount());
    seenVersions_.resize(functionCount() * passTable().size());
    const bool readsCallees = std::any_of(
        steps.begin(), steps.end(), [](PassStep step) { return step.pass->contract.readsCallees; });
    sweep.run([&](Function& fn) {
      optimizeFunction(fn, steps, readsCallees ? &sweep : nullptr);
      observer_.advance(workers_);
    });
  }

  u32& seenVersion(u32 function, const Pass& pass) {
    return seenVersions_[function * passTable().size() + (&pass - passTable().data())];
  }

  // A stage of its own, so that a dump does not credit the new numbers to the next pass.
  void renumber(Function& fn) {
    observeOne(renumbering_, fn.index(), [&] { fn.compactIfSparse(); });
  }

  void optimizeFunction(Function& fn, std::span<const PassStep> steps, const Sweep* sweep) {
    const u32 function = fn.index();
    renumber(fn);
    Context context(*program_, fn, sweep);
    for (const PassStep step : steps) {
      u32& seen = seenVersion(function, *step.pass);
      if (step.onlyIfChanged && seen == fn.version()) continue;
      observeOne(*step.pass, function, [&] {
        std::get<FunctionPass>(step.pass->run)(fn, context);
        fn.orderBlocks();
        fn.resolveAllUses();
      });
      seen = fn.version();
    }
    // The next sweep revisits only what has changed after this one.
    for (const PassStep step : steps) seenVersion(function, *step.pass) = fn.version();
    renumber(fn);
    fn.propagateCopies();
    summarizer_->rescan(fn);
    if (sweep != nullptr) publishFootprint(fn);
  }

  void publishFootprint(const Function& fn) {
    Summary& summary = program_->summaries[fn.index()];
    if (summary.callCount == 0) return;
    auto& [version, footprint] = footprints_[fn.index()];
    if (std::exchange(version, fn.version()) != fn.version()) footprint = measureFootprint(fn);
    summary.footprint = footprint;
  }

  void leaveSsa() {
    if (!program_) return;
    const CallGraph& graph = renewSummaries();
    if (explainer_) explainer_->finish(*program_, graph, findings_.costs);
    explainer_.reset();
    const Pass& pass = findPass("lower");
    startPart(pass, kStageSteps);
    for (u32 function = 0; function < functionCount(); ++function) {
      if (hasLiveCode(function)) reserveBlockTypes(*bodyOf(function), module_);
    }
    rivals_.assign(functionCount(), std::nullopt);
    forEachDefined([&](u32 function) { observeOne(pass, function, [&] { lowerOne(function); }); });
    if (!program_->runtimeName.empty()) findings_.runtime = program_->runtimeName;
    for (std::string& warning : program_->warnings)
      findings_.warnings.push_back(std::move(warning));
    inputBodies_.reset();
    summarizer_.reset();
    program_.reset();
    seenVersions_.clear();
    footprints_.clear();
    collectNotes();
  }

  // For the passes that run once the summaries are gone.
  void recordHeat(u32 function) {
    const Summary& summary = program_->summaries[function];
    FunctionDefinition& definition = module_.functions[function];
    definition.keepsSpeed = program_->awaitsInlining && summary.heat > kRare;
    definition.isCalledOften = definition.keepsSpeed && summary.heat >= kHot &&
                               summary.callCount > 0 && !program_->directives[function].neverInline;
  }

  void lowerOne(u32 function) {
    Function& fn = *bodyOf(function);
    Code& code = module_.functions[function].code;
    if (hasLiveCode(function)) {
      recordHeat(function);
      Context context(*program_, fn);
      removeDeadCode(fn, context);
      code = lower(fn, context);
      if (inputBodies_) rivals_[function] = inputBodies_->takeRival(*program_, fn);
    } else {
      // Passes have not kept its calls in step with their callees.
      code.locals.assign(fn.signature().params.begin(), fn.signature().params.end());
      code.instrs = {Instr::of(Op::Unreachable), Instr::of(Op::End)};
    }
    program_->bodies[function].reset();
  }

  // Passes on the whole module renumber the functions, so notes move out before one can run.
  void collectNotes() {
    for (u32 function = 0; function < notes_.size(); ++function) {
      const size_t input = module_.functions[function].inputIndex;
      Notes& collected = findings_.notes[std::min(input, findings_.notes.size() - 1)];
      for (size_t i = 0; i < kSubjectCount; ++i) {
        collected.removed[i] += notes_[function].removed[i];
        collected.isExamined[i] |= notes_[function].isExamined[i];
      }
      for (Remark& remark : notes_[function].remarks)
        collected.remarks.push_back(std::move(remark));
    }
    notes_.clear();
  }

  Module& module_;
  const Options& options_;
  Goal goal_;
  bool isFromAssemblyScript_;
  Workers& workers_;
  Observer& observer_;
  const Pass& renumbering_ = findPass("renumber");
  Findings findings_;
  std::vector<Notes> notes_;
  std::unique_ptr<Program> program_;
  std::unique_ptr<Summarizer> summarizer_;
  std::optional<InputBodies> inputBodies_;
  // By function, from lowering until the passes on stack code that follow it.
  std::vector<std::optional<Rival>> rivals_;
  std::optional<Explainer> explainer_;
  // By function and pass: the function's version when that pass last left it.
  std::vector<u32> seenVersions_;
  // By function, with the version that was measured.
  std::vector<std::pair<u32, Footprint>> footprints_;
  double progress_ = kCodingShare, stepShare_ = 0;
};

}  // namespace

Findings runSteps(std::span<const PassStep> steps, Module& module, const Options& options,
                  Workers& workers, Observer& observer) {
  return Runner(module, options, workers, observer).run(steps);
}

}  // namespace whittle
