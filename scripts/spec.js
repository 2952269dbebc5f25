// npm run spec -- FOLDER [LEVEL...]: runs the WebAssembly specification's tests before and after
// optimizing. FOLDER holds the suite and its checker, check.mjs.

import os from "node:os";
import path from "node:path";
import { main, mapLimited, root, run } from "./process.js";
import { modernNode } from "./toolchain.js";

const LEVELS = ["O0", "O1", "O2", "O3", "O3s", "Os", "Oz"];

await main(async () => {
  const [folder, ...levels] = process.argv.slice(2);
  if (!folder) throw new Error("Usage: npm run spec -- FOLDER [LEVEL...]");
  const args = [path.resolve(folder, "check.mjs"), path.join(root, "test/spec/adapter.js")];
  await mapLimited(
    levels.length > 0 ? levels : LEVELS,
    os.availableParallelism(),
    async (level) => {
      const env = { ...process.env, WHITTLE_LEVEL: level };
      await run(modernNode(), args, { env }).catch(() => {
        throw new Error(`The specification's tests fail at -${level}`);
      });
      console.log(`-${level} passed`);
    },
  );
});
