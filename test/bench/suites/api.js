// Time at -Oz through the API, each run in a fresh Node process.

import { comparedModules, featuresOf } from "../inputs.js";
import { interleave, probe, rowsFor } from "../measure.js";
import { comparison, printTable } from "../table.js";

const PACKAGES = { binaryen: "binaryen", whittle: "whittle-wasm" };

export default async function ({ rounds, select }) {
  const rows = await rowsFor(select(comparedModules), async ({ file }) => {
    const features = await featuresOf(file);
    return interleave(rounds, PACKAGES, (specifier, name) =>
      probe("shrink", [name, specifier, file, ...features]),
    );
  });
  const columns = comparison("speed-up", "ms", ["binaryen.js", "binaryen"], ["Whittle", "whittle"]);
  printTable("The API at -Oz in Node (ms, first call)", rows, columns);
}
