// node optimize.js FILE OPTIONS_JSON: times calls of the API. The cold one loads the core; the warm
// one is the fastest of those after it.

import fs from "node:fs";
import { optimize } from "whittle-wasm";

const MAX_WARM_CALLS = 8;
const ENOUGH_MS = 4000;

const [file, options] = process.argv.slice(2);
const input = fs.readFileSync(file);

async function timeCall() {
  const start = performance.now();
  await optimize(input, JSON.parse(options));
  return performance.now() - start;
}

const coldMs = await timeCall();
const peakMiB = process.resourceUsage().maxRSS / 1024;
const later = [];
do later.push(await timeCall());
while (later.length < MAX_WARM_CALLS && performance.now() < ENOUGH_MS);
console.log(JSON.stringify({ coldMs, warmMs: Math.min(...later), peakMiB }));
