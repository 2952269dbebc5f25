import { describe, expect, test } from "@jest/globals";
import { compileAssemblyScript, hazards, optimize, RELEASES } from "../harness/index.js";
import { runHazard } from "./host.js";
import { optimizeWithStresses } from "./stress.js";

// These depend on when the collector runs, or allocate too much for a collection each time.
const UNSTRESSED = ["alloc-phase-change", "runtime-minimal-dirty"];

describe.each(hazards.filter(({ release }) => release === RELEASES[0]))("$name", (hazard) => {
  test.each(["O0", "O1", "O2", "O3", "O3s", "Os", "Oz"])("is right at %s", async (level) => {
    const { binary } = await compileAssemblyScript(hazard);
    const output = await optimize(binary, { level });
    expect(runHazard(output.binary)).toEqual(hazard.expect);
    expect(output.report.runtime !== "").toBe(level !== "O0" && level !== "O1");
  });

  if (UNSTRESSED.includes(hazard.name)) return;
  test.each(["O3", "Oz"])("is right under stress at %s", async (level) => {
    const { binary } = await compileAssemblyScript(hazard);
    for (const output of Object.values(await optimizeWithStresses(binary, level))) {
      expect(runHazard(output.binary)).toEqual(hazard.expect);
    }
  });
});
