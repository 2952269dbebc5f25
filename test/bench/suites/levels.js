// Every program at every level, beside asc with the same flags.

import { patternPrograms, programs, tunedPrograms } from "../../harness/index.js";
import { mapValues, rowsFor } from "../measure.js";
import { buildPair, enginesWith, LEVELS, timePairs } from "../pairs.js";
import { ALL_ROWS, printTable, ratio, withWorst } from "../table.js";

const SLOWER_THAN_NOISE = 0.95;
const MAX_PROCESSES = 3;

/** There are hundreds of builds, so each does a fraction of its work. asc's result is the right one. */
function shortened(inputs, group, fraction) {
  return inputs.map(({ name, file, flags, n }) => {
    return { name, file, flags, group, n: Math.ceil(n * fraction) };
  });
}

const INPUTS = [
  ...shortened(tunedPrograms, "hand-tuned", 1 / 5),
  ...shortened(patternPrograms, "patterns", 1 / 5),
  ...shortened(programs, "corpus", 1 / 16),
];
const GROUPS = {
  ...ALL_ROWS,
  "hand-tuned": ({ group }) => group === "hand-tuned",
  corpus: ({ group }) => group === "corpus",
};

const speedUp = ({ asc, whittle }) => asc.ms / whittle.ms;
// A program may use no memory at all.
const growth = ({ asc, whittle }, field) =>
  whittle[field] === asc[field] ? 1 : whittle[field] / asc[field];

/** The engine's code differs from one process to the next, so a pair that seems slower gets more. */
function timeInProcesses(pairs, program, node, rounds) {
  const best = timePairs(pairs, program, node, rounds);
  for (let count = 1; count < MAX_PROCESSES; count++) {
    const doubtful = Object.entries(pairs).filter(
      ([level]) => speedUp(best[level]) < SLOWER_THAN_NOISE,
    );
    if (doubtful.length === 0) break;
    const again = timePairs(Object.fromEntries(doubtful), program, node, rounds);
    for (const [level, pair] of Object.entries(again)) {
      best[level] = mapValues(best[level], (earlier, build) =>
        pair[build].ms < earlier.ms ? pair[build] : earlier,
      );
    }
  }
  return best;
}

function printSlowerBuilds(rows) {
  const slower = rows.flatMap(({ name, byEngine }) =>
    Object.entries(byEngine).flatMap(([engine, pairs]) =>
      Object.entries(pairs)
        .filter(([, pair]) => speedUp(pair) < SLOWER_THAN_NOISE)
        .map(([level, pair]) => `- ${name} -${level} on ${engine}: ${speedUp(pair).toFixed(2)}`),
    ),
  );
  console.log(`\n### Builds with a speed-up below ${SLOWER_THAN_NOISE}\n`);
  console.log(slower.join("\n") || "None.");
}

export default async function ({ engine, rounds, levels = Object.keys(LEVELS), select, folder }) {
  const unknown = levels.find((level) => !Object.hasOwn(LEVELS, level));
  if (unknown !== undefined) {
    throw new Error(`Unknown level "${unknown}". Choose from ${Object.keys(LEVELS).join(", ")}.`);
  }
  const engines = enginesWith(engine);
  const rows = await rowsFor(select(INPUTS), async (program) => {
    const pairs = {};
    for (const level of levels) pairs[level] = await buildPair(program, level, folder);
    return {
      byEngine: mapValues(engines, (node) => timeInProcesses(pairs, program, node, rounds)),
    };
  });

  const print = (title, engineName, value, pickWorst, digits) => {
    const column = (level) =>
      ratio(`-${level}`, (row) => value(row.byEngine[engineName][level]), digits);
    const columns = levels.map((level) => withWorst(pickWorst, column(level)));
    printTable(title, rows, columns, GROUPS);
  };
  const names = Object.keys(engines);
  const printRatio = (title, field) =>
    print(title, names[0], (pair) => growth(pair, field), Math.max, 3);
  for (const name of names) print(`Speed-up on ${name} (best samples)`, name, speedUp, Math.min);
  printRatio("Size, as a ratio to asc's", "bytes");
  printRatio("Peak linear memory, as a ratio to asc's", "memoryKiB");
  printSlowerBuilds(rows);
}
