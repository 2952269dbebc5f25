// V8's flags. They belong to whoever owns the process, so they are changed only in Whittle's command
// line and in asc's.

import fs from "node:fs";
import os from "node:os";
import v8 from "node:v8";

type Setting = readonly [tuned: string, usual: string];

// Flags cannot be read, so the usual values below are those of one release: Node 20's. They gain
// nothing on Node 26. Bun and Deno report a version of V8 too.
const isTunable =
  process.versions.v8.startsWith("11.3.") && !process.versions.bun && !process.versions.deno;
// asc starts itself again with the first. Any other may be a flag of V8's, or a script that sets one.
const HARMLESS_FLAGS = ["--enable-source-maps", "--no-warnings"];
const ASC_SCRIPT = /assemblyscript[^\\/]*[\\/]bin[\\/]asc(\.js)?$/;

let ownsProcess = false;

export const isOwnProcess = () => ownsProcess;

export function claimProcess(): void {
  ownsProcess = true;
}

/** Claims the process if it is asc's command line, and not a program that calls asc's API. */
export function claimProcessOfAsc(): void {
  const script = process.argv[1] ?? "";
  const isNamedAsc = /[\\/]asc(\.js)?$/.test(script) && fs.existsSync(script);
  if (isNamedAsc && ASC_SCRIPT.test(fs.realpathSync(script))) claimProcess();
}

// By default so much of the core goes to the optimizing compiler that compiling costs more than the run.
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
  const hasOwnFlags = process.execArgv.some((flag) => !HARMLESS_FLAGS.includes(flag));
  if (!ownsProcess || !isTunable || hasOwnFlags) return () => undefined;
  const apply = (side: 0 | 1) => {
    for (const setting of settings) v8.setFlagsFromString(setting[side]);
  };
  apply(0);
  return () => {
    apply(1);
  };
}
