// npm run test:races: optimizes on four threads under ThreadSanitizer, which fails on a data race.

import fs from "node:fs";
import path from "node:path";
import { buildPreset } from "../../scripts/cmake.js";
import { main, run } from "../../scripts/process.js";
import { compileAssemblyScript, hazards, programs, realModules } from "../harness/index.js";

const compiled = async (program) => (await compileAssemblyScript(program)).binary;
const shipped = (name) => fs.readFileSync(realModules.find((module) => module.name === name).file);

await main(async () => {
  const folder = await buildPreset("thread", ["whittle-native"]);
  const collected = await compiled(programs.find(({ name }) => name === "template"));
  const counted = await compiled(hazards.find(({ release }) => release === "0.17.14"));
  const runs = [
    // To explain, the threads share a table of inlined calls.
    [collected, "-O3", "--explain"],
    [collected, "-Oz"],
    [counted, "-O3"],
    [shipped("source-map"), "-Oz"],
    // Only a larger module is read on several threads.
    [shipped("web-tree-sitter"), "--passes", "remove-unused"],
  ];
  const [input, report] = ["in.wasm", "report.json"].map((name) => path.join(folder, name));
  const tool = path.join(folder, "whittle-native");
  for (const [binary, ...flags] of runs) {
    fs.writeFileSync(input, binary);
    await run(tool, [input, ...flags, "--threads", "4", "--json", report]);
  }
  console.log("No data races");
});
