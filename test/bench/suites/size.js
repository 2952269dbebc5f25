// Bytes at -Oz, beside the newest binaryen.js.

import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

import { compilerProgram } from "../../corpus/compiler.js";
import { cached } from "../../harness/cache.js";
import { programs } from "../../harness/index.js";
import { outputOf } from "../../harness/processes.js";
import { comparedModules, featuresOf, unoptimized } from "../inputs.js";
import { interleave, rowsFor, sizesOf } from "../measure.js";
import { shrink } from "../optimizers.js";
import { amount, comparison, printTable } from "../table.js";

const manifest = JSON.parse(fs.readFileSync(new URL("../../../package.json", import.meta.url)));
const BINARYEN = `binaryen.js ${manifest.devDependencies.binaryen}`;

async function measureSizes(file) {
  const input = fs.readFileSync(file);
  const features = await featuresOf(file);
  const key = [BINARYEN, createHash("sha256").update(input).digest("hex"), features];
  const theirs = await cached(key, () => shrink("binaryen", "binaryen", input, features));
  const { binary } = await shrink("whittle", "whittle-wasm", input);
  return {
    binary,
    input: sizesOf(input),
    binaryen: sizesOf(theirs.binary),
    whittle: sizesOf(binary),
  };
}

function timeExercise(name, file, engine) {
  const start = performance.now();
  outputOf(engine, ["test/corpus/modules/exercise.mjs", name, file]);
  return { ms: performance.now() - start };
}

export default async function ({ engine, rounds, select, folder }) {
  const columns = [
    amount("input", (row) => row.input.bytes),
    ...comparison("ratio", "bytes", [BINARYEN, "binaryen"], ["Whittle", "whittle"]),
    ...comparison("ratio", "gzipped", ["gzipped", "binaryen"], ["gzipped", "whittle"]),
  ];
  const fresh = await rowsFor(select([...programs, compilerProgram()]), async (program) =>
    measureSizes((await unoptimized(program, folder)).file),
  );
  printTable("Unoptimized, nameless input at -Oz (bytes)", fresh, columns);

  const shipped = await rowsFor(select(comparedModules), async ({ name, file }) => {
    const sizes = await measureSizes(file);
    const output = path.join(folder, "shipped.wasm");
    fs.writeFileSync(output, sizes.binary);
    const files = { before: file, after: output };
    return {
      ...sizes,
      ...(await interleave(rounds, files, (one) => timeExercise(name, one, engine))),
    };
  });
  printTable("Shipped modules at -Oz (bytes)", shipped, columns);
  const times = comparison("speed-up", "ms", ["as shipped", "before"], ["after -Oz", "after"]);
  printTable("Shipped modules at work (ms, whole process)", shipped, times);
}
