import fs from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "@jest/globals";
import { root } from "../../scripts/process.js";

const gzipped = (file) => gzipSync(fs.readFileSync(`${root}dist/${file}`), { level: 9 }).length;

test("the core, with the scripts that a page needs for it, is at most 500 kB gzipped", () => {
  const sizes = ["core.wasm", "browser.js", "browser-shared.js"].map(gzipped);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(500_000);
});
