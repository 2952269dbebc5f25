// The AssemblyScript compiler: how long it takes to optimize, and how fast it then compiles.

import assert from "node:assert/strict";
import path from "node:path";
import { compilerProgram, linkCompiler } from "../../corpus/compiler.js";
import { jsonFrom } from "../../harness/processes.js";
import { buildProgram, interleave, mapValues } from "../measure.js";
import { comparison, printTable } from "../table.js";

const OPTIMIZERS = { asc: "binaryen", whittle: "whittle" };
const COMPILE_ALL = "test/corpus/compile-all.js";

export default async function ({ engine, rounds, folder }) {
  const program = compilerProgram();
  const built = await interleave(rounds, OPTIMIZERS, (optimizer) => {
    const output = path.join(folder, `${optimizer}.wasm`);
    const measured = buildProgram(program, { optimizer, level: "-O3" }, output);
    linkCompiler(path.join(folder, `${optimizer}.js`));
    return measured;
  });
  const expected = jsonFrom(COMPILE_ALL).digests;
  const ran = await interleave(rounds, OPTIMIZERS, (optimizer) => {
    const bindings = path.join(folder, `${optimizer}.js`);
    const { digests, ms } = jsonFrom(COMPILE_ALL, ["--wasm", bindings], engine);
    assert.deepEqual(digests, expected);
    return { ms };
  });

  const rowOf = (name, source, field) => ({
    name,
    ...mapValues(source, (all) => ({ value: all[field] })),
  });
  const columns = (kind) =>
    comparison(kind, "value", ["asc -O3", "asc"], ["Whittle -O3", "whittle"]);
  const times = [
    rowOf("optimizing step (cold)", built, "stepMs"),
    rowOf("whole asc process (cold)", built, "buildMs"),
    rowOf("compiling the corpus and itself", ran, "ms"),
  ];
  printTable("The compiler: time (ms)", times, columns("speed-up"), {});
  const sizes = [rowOf("raw", built, "bytes"), rowOf("gzipped", built, "gzipped")];
  printTable("The compiler: size (bytes)", sizes, columns("ratio"), {});
}
