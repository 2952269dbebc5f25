// Generated programs must behave as their unoptimized builds do. SEEDS=100 tries more of them.

import { expect, test } from "@jest/globals";
import { compileAssemblyScript } from "../harness/index.js";
import { host } from "./generator/features/host.js";
import { values } from "./generator/features/values.js";
import { FEATURES, generateProgram } from "./generator/index.js";
import { runGenerated } from "./host.js";
import { optimizeWithStresses } from "./stress.js";

const seeds = Array.from({ length: Number(process.env.SEEDS ?? 4) }, (_, index) => index + 1);

// Older releases miss some roots themselves, so that bigger programs fail even unoptimized.
const modest = { caseCount: 12, features: FEATURES.filter((it) => it !== host && it !== values) };

const builds = [
  ...seeds.map((seed) => ({ seed, release: "0.28.20", runtime: "incremental" })),
  { seed: 101, release: "0.27.37", runtime: "incremental", shape: modest },
  { seed: 102, release: "0.19.23", runtime: "incremental", shape: modest },
  { seed: 103, release: "0.28.20", runtime: "stub" },
];

test.each(builds)(
  "seed $seed, asc $release, $runtime",
  async ({ seed, release, runtime, shape }) => {
    const { source, cases } = generateProgram(seed, shape);
    const { binary } = await compileAssemblyScript({
      source,
      release,
      flags: ["--runtime", runtime],
    });
    const expected = runGenerated(binary, cases);
    for (const level of ["O3", "Oz"]) {
      const outputs = await optimizeWithStresses(binary, level);
      for (const [stress, output] of Object.entries(outputs)) {
        expect(output.report.runtime).toBe(runtime);
        expect(output.report.removed.root > 0).toBe(runtime === "incremental");
        const events = runGenerated(output.binary, cases);
        expect({ level, stress, events }).toEqual({ level, stress, events: expected });
      }
    }
  },
);
