import { expect, test } from "@jest/globals";
import { assemble, execute, optimize } from "../harness/index.js";
import { generateProgram, Random } from "./programs.js";

const FUNCTION_COUNT = 150;
const PASSES = [
  "simplify-control",
  "simplify-locals",
  "remove-dead-sets",
  "remove-drops",
  "peephole",
  "form-selects",
  "merge-tails",
  "carry-constants",
  "type-endless-blocks",
  "order-locals",
];

/** Returns the size of each output, as a fraction of the input's. */
async function expectSameBehaviour(seed, exceptions, optionLists) {
  const { text, calls } = generateProgram(seed, FUNCTION_COUNT, exceptions);
  const input = await assemble(text);
  const outputs = [];
  for (const options of optionLists) outputs.push((await optimize(input, options)).binary);
  const [before, ...afters] = await execute([input, ...outputs], calls);
  for (const after of afters) expect(after).toEqual(before);
  return outputs.map((output) => output.length / input.length);
}

test.each(PASSES)("%s alone shrinks random code and keeps its behaviour", async (pass) => {
  const passes = pass === "type-endless-blocks" ? ["simplify-control", pass] : [pass];
  const [ratio] = await expectSameBehaviour(PASSES.indexOf(pass), "legacy", [
    { level: "Oz", passes },
  ]);
  expect(ratio).toBeLessThan(1);
});

test.each([
  [101, "legacy"],
  [102, "legacy"],
  [103, "legacy"],
  [104, "table"],
])("the passes keep behaviour in any order (seed %i, %s exceptions)", async (seed, exceptions) => {
  const random = new Random(seed);
  const shuffled = () => ({
    level: "Oz",
    passes: Array.from({ length: 10 }, () => random.pick(PASSES)),
  });
  await expectSameBehaviour(seed, exceptions, [
    { level: "O1" },
    shuffled(),
    shuffled(),
    shuffled(),
  ]);
});
