import { expect, test } from "@jest/globals";
import { assemble, optimize } from "../harness/index.js";
import { seededRandom } from "../harness/random.js";
import { generateTunedInput, generateTunedModule } from "./hand-tuned-programs.js";
import { findDifference } from "./observer.js";

const SEEDS = Number(process.env.LOOP_SEEDS ?? 4);
const FUNCTIONS_PER_SEED = 100;
const INPUTS_PER_SEED = 80;

async function generate(seed) {
  const random = seededRandom(seed);
  const { functions, text } = generateTunedModule(random, FUNCTIONS_PER_SEED);
  const inputs = Array.from({ length: INPUTS_PER_SEED }, () => generateTunedInput(random));
  return { functions, inputs, original: await assemble(text) };
}

test.each([...Array(SEEDS).keys()])(
  "random tuned code behaves as before (seed %i)",
  async (seed) => {
    const { functions, inputs, original } = await generate(seed);
    for (const level of ["O2", "O3", "O3s"]) {
      const { binary } = await optimize(original, { level });
      expect([level, findDifference([original, binary], functions, inputs)]).toEqual([
        level,
        undefined,
      ]);
    }
  },
);

test("that code gives each pass for it something to do", async () => {
  const { original } = await generate(0);
  const without = async (skip) =>
    Buffer.from((await optimize(original, { skip, verify: false })).binary);
  const whole = await without([]);
  const idle = [];
  for (const pass of [
    ...["form-switches", "keep-in-locals", "unroll-loops", "rotate-loops", "loop-tail-calls"],
    ...["split-long-calls", "reassociate", "convert-branches"],
  ]) {
    if (whole.equals(await without([pass]))) idle.push(pass);
  }
  expect(idle).toEqual([]);
});
