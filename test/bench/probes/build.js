// node build.js binaryen|whittle ASC_ARGUMENT...
// Times one build. The step is asc's optimizing and emitting, plus all that Whittle's transform
// does: being loaded, its hooks, and waiting for the core.

import { createRequire } from "node:module";
import asc from "assemblyscript/asc";

const [optimizer, ...args] = process.argv.slice(2);
// This stands in for asc's command line, which the transform recognises by its script.
process.argv[1] = createRequire(import.meta.url)
  .resolve("assemblyscript/package.json")
  .replace("package.json", "bin/asc.js");
let transformMs = 0;

async function timed(action) {
  const start = performance.now();
  const result = await action();
  transformMs += performance.now() - start;
  return result;
}

async function timedTransform() {
  const { default: Transform } = await timed(() => import("whittle-wasm/asc"));
  return class extends Transform {
    constructor() {
      const start = performance.now();
      super();
      transformMs += performance.now() - start;
    }
    afterParse = () => timed(() => super.afterParse());
    afterCompile = (module) => timed(() => super.afterCompile(module));
  };
}

const transforms = optimizer === "whittle" ? [await timedTransform()] : [];
const { error, stderr, stats } = await asc.main(args, { transforms });
if (error) throw new Error(`${error.message}\n${stderr}`);
const stepMs = transformMs + (stats.optimizeTime + stats.emitTime) / 1e6;
console.log(JSON.stringify({ stepMs, buildMs: performance.now() }));
