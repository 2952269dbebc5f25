// node first-call.js FILE N: times a workload's run(N), with no warm-up at all.

import fs from "node:fs";
import { sampleWorkload } from "../measure.js";

const [file, n] = process.argv.slice(2);
const module = new WebAssembly.Module(fs.readFileSync(file));
console.log(JSON.stringify(sampleWorkload(module, Number(n))));
