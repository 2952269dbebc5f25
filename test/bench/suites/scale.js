// How time and memory grow when an awkward shape of code becomes ten times as large.

import fs from "node:fs";
import path from "node:path";
import { assemble } from "../../harness/index.js";
import { shapes } from "../../pitfalls/shapes.js";
import { interleave, probe, rowsFor } from "../measure.js";
import { amount, printTable, ratio } from "../table.js";

const growth = (field) => (row) => row.large[field] / row.small[field];

export default async function ({ rounds, select, folder }) {
  for (const level of ["O3", "Oz"]) {
    const rows = await rowsFor(select(shapes), async ({ size, write }) => {
      const files = { small: path.join(folder, "small"), large: path.join(folder, "large") };
      fs.writeFileSync(files.small, await assemble(write(size / 10)));
      fs.writeFileSync(files.large, await assemble(write(size)));
      return interleave(rounds, files, (file) => probe("scale", [file, level]));
    });
    printTable(`Ten times the size, at -${level} on one thread`, rows, [
      amount("size", (row) => row.size),
      amount("a tenth (ms)", (row) => row.small.ms, 1),
      amount("whole (ms)", (row) => row.large.ms, 1),
      ratio("time grows by", growth("ms"), 1),
      amount("a tenth (MiB)", (row) => row.small.peakMiB),
      amount("whole (MiB)", (row) => row.large.peakMiB),
      ratio("memory grows by", growth("peakMiB"), 1),
    ]);
  }
}
