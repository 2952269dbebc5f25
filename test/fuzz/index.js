// npm run fuzz -- differential|reader [--seconds N] [--seed N] [--count N] [--reduce]
// docs/fuzzing.md describes both fuzzers.

import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { buildPreset } from "../../scripts/cmake.js";
import { main, run } from "../../scripts/process.js";
import { modernNode } from "../../scripts/toolchain.js";
import { withTemporaryFolder } from "../harness/processes.js";
import { caseFor } from "./cases.js";
import { fuzzDifferentially } from "./differential.js";

// V8 otherwise refuses a module that has both forms of exceptions.
const ENGINE_FLAG = "--wasm-allow-mixed-eh-for-testing";
const STARTING_MODULES = 100;
const MAX_INPUT_BYTES = 4096;

const onModernNode = () => run(modernNode(), [ENGINE_FLAG, ...process.argv.slice(1)]);

async function fuzzReader({ seed, seconds }) {
  const build = await buildPreset("fuzz", ["fuzz-reader"]);
  await withTemporaryFolder(async (corpus) => {
    for (let index = 0; index < STARTING_MODULES; index++) {
      fs.writeFileSync(path.join(corpus, `${index}`), (await caseFor(seed + index, [])).binary);
    }
    const limits = [`-max_total_time=${seconds}`, `-max_len=${MAX_INPUT_BYTES}`];
    const output = ["-verbosity=0", "-print_final_stats=1", `-artifact_prefix=${build}/`];
    await run(path.join(build, "fuzz-reader"), [corpus, `-seed=${seed}`, ...limits, ...output]);
  });
}

await main(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      seconds: { type: "string", default: "60" },
      seed: { type: "string", default: "1" },
      count: { type: "string", default: "Infinity" },
      reduce: { type: "boolean", default: false },
    },
  });
  const [seconds, seed, count] = [values.seconds, values.seed, values.count].map(Number);
  if (!process.execArgv.includes(ENGINE_FLAG)) return onModernNode();
  if (positionals[0] === "reader") return fuzzReader({ seed, seconds });
  if (positionals[0] !== "differential") throw new Error("Name a fuzzer: differential or reader");
  const findings = await fuzzDifferentially({ seed, count, seconds, reduces: values.reduce });
  if (findings > 0) throw new Error("Add --reduce to shrink each finding to a golden test");
});
