// npm start: builds one program with `asc -O3`, with and without Whittle, and compares the two.

import path from "node:path";
import { buildProgram, mapValues, runProgram } from "../test/bench/measure.js";
import { programs } from "../test/harness/corpus.js";
import { withTemporaryFolder } from "../test/harness/processes.js";
import { root } from "./process.js";

const EXAMPLE = programs.find(({ name }) => name === "raytrace");
const OPTIMIZERS = { "asc -O3": "binaryen", "with Whittle": "whittle" };

console.log(`Building and running ${path.relative(root, EXAMPLE.file)}`);
const rows = await withTemporaryFolder((folder) =>
  mapValues(OPTIMIZERS, (optimizer) => {
    const output = path.join(folder, "example.wasm");
    const { stepMs, bytes } = buildProgram(EXAMPLE, { optimizer, level: "-O3" }, output);
    const { ms } = runProgram(EXAMPLE, output);
    return {
      "optimizing (ms)": Math.round(stepMs),
      "size (bytes)": bytes,
      "running (ms)": Math.round(ms),
    };
  }),
);
console.table(rows);
console.log("Both returned the expected checksum. `npm run bench` measures the whole corpus.");
