import path from "node:path";
import { describe, expect, test } from "@jest/globals";
import { runGoldenCase } from "../harness/golden-case.js";
import { findGoldenFiles, goldenFolder, readGoldenFile } from "../harness/golden-file.js";

for (const file of findGoldenFiles()) {
  describe(path.relative(goldenFolder, file), () => {
    for (const testCase of readGoldenFile(file).filter((block) => !block.isShared)) {
      test(testCase.title, async () => {
        expect(await runGoldenCase(testCase)).toBe(testCase.expected);
      });
    }
  });
}
