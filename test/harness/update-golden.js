// npm run golden [-- --check] [part of a path ...]
// Runs golden cases and rewrites their `expect` parts. A case that fails a check keeps its old one.

import path from "node:path";
import { parseArgs } from "node:util";
import { runGoldenCase } from "./golden-case.js";
import { findGoldenFiles, goldenFolder, readGoldenFile, writeGoldenFile } from "./golden-file.js";

const { values, positionals } = parseArgs({
  options: { check: { type: "boolean" } },
  allowPositionals: true,
});
const counts = { same: 0, changed: 0, failed: 0 };

async function update(testCase, label) {
  try {
    const expected = await runGoldenCase(testCase);
    if (expected === testCase.expected) return "same";
    testCase.expected = expected;
    console.log(`changed ${label}`);
    return "changed";
  } catch (error) {
    console.log(`FAILED  ${label}\n${error.message}\n`);
    return "failed";
  }
}

for (const file of findGoldenFiles(positionals)) {
  const blocks = readGoldenFile(file);
  for (const testCase of blocks.filter((block) => !block.isShared)) {
    counts[await update(testCase, `${path.relative(goldenFolder, file)}: ${testCase.title}`)]++;
  }
  if (!values.check) writeGoldenFile(file, blocks);
}
console.log(`${counts.same} same, ${counts.changed} changed, ${counts.failed} failed`);
process.exitCode = counts.failed > 0 || (values.check && counts.changed > 0) ? 1 : 0;
