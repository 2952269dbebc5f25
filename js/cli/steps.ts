// Runs a command's steps in order: Whittle's own, and the jobs that go to the real wasm-opt.

import { isComponent } from "../component.js";
import { singleThreaded } from "../core.js";
import { WhittleError } from "../error.js";
import type { Source } from "../input.js";
import type { Options } from "../options.js";
import type { Result } from "../result.js";
import { optimizeHere } from "../run.js";
import type { Command, Step } from "./command.js";
import { checkFeatures, flagNameOf } from "./wasm-opt/features.js";
import { LEVEL_NUMBERS } from "./wasm-opt/flags.js";
import { LOWERED_FEATURES } from "./wasm-opt/passes.js";
import { type Module, requireWasmOpt, runJobs } from "./wasm-opt/real.js";

/** wasm-opt optimizes only when it is asked to, and Whittle's own command always does. */
export function optimizes({ standsIn, steps, tidies, options }: Command): boolean {
  const isAsked = tidies === true || steps.some(({ kind }) => kind === "optimize");
  return !standsIn || (isAsked && options.level !== "O0");
}

function planSteps(command: Command): Step[] {
  const { steps, standsIn, tidies } = command;
  const last = steps.at(-1);
  if (!optimizes(command) || last?.kind === "optimize") return steps;
  const isImplied = !standsIn && steps.every(({ kind }) => kind === "jobs");
  // Binaryen optimizes what Asyncify adds, whichever flag came first. After another job the code
  // stays as it is, since optimizing might undo a lowering or outdate what was printed.
  if (isImplied || last?.flags.at(-1) === "--asyncify") return [...steps, { kind: "optimize" }];
  return tidies ? [...steps, { kind: "optimize", level: "O1" }] : steps;
}

function withoutInlining(options: Options): Options {
  const passes = singleThreaded().listPasses();
  const inlining = passes.map(({ name }) => name).filter((name) => name.startsWith("inline"));
  return { ...options, skip: [...(options.skip ?? []), ...inlining] };
}

/** The real wasm-opt must be told the features that Whittle detects. The user's flags come later. */
function settingsForJobs(command: Command, features: string[]): string[] {
  const enabled = features.filter((feature) => feature !== "mvp").map(flagNameOf);
  const { optimize, shrink } = LEVEL_NUMBERS[command.options.level ?? "O3"];
  const levels = [`--optimize-level=${optimize}`, `--shrink-level=${shrink}`];
  return [...enabled.map((feature) => `--enable-${feature}`), ...command.forwarded, ...levels];
}

// Asyncify instruments whatever makes an indirect call. Emscripten promises wasm-opt that its exported
// table keeps its first entries, and Whittle has no way to be told so.
const prepareJob = (flag: string) => (flag === "--asyncify" ? ["--directize", flag] : flag);

async function runWithJobs(
  source: Source,
  command: Command,
  options: Options,
  program: string,
): Promise<Result> {
  // Names and custom sections stay until the end, where the command's output options apply.
  const { text, debugNames, stripSections, sourceMapUrl, ...passOptions } = options;
  const read = optimizeHere(source, {
    level: "O0",
    debugNames: true,
    sourceMap: options.sourceMap,
  });
  if (isComponent(read.binary)) {
    throw new WhittleError("unsupported", "wasm-opt cannot do its jobs on a component");
  }
  checkFeatures(command, source, read.report.features);
  const settings = settingsForJobs(command, read.report.features);

  let module: Module = read;
  const results = [read];
  for (const step of planSteps(command)) {
    if (step.kind === "jobs") {
      module = await runJobs(program, module, [...settings, ...step.flags.flatMap(prepareJob)]);
      const lowered = step.flags.flatMap((flag) => LOWERED_FEATURES[flag] ?? []);
      settings.push(...lowered.map((feature) => `--disable-${feature}`));
    } else {
      const { binary, sourceMap } = module;
      const level = step.level ?? options.level;
      const result = optimizeHere(binary, { ...passOptions, level, sourceMap, debugNames: true });
      results.push(result);
      module = result;
    }
  }
  const output = { text, debugNames, stripSections, sourceMapUrl, sourceMap: module.sourceMap };
  return {
    ...optimizeHere(module.binary, { level: "O0", ...output }),
    report: (results[1] ?? read).report,
    warnings: [...new Set(results.flatMap(({ warnings }) => warnings))],
    dumps: results.flatMap(({ dumps }) => dumps),
  };
}

/** `given` are the command's options, with its source map and progress bar. */
export async function runSteps(source: Source, command: Command, given: Options): Promise<Result> {
  const options = command.forbidsInlining ? withoutInlining(given) : given;
  const [job] = command.steps.flatMap((step) => (step.kind === "jobs" ? step.flags : []));
  if (job) return runWithJobs(source, command, options, requireWasmOpt(job));

  const [step] = planSteps(command);
  const level = step?.kind === "optimize" ? (step.level ?? options.level) : "O0";
  const result = optimizeHere(source, { ...options, level });
  checkFeatures(command, source, result.report.features);
  return result;
}
