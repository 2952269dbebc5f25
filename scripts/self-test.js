// npm run test:self -- [LEVEL [JEST_ARGUMENT...]]: Whittle optimizes its own cores, and Jest runs on
// those. The built cores are put back afterwards.

import fs from "node:fs";
import path from "node:path";
import { optimize } from "whittle-wasm";
import { main, root, run } from "./process.js";

const CORES = ["dist/core.wasm", "dist/core-threads.wasm"];

await main(async () => {
  const [level = "O3", ...jestArguments] = process.argv.slice(2);
  const cores = [];
  for (const name of CORES) {
    const file = path.join(root, name);
    const built = fs.readFileSync(file);
    const { binary } = await optimize(built, { level });
    console.log(`${name}: ${built.length} -> ${binary.length} bytes`);
    cores.push({ file, built, binary });
  }
  // An interrupt ends Jest, and this process lives on to restore the files.
  process.on("SIGINT", () => {});
  try {
    for (const { file, binary } of cores) fs.writeFileSync(file, binary);
    await run("npm", ["run", "-s", "jest", "--", ...jestArguments]);
  } finally {
    for (const { file, built } of cores) fs.writeFileSync(file, built);
  }
});
