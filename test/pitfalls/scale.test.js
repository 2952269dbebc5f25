import { describe, expect, test } from "@jest/globals";
import { assemble, execute, optimize } from "../harness/index.js";
import { shapes } from "./shapes.js";

const CALLS = [0, 77, 9001].map((x) => ({ name: "run", args: [x] }));

// V8 needs gigabytes to compile some of these at full size, so it runs them at this fraction.
const RUN_FRACTION = 1 / 20;

describe.each(shapes)("$name", ({ size, write }) => {
  test(`at ${size} deep or wide is optimized, within the engine's limits`, async () => {
    const { binary, warnings } = await optimize(await assemble(write(size)), { verify: false });
    expect(warnings.filter((warning) => warning.includes("exceed"))).toEqual([]);
    expect(WebAssembly.validate(binary)).toBe(true);
  });

  test("keeps its behaviour", async () => {
    const input = await assemble(write(size * RUN_FRACTION));
    const outputs = [];
    for (const level of ["O1", "O3", "Oz"]) {
      outputs.push((await optimize(input, { level, verify: false })).binary);
    }
    const [before, ...after] = await execute([input, ...outputs], CALLS);
    for (const observation of after) expect(observation).toEqual(before);
  });
});

// Computing each quotient once would keep them all alive.
function quotientsTwice(count, { prologue = "", fields = "" } = {}) {
  const logQuotient = (_, i) => `i32.const ${i + 2} local.get 0 i32.div_u call $log`;
  const round = Array.from({ length: count }, logQuotient).join("\n");
  return assemble(`(import "host" "log" (func $log (param i32))) ${fields}
    (func (export "run") (param i32) ${prologue} ${round} ${round})`);
}

test("a function that would gain hundreds of locals keeps its input body", async () => {
  const input = await quotientsTwice(500);
  const { binary, text } = await optimize(input, { level: "O3", text: true });
  expect(text).not.toContain("(local ");
  const [before, after] = await execute([input, binary], [{ name: "run", args: [3] }]);
  expect(after).toEqual(before);
});

test("a function that would need too many locals gets a milder level", async () => {
  // The write to the global goes, so the function cannot have its input body back.
  const input = await quotientsTwice(51_000, {
    fields: "(global $unread (mut i32) (i32.const 0))",
    prologue: "(global.set $unread (local.get 0))",
  });
  const { binary, warnings } = await optimize(input, { level: "O3", verify: false });
  expect(warnings).toEqual([expect.stringMatching(/limit on locals.*-O1/)]);
  expect(WebAssembly.validate(binary)).toBe(true);
});
