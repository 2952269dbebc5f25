// node compile-all.js [--wasm BINDINGS.js]
// Compiles the corpus and the compiler itself, unoptimized, and prints digests and time as JSON.
// asc reads --wasm from the process's arguments as it loads.

import { createHash } from "node:crypto";
import asc from "assemblyscript/asc";
import { programs } from "../harness/corpus.js";
import { compilerProgram } from "./compiler.js";

// A compiler that runs as wasm has no syntax tree to give to a transform.
const inputs = [
  ...programs.filter(({ flags }) => !flags.includes("--transform")),
  compilerProgram(),
];

const digests = {};
let nanoseconds = 0;
for (const { name, file, flags } of inputs) {
  const writeFile = (output, contents) => {
    if (output.endsWith(".wasm")) digests[name] = createHash("sha1").update(contents).digest("hex");
  };
  const { error, stderr, stats } = await asc.main([file, ...flags, "-o", "a.wasm"], { writeFile });
  if (error) throw new Error(`${name}: ${error.message}\n${stderr}`);
  nanoseconds += stats.parseTime + stats.initializeTime + stats.compileTime;
}
console.log(JSON.stringify({ digests, ms: nanoseconds / 1e6 }));
