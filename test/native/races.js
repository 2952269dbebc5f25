// npm run test:races: optimizes on four threads under ThreadSanitizer, which fails on a data race.

import fs from "node:fs";
import path from "node:path";
import { buildPreset } from "../../scripts/cmake.js";
import { main, run } from "../../scripts/process.js";
import { compileAssemblyScript, hazards, programs, realModules } from "../harness/index.js";

await main(async () => {
  const folder = await buildPreset("thread", ["whittle-native"]);
  const compiled = async (program) => (await compileAssemblyScript(program)).binary;
  // One module for each kind of runtime: collected, counted, and none.
  const inputs = [
    await compiled(programs.find(({ name }) => name === "template")),
    await compiled(hazards.find(({ release }) => release === "0.17.14")),
    fs.readFileSync(realModules.find(({ name }) => name === "source-map").file),
  ];
  const [input, output] = ["in.wasm", "out.wasm"].map((name) => path.join(folder, name));
  for (const binary of inputs) {
    fs.writeFileSync(input, binary);
    for (const level of ["-O3", "-Oz"]) {
      await run(path.join(folder, "whittle-native"), [
        input,
        level,
        "--threads",
        "4",
        "-o",
        output,
      ]);
    }
  }
  console.log("No data races");
});
