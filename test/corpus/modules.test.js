import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "@jest/globals";
import { optimize, realModules } from "../harness/index.js";
import { outputOf, withTemporaryFolder } from "../harness/processes.js";

describe.each(realModules)("$name, from $producer", ({ name, file, digest }) => {
  test.each(["O3", "Oz"])("does the same work after -%s", async (level) => {
    const { binary } = await optimize(fs.readFileSync(file), { level, verify: false });
    await withTemporaryFolder((folder) => {
      const optimized = path.join(folder, "optimized.wasm");
      fs.writeFileSync(optimized, binary);
      const script = "test/corpus/modules/exercise.mjs";
      expect(outputOf(process.execPath, [script, name, optimized])).toContain(digest);
    });
  });
});
