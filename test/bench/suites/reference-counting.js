// Three programs under asc 0.17.14, which counts references.

import fs from "node:fs";
import path from "node:path";
import { countingPrograms, executedCounts } from "../../assemblyscript/counting/executed-counts.js";
import { compileAssemblyScript, optimize } from "../../harness/index.js";
import { interleave, mapValues, rowsFor, runProgram } from "../measure.js";
import { comparison, printTable } from "../table.js";

export default async function ({ engine, rounds, select, folder }) {
  const rows = await rowsFor(select(countingPrograms), async (program) => {
    const builds = {
      asc: await compileAssemblyScript({ ...program, stock: true }),
      whittle: await optimize((await compileAssemblyScript(program)).binary),
    };
    const files = mapValues(builds, ({ binary }, name) => {
      const file = path.join(folder, `${name}.wasm`);
      fs.writeFileSync(file, binary);
      return file;
    });
    // This release does not fill in template strings, so a checksum may differ from the corpus's.
    const { before, after } = await executedCounts(program, program.n);
    const workload = { ...program, checksum: before.result };
    const ran = await interleave(rounds, files, (file) => runProgram(workload, file, engine));
    const measured = mapValues(ran, (run, name) => ({ ...run, bytes: builds[name].binary.length }));
    return { ...measured, before, after };
  });
  const builds = [
    ["asc -O3", "asc"],
    ["Whittle -O3", "whittle"],
  ];
  printTable(
    "Retains and releases executed under asc 0.17.14",
    rows,
    comparison("ratio", "counts", ["unoptimized", "before"], ["Whittle -O3", "after"]),
  );
  printTable("Run time under asc 0.17.14 (ms)", rows, comparison("speed-up", "ms", ...builds));
  printTable("Size under asc 0.17.14 (bytes)", rows, comparison("ratio", "bytes", ...builds));
}
