// The worker that runs Whittle.

import { expose } from "comlink";
import { createOptimizer, describeUnexamined, listPasses, listSchedule } from "whittle-wasm";
import type { FunctionReport, Options, Progress, Report } from "whittle-wasm";
import type { Bytes, InputModule, Settings, Signature, Step } from "../model.js";
import { rethrowWithPlace } from "./refusal.js";
import { withGzippedSize } from "./variant.js";

type OnProgress = (progress: Progress) => void;

const STAGES = ["read", "build-ssa", "lower", "write"];
// It changes no code, only the numbers in a dump.
const RENUMBERING = "renumber";
// A function above this is printed after the stages only, and not after every pass.
const MAX_STEPPED_BYTES = 50_000;

async function run(binary: Bytes, options: Options) {
  const whittle = await createOptimizer();
  try {
    const start = performance.now();
    const result = whittle.optimize(binary, options);
    return { ...result, milliseconds: performance.now() - start };
  } catch (error) {
    return rethrowWithPlace(error);
  }
}

async function optionsFor(module: InputModule, { level, skip }: Settings, notify: OnProgress) {
  // An old link may name a pass that no longer exists.
  const schedule = await listSchedule(level);
  return {
    level,
    skip: skip.filter((name) => schedule.includes(name)),
    features: module.features,
    onProgress: (progress) => {
      notify(progress);
    },
  } satisfies Options;
}

const signaturesOf = ({ exports }: Report): Signature[] =>
  exports.map(({ name, params, results }) => ({
    name,
    parameters: params.map((type) => ({ type })),
    result: results.length > 1 ? `[${results.join(", ")}]` : (results[0] ?? "void"),
  }));

/** The input to compare with. Names that the playground itself asked for must not count. */
async function describeInput(module: InputModule) {
  const { binary } = module.isAsGiven ? module : await run(module.binary, { level: "O0" });
  return withGzippedSize({
    kind: "input",
    label: module.isAsGiven ? "Original" : "Unoptimized",
    binary,
  });
}

/** The run that is timed and downloaded. It measures nothing else. */
async function optimize(module: InputModule, settings: Settings, notify: OnProgress) {
  const result = await run(module.binary, await optionsFor(module, settings, notify));
  const { binary, milliseconds: optimizingMs, report, warnings } = result;
  const label = `Whittle -${settings.level}`;
  const variant = await withGzippedSize({ kind: "whittle", label, binary, optimizingMs });
  const signatures = module.bindings?.signatures ?? signaturesOf(report);
  return { variant, report, warnings, signatures };
}

/** The same run again, with its full report and its names. */
async function analyze(module: InputModule, settings: Settings, notify: OnProgress) {
  const options = await optionsFor(module, settings, notify);
  const detailed = { ...options, sourceMap: module.sourceMap, stats: true, debugNames: true };
  const { report, binary } = await run(module.binary, detailed);
  const schedule = [...new Set(await listSchedule(settings.level))];
  const summaries = new Map((await listPasses()).map(({ name, summary }) => [name, summary]));
  return {
    report,
    schedule,
    summaries,
    namedOutput: binary,
    unexamined: describeUnexamined(report),
  };
}

async function stepsOf(
  binary: Bytes,
  nameOrIndex: string | number,
  options: Options,
): Promise<Step[]> {
  const { dumps } = await run(binary, {
    ...options,
    dumpFunction: `${nameOrIndex}`,
    debugNames: true,
  });
  return dumps
    .map(({ pass, text }, at) => ({ pass, text, before: dumps[at - 1]?.text ?? "" }))
    .filter(({ pass, text, before }) => text !== before && pass !== RENUMBERING);
}

/** A function as it was read or made, and after each pass that changed it. */
async function trace(
  module: InputModule,
  settings: Settings,
  { name, inputIndex, bytesBefore, bytesAfter }: FunctionReport,
  notify: OnProgress,
) {
  const passes =
    (bytesBefore || bytesAfter) > MAX_STEPPED_BYTES
      ? []
      : [RENUMBERING, ...(await listSchedule(settings.level))];
  const options = await optionsFor(module, settings, notify);
  return stepsOf(module.binary, inputIndex ?? name, { ...options, dump: [...STAGES, ...passes] });
}

/** One function of a module, as it stands. Empty if it is not in the module. */
async function print(binary: Bytes, index: number | undefined): Promise<string> {
  if (index === undefined) return "";
  const [step] = await stepsOf(binary, index, { level: "O0", dump: ["read"] });
  return step?.text ?? "";
}

const api = { describeInput, optimize, analyze, trace, print };
export type OptimizerApi = typeof api;
export type Optimized = Awaited<ReturnType<typeof optimize>>;
export type Analysis = Awaited<ReturnType<typeof analyze>>;
expose(api);
