import path from "node:path";
import { expect, test } from "@jest/globals";
import { root } from "../../../scripts/process.js";
import { TRANSFORM } from "../../harness/processes.js";
import { compileAssemblyScript, hazards, optimize, runAsc } from "../../harness/index.js";
import { instantiate } from "../host.js";
import { countingPrograms, executedCounts } from "./executed-counts.js";

const countingHazards = hazards.filter(({ name }) => name.startsWith("rc-"));

test.each(countingHazards)("$name, through the transform", async (hazard) => {
  const { file, release, flags } = hazard;
  const args = [path.relative(root, file), "-O3", ...flags, "--transform", TRANSFORM];
  const { error, stderr, files } = await runAsc({
    args: [...args, "--use", "WHITTLE=--stats"],
    release,
    baseDir: root,
  });
  expect(error).toBeUndefined();
  expect(stderr).toContain("reference counting");
  expect(instantiate(files["main.wasm"]).run()).toBe(hazard.expect.result);
});

test.each(countingPrograms)(
  "$name executes under half of its retains and releases",
  async (program) => {
    const { before, after } = await executedCounts(program, 2);
    expect(after.result).toBe(before.result);
    expect(after.counts).toBeGreaterThan(0);
    expect(after.counts).toBeLessThan(before.counts / 2);
  },
);

test("a module that is already optimized is not recognised", async () => {
  const [hazard] = countingHazards;
  const { binary } = await compileAssemblyScript(hazard);
  const once = await optimize(binary, { debugNames: true });
  const twice = await optimize(once.binary);
  expect(once.report.runtime).toBe("reference counting");
  expect(twice.report.runtime).toBeFalsy();
});
