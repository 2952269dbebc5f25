// npm run test:git: installs the checkout's HEAD from a git URL, as a user would, and uses it.
// npm builds the package from nothing for this, which is why `npm test` leaves it out.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { root, run } from "../../scripts/process.js";
import { withTemporaryFolder } from "../harness/processes.js";
import { instantiate } from "./inspect.js";

await withTemporaryFolder(async (cwd) => {
  fs.writeFileSync(path.join(cwd, "package.json"), "{}");
  fs.copyFileSync(new URL("fixtures/main.ts", import.meta.url), path.join(cwd, "main.ts"));
  await run("npm", ["install", "assemblyscript", `git+${pathToFileURL(root)}`], { cwd });
  await run("npx", ["asc", "main.ts", "-O3", "--transform", "whittle-wasm/asc", "-o", "a.wasm"], {
    cwd,
  });
  await run("npx", ["whittle", "a.wasm", "-Oz", "-o", "b.wasm"], { cwd });
  assert.equal(instantiate(fs.readFileSync(path.join(cwd, "b.wasm"))).average(10), 10);
  console.log("1 passed, 0 failed");
});
