// How time depends on the level, the input's size and the threads. Each run is a fresh process.

import fs from "node:fs";
import { realModules } from "../../harness/index.js";
import { unoptimizedCompiler } from "../inputs.js";
import { interleave, probe, rowsFor } from "../measure.js";
import { amount, comparison, printTable, ratio } from "../table.js";

const MIN_BYTES = 500_000;
const RUNS = {
  O1: { level: "O1", threads: 1 },
  O3: { level: "O3", threads: 1 },
  twoThreads: { level: "O3", threads: 2 },
};

// Amdahl's law, solved for the serial share from the times on one thread and on two.
const serialShare = ({ O3, twoThreads }) =>
  Math.min(1, Math.max(0, (2 * twoThreads.warmMs) / O3.warmMs - 1));
const speedUpOn = (threads) => (row) => 1 / (serialShare(row) + (1 - serialShare(row)) / threads);

export default async function ({ rounds, select, folder }) {
  const inputs = [
    await unoptimizedCompiler(folder),
    ...realModules.filter(({ size }) => size > MIN_BYTES),
  ];
  const rows = await rowsFor(select(inputs), async ({ file }) => ({
    megabytes: fs.statSync(file).size / 1e6,
    ...(await interleave(rounds, RUNS, (options) =>
      probe("optimize", [file, JSON.stringify(options)]),
    )),
  }));
  const coldAndWarm = (slower, faster) =>
    ["cold", "warm"].flatMap((state) => {
      const titled = ([title, run]) => [`${title}, ${state} (ms)`, run];
      return comparison("speed-up", `${state}Ms`, titled(slower), titled(faster));
    });
  printTable("Levels and sizes, on one thread", rows, [
    amount("MB", (row) => row.megabytes, 2),
    ...coldAndWarm(["-O3", "O3"], ["-O1", "O1"]),
    amount("-O3 cold ms per MB", (row) => row.O3.coldMs / row.megabytes),
    amount("-O3 peak (MiB)", (row) => row.O3.peakMiB),
  ]);
  printTable("Threads at -O3", rows, [
    ...coldAndWarm(["one", "O3"], ["two", "twoThreads"]),
    amount("implied serial share", serialShare, 2),
    ratio("projected on sixteen", speedUpOn(16)),
  ]);
}
