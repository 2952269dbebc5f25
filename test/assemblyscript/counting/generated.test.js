// Generated programs, run on a heap that shows every use after free and every leak.

import { describe, expect, test } from "@jest/globals";
import { compileAssemblyScript, optimize } from "../../harness/index.js";
import { instantiate } from "../host.js";
import { generateProgram } from "./generate.js";
import { watchHeap } from "./instrument.js";

const SEEDS = [1, 2, 3, 4];
// The probes change the runtime, so it has to be taken at its names.
const SETTINGS = [
  { passes: ["trust-runtime", "post-assemblyscript", "post-assemblyscript-finalize"] },
  { passes: ["trust-runtime"], level: "O3" },
  { passes: ["trust-runtime"], level: "Oz" },
];

function observe(binary) {
  const { run, collect, blocks, candidateBuffers } = instantiate(binary);
  const checksum = run();
  collect();
  return { checksum, live: blocks.value - candidateBuffers.value };
}

describe.each(["0.9.4", "0.17.14"])("asc %s", (release) => {
  describe.each([false, true])("cycles: %s", (cycles) => {
    test.each(SEEDS)("seed %i", async (seed) => {
      const source = generateProgram(seed, cycles);
      const flags = ["--runtime", "half"];
      const { binary } = await compileAssemblyScript({ source, release, flags });
      const watched = await watchHeap(binary, release);
      const expected = observe(watched);

      for (const settings of SETTINGS) {
        const { binary: optimized, report } = await optimize(watched, settings);
        expect({ settings, ...observe(optimized) }).toEqual({ settings, ...expected });
        expect(report.removed.retain).toBeGreaterThan(20);
        expect(report.removed.release).toBeGreaterThan(20);
      }
    });
  });

  test("the probes change no decision", async () => {
    const source = generateProgram(SEEDS[0], true);
    const { binary } = await compileAssemblyScript({
      source,
      release,
      flags: ["--runtime", "half"],
    });
    const plain = await optimize(binary, { passes: SETTINGS[0].passes.slice(1) });
    const watched = await optimize(await watchHeap(binary, release), SETTINGS[0]);
    expect(watched.report.removed).toEqual(plain.report.removed);
  });
});
