// V8's flags, set only while Whittle compiles or runs its core, so that the process's other modules
// are compiled as usual.

import os from "node:os";
import v8 from "node:v8";

type Setting = readonly [tuned: string, usual: string];

// Node 20's default sends so much of the core to the optimizing compiler that, on a run of a second,
// compiling costs more than the run. Later releases have raised it.
export const OPTIMIZE_ONLY_HOT_CODE: Setting = [
  "--wasm-tiering-budget=20000000",
  "--wasm-tiering-budget=1800000",
];

// Otherwise each function is compiled at its first call, on the thread that waits for it.
export const COMPILE_EAGERLY: Setting = ["--no-wasm-lazy-compilation", "--wasm-lazy-compilation"];

// Code that counts towards its optimization is slow on several threads, which share the counters.
export const NEVER_OPTIMIZE: Setting = [
  "--no-wasm-dynamic-tiering --no-wasm-tier-up",
  "--wasm-dynamic-tiering --wasm-tier-up",
];

/** Node gives the compiler four threads, however few cores there are. */
export function compileOnSpareCores(busyCores: number): Setting {
  const tasks = Math.max(1, os.availableParallelism() - busyCores);
  return [`--wasm-num-compilation-tasks=${String(tasks)}`, "--wasm-num-compilation-tasks=128"];
}

// The usual values are those of Node 20's V8, unless the user has chosen others.
const knowsUsualValues =
  process.versions.v8.startsWith("11.3.") &&
  !process.execArgv.some((flag) => flag.includes("wasm"));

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
