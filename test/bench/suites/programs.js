// The corpus, built by asc with and without the transform.

import path from "node:path";
import { programs } from "../../harness/index.js";
import { buildProgram, interleave, mapValues, rowsFor, runProgram } from "../measure.js";
import { ALL_ROWS, comparison, printTable } from "../table.js";

const BUILDS = {
  ascO3: { optimizer: "binaryen", level: "-O3" },
  whittleO3: { optimizer: "whittle", level: "-O3" },
  ascOz: { optimizer: "binaryen", level: "-Oz" },
  whittleOz: { optimizer: "whittle", level: "-Oz" },
};
const KINDS = {
  ...ALL_ROWS,
  allocating: ({ kind }) => kind === "managed",
  numeric: ({ kind }) => kind === "numeric",
};

function atBothLevels(kind, field) {
  return ["O3", "Oz"].flatMap((level) =>
    comparison(
      kind,
      field,
      [`asc -${level}`, `asc${level}`],
      [`Whittle -${level}`, `whittle${level}`],
    ),
  );
}

export async function comparePrograms(inputs, { engine, rounds, select, folder }) {
  const rows = await rowsFor(select(inputs), async (program) => {
    const output = (name) => path.join(folder, `${name}.wasm`);
    const built = mapValues(BUILDS, (build, name) => buildProgram(program, build, output(name)));
    const ran = await interleave(rounds, BUILDS, (_, name) =>
      runProgram(program, output(name), engine),
    );
    return mapValues(BUILDS, (_, name) => ({ ...built[name], ...ran[name] }));
  });
  printTable("Run time (ms)", rows, atBothLevels("speed-up", "ms"), KINDS);
  printTable(
    "Optimizing step inside asc (ms, one cold build)",
    rows,
    atBothLevels("speed-up", "stepMs"),
  );
  printTable("Whole asc process (ms, one cold build)", rows, atBothLevels("speed-up", "buildMs"));
  printTable("Size (bytes)", rows, atBothLevels("ratio", "bytes"));
  printTable("Gzipped size (bytes)", rows, atBothLevels("ratio", "gzipped"));
  printTable("Peak linear memory (KiB)", rows, atBothLevels("ratio", "memoryKiB"));
}

export default (settings) => comparePrograms(programs, settings);
