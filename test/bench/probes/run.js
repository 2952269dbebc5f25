// node run.js FILE N: times a workload's run(N), after the engine has optimized its hot functions.

import fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { runWorkload } from "../../harness/corpus.js";

const WARM_UP_FRACTION = 1 / 8;
const COMPILER_PAUSE_MS = 100;

const [file, n] = process.argv.slice(2);
const module = new WebAssembly.Module(fs.readFileSync(file));
runWorkload(module, Math.ceil(n * WARM_UP_FRACTION));
await setTimeout(COMPILER_PAUSE_MS);
const { memoryBytes, ...result } = runWorkload(module, Number(n));
console.log(JSON.stringify({ ...result, memoryKiB: memoryBytes / 1024 }));
