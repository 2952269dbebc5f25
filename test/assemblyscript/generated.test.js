// Generated programs must behave as their unoptimized builds do. SEEDS=100 tries more of them.

import { expect, test } from "@jest/globals";
import { compileAssemblyScript, optimize, RELEASES } from "../harness/index.js";
import { generateProgram } from "./generator/index.js";
import { runGenerated } from "./host.js";
import { optimizeWithStresses } from "./stress.js";

const seeds = Array.from({ length: Number(process.env.SEEDS ?? 4) }, (_, index) => index + 1);

const builds = [
  ...seeds.map((seed) => ({ seed, release: "0.28.20", runtime: "incremental" })),
  { seed: 101, release: "0.27.37", runtime: "incremental" },
  // Many seeds, 102 among them, make this release corrupt its own heap.
  { seed: 104, release: "0.19.23", runtime: "incremental" },
  { seed: 103, release: "0.28.20", runtime: "stub" },
];

test.each(builds)("seed $seed, asc $release, $runtime", async ({ seed, release, runtime }) => {
  const { source, cases } = generateProgram(seed);
  const { binary } = await compileAssemblyScript({
    source,
    release,
    flags: ["--runtime", runtime],
  });
  const expected = runGenerated(binary, cases);
  for (const level of ["O3", "Oz"]) {
    // Older releases miss some roots themselves, so their unoptimized code fails under stress.
    const outputs =
      release === RELEASES[0]
        ? await optimizeWithStresses(binary, level)
        : { plain: await optimize(binary, { level }) };
    for (const [stress, output] of Object.entries(outputs)) {
      expect(output.report.runtime).toBe(runtime);
      expect(output.report.removed.root > 0).toBe(runtime === "incremental");
      const events = runGenerated(output.binary, cases);
      expect({ level, stress, events }).toEqual({ level, stress, events: expected });
    }
  }
});
