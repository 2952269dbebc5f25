// A quick form of `npm run test:self`.

import fs from "node:fs";
import path from "node:path";
import { expect, test } from "@jest/globals";
import { root } from "../../scripts/process.js";
import { optimize, realModules } from "../harness/index.js";
import { outputOf, withTemporaryFolder } from "../harness/processes.js";

const dist = path.join(root, "dist");
const sample = realModules.find(({ name }) => name === "web-tree-sitter").file;

const outputFrom = (folder) =>
  outputOf(
    process.execPath,
    [path.join(folder, "cli.cjs"), sample, "-O3", "--threads=1", "-o", "-"],
    {
      encoding: "base64",
    },
  );

test.each(["O3", "Oz"])("the core gives the same output once optimized at -%s", async (level) => {
  const { binary } = await optimize(fs.readFileSync(path.join(dist, "core.wasm")), { level });
  await withTemporaryFolder((folder) => {
    fs.cpSync(dist, folder, { recursive: true });
    fs.writeFileSync(path.join(folder, "core.wasm"), binary);
    expect(outputFrom(folder) === outputFrom(dist)).toBe(true);
  });
});
