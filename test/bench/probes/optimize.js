// node optimize.js FILE OPTIONS_JSON: times one call of the API, loading of the core included.

import fs from "node:fs";
import { optimize } from "whittle-wasm";

const [file, options] = process.argv.slice(2);
const input = fs.readFileSync(file);
const start = performance.now();
await optimize(input, JSON.parse(options));
const ms = performance.now() - start;
console.log(JSON.stringify({ ms, peakMiB: process.resourceUsage().maxRSS / 1024 }));
