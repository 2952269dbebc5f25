// node scale.js FILE LEVEL: the best time of a warm optimizer, so that start-up hides no growth.

import fs from "node:fs";
import { createOptimizer } from "whittle-wasm";

const RUNS = 4;

const [file, level] = process.argv.slice(2);
const input = fs.readFileSync(file);
const whittle = await createOptimizer();
const times = Array.from({ length: RUNS }, () => {
  const start = performance.now();
  whittle.optimize(input, { level, threads: 1 });
  return performance.now() - start;
});
console.log(
  JSON.stringify({ ms: Math.min(...times), peakMiB: process.resourceUsage().maxRSS / 1024 }),
);
