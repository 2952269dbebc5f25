// The contents of test/corpus. Programs and hazards can be passed to compileAssemblyScript.

import fs from "node:fs";
import path from "node:path";
import { root } from "../../scripts/process.js";

const corpus = path.join(root, "test/corpus");
const read = (file) => JSON.parse(fs.readFileSync(path.join(corpus, file), "utf8"));

const readPrograms = (list) =>
  read(list).map((program) => ({
    ...program,
    file: path.join(corpus, "programs", program.entry),
    flags: program.flags.map((flag) => flag.replace(/^\.\//, path.join(corpus, "programs/"))),
  }));

/** Workloads, whose export `run(n)` returns `checksum`. */
export const programs = readPrograms("programs/workloads.json");

/** More of them, which no heuristic is tuned to. Keep it so: they show what other programs gain. */
export const heldOutPrograms = readPrograms("programs/held-out.json");

/** Workloads that are tuned by hand, on the stub and minimal runtimes. `quick` is a short run. */
export const tunedPrograms = readPrograms("programs/tuned.json");

/** More of them, held out as `heldOutPrograms` are. */
export const heldOutTunedPrograms = readPrograms("programs/tuned-held-out.json");

/** Workloads that each isolate one pattern of code that is easily left slow. */
export const patternPrograms = readPrograms("programs/patterns.json");

/** Programs that go wrong when a rewrite of the runtime is unsound. */
export const hazards = read("hazards/cases.json").map((hazard) => ({
  ...hazard,
  file: path.join(corpus, "hazards", hazard.entry),
  release: hazard.compiler,
}));

/** Modules as npm packages ship them. test/corpus/modules/exercise.mjs runs one. */
export const realModules = read("modules/modules.json").map((module) => ({
  ...module,
  file: path.join(root, "node_modules", module.package, module.path),
}));

const WORKLOAD_IMPORTS = {
  env: {
    abort(_message, _file, line) {
      throw new Error(`The program aborted at line ${line}`);
    },
    seed: () => 1,
  },
};

/** Calls `run(n)` on a new instance of a compiled workload. */
export function runWorkload(module, n) {
  const { run, memory } = new WebAssembly.Instance(module, WORKLOAD_IMPORTS).exports;
  const start = performance.now();
  const checksum = run(n);
  return { checksum, ms: performance.now() - start, memoryBytes: memory.buffer.byteLength };
}
