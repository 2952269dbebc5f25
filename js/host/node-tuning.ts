// V8's flags, set only while Whittle compiles or runs its core, so that the process's other modules
// are compiled as usual.

import os from "node:os";
import v8 from "node:v8";

type Setting = readonly [tuned: string, usual: string];

// Flags cannot be read, so they are changed only in releases whose usual values have been checked:
// those of Node 20, 22, 24 and 26.
const USUAL_BUDGETS: Partial<Record<string, number>> = {
  "11.3": 1_800_000,
  "12.4": 13_000_000,
  "13.6": 13_000_000,
  "14.6": 13_000_000,
};
const usualBudget = USUAL_BUDGETS[process.versions.v8.split(".", 2).join(".")];
const knowsUsualValues =
  usualBudget !== undefined && !process.execArgv.some((flag) => flag.includes("wasm"));

// By default so much of the core goes to the optimizing compiler that compiling costs more than the run.
export const OPTIMIZE_ONLY_HOT_CODE: Setting = [
  "--wasm-tiering-budget=20000000",
  `--wasm-tiering-budget=${String(usualBudget)}`,
];

// Otherwise each function is compiled at its first call, on the thread that waits for it.
export const COMPILE_EAGERLY: Setting = ["--no-wasm-lazy-compilation", "--wasm-lazy-compilation"];

// Code that counts towards its optimization is slow on several threads, which share the counters.
export const NEVER_OPTIMIZE: Setting = [
  "--no-wasm-dynamic-tiering --no-wasm-tier-up",
  "--wasm-dynamic-tiering --wasm-tier-up",
];

// The filter names the one function that may be optimized, and no module has this one. It applies to
// the functions that are first called meanwhile, whichever module they are in.
export const KEEP_NEW_CODE_BASELINE: Setting = [
  "--wasm-tier-up-filter=2000000",
  "--wasm-tier-up-filter=-1",
];

/** Node gives the compiler four threads, however few cores there are. */
export function compileOnSpareCores(busyCores: number): Setting {
  const tasks = Math.max(1, os.availableParallelism() - busyCores);
  return [`--wasm-num-compilation-tasks=${String(tasks)}`, "--wasm-num-compilation-tasks=128"];
}

/** Applies the settings, and returns a function that undoes them. */
export function tuneEngine(...settings: Setting[]): () => void {
  if (!knowsUsualValues) return () => undefined;
  const apply = (side: 0 | 1) => {
    for (const setting of settings) v8.setFlagsFromString(setting[side]);
  };
  apply(0);
  return () => {
    apply(1);
  };
}
