import fs from "node:fs";
import { expect, test } from "@jest/globals";
import {
  assemble,
  compileAssemblyScript,
  execute,
  optimize,
  programs,
  realModules,
} from "../harness/index.js";
import { generateProgram } from "../stack/programs.js";

const FUNCTION_COUNT = 150;
const ROUND_TRIP = ["remove-redundant-params", "remove-dead-code", "merge-blocks"];
const LARGEST_MODULE_BYTES = 1_000_000;

test.each([
  [1, "legacy", "Oz"],
  [2, "legacy", "O3"],
  [3, "table", "Oz"],
  [4, "table", "O3"],
  [5, "no", "Oz"],
  [6, "no", "O3"],
])("random code survives SSA (seed %i, %s exceptions, %s)", async (seed, exceptions, level) => {
  const { text, calls } = generateProgram(seed, FUNCTION_COUNT, exceptions);
  // With nothing thrown, more of each function runs.
  const input = await assemble(
    exceptions === "no" ? text.replaceAll("call $risky", "call $log") : text,
  );
  const outputs = [];
  for (const passes of [["remove-dead-code"], ["number-values", ...ROUND_TRIP]]) {
    outputs.push((await optimize(input, { level, passes })).binary);
  }
  const [before, ...afters] = await execute([input, ...outputs], calls);
  for (const after of afters) expect(after).toEqual(before);
});

async function expectNoGrowth(input) {
  const rewritten = await optimize(input, { level: "O0" });
  const lowered = await optimize(input, { passes: [...ROUND_TRIP, "order-locals"] });
  expect(lowered.binary.length).toBeLessThanOrEqual(rewritten.binary.length);
}

test.each(realModules.filter(({ size }) => size < LARGEST_MODULE_BYTES))(
  "a trip through SSA does not grow $name",
  ({ file }) => expectNoGrowth(fs.readFileSync(file)),
);

test("a trip through SSA does not grow what asc -Oz makes", async () => {
  const program = programs.find(({ name }) => name === "matrix");
  const { binary } = await compileAssemblyScript({ ...program, flags: ["-Oz"], stock: true });
  await expectNoGrowth(binary);
});
