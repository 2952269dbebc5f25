// V8 reads these flags as it creates a module. They are set for that moment and then restored, so
// that the process's other modules are compiled as usual.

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
