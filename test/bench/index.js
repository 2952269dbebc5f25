// npm run bench -- [SUITE...] [--engine NODE] [--rounds N] [--only NAME,...]
//                   [--levels O1,...]
// Prints Markdown on standard output. docs/development.md lists the suites.

import fs from "node:fs";
import os from "node:os";
import { parseArgs } from "node:util";
import { main } from "../../scripts/process.js";
import { outputOf, withTemporaryFolder } from "../harness/processes.js";

const SUITES = fs.readdirSync(new URL("suites", import.meta.url)).map((file) => file.split(".")[0]);

await main(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      engine: { type: "string", default: process.execPath },
      rounds: { type: "string", default: "3" },
      only: { type: "string" },
      levels: { type: "string" },
    },
  });
  const requested = positionals.length > 0 ? positionals : ["programs"];
  const names = requested.includes("all") ? SUITES : requested;
  const unknown = names.find((name) => !SUITES.includes(name));
  if (unknown)
    throw new Error(`Unknown suite "${unknown}". Choose from all, ${SUITES.join(", ")}.`);

  const { engine, only } = values;
  const levels = values.levels?.split(",");
  const rounds = Number(values.rounds);
  const select = (inputs) => inputs.filter(({ name }) => !only || only.split(",").includes(name));
  console.log(
    `${os.availableParallelism()} cores of ${os.cpus()[0].model}. Optimizers run on Node ` +
      `${process.version}, programs on ${outputOf(engine, ["--version"]).trim()}. ` +
      `Times are medians of ${rounds} interleaved rounds unless a table says otherwise.`,
  );
  for (const name of names) {
    const { default: suite } = await import(`./suites/${name}.js`);
    await withTemporaryFolder((folder) => suite({ engine, rounds, levels, select, folder }));
  }
});
