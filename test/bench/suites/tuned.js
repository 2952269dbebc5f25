// The hand-tuned programs at -O3, built by asc with and without the transform.

import { patternPrograms, tunedPrograms } from "../../harness/index.js";
import { interleave, mapValues, rowsFor, runProgram } from "../measure.js";
import { buildPair, enginesWith, timePairs } from "../pairs.js";
import { comparison, printTable } from "../table.js";

/** The columns that compare the pair of builds that `pairOf` takes from a row. */
function columnsFor(kind, field, pairOf, place = "") {
  const columns = comparison(kind, field, [`asc${place}`, "asc"], ["Whittle", "whittle"]);
  return columns.map((column) => ({ ...column, value: (row) => column.value(pairOf(row)) }));
}

/** `firstCallOnly` are further programs for the table of first calls. */
export async function compareTuned(title, programs, firstCallOnly, settings) {
  const { engine, rounds, select, folder } = settings;
  const engines = enginesWith(engine);
  const allRows = await rowsFor(select([...programs, ...firstCallOnly]), async (program) => {
    const built = await buildPair(program, "O3", folder);
    const first = {};
    for (const [name, node] of Object.entries(engines)) {
      first[name] = await interleave(rounds, built, ({ file }) =>
        runProgram(program, file, node, "first-call"),
      );
    }
    if (firstCallOnly.includes(program)) return { first };
    const warm = mapValues(engines, (node) => timePairs({ O3: built }, program, node, rounds).O3);
    return { first, warm };
  });

  const rows = allRows.filter((row) => row.warm);
  const names = Object.keys(engines);
  const times = (key) =>
    names.flatMap((name) => columnsFor("speed-up", "ms", (row) => row[key][name], `, ${name}`));
  const ratios = (field, unit) =>
    columnsFor("ratio", field, (row) => row.warm[names[0]], `, ${unit}`);
  printTable(`${title}: run time (ms, best sample)`, rows, times("warm"));
  printTable(`${title}: first call of a process (ms)`, allRows, times("first"));
  printTable(`${title}: size and peak linear memory`, rows, [
    ...ratios("bytes", "bytes"),
    ...ratios("gzipped", "gzipped"),
    ...ratios("memoryKiB", "KiB"),
  ]);
}

const oneLongCall = patternPrograms.filter(({ name }) => name === "first-call");

export default (settings) => compareTuned("Hand-tuned", tunedPrograms, oneLongCall, settings);
