import { describe, expect, test } from "@jest/globals";
import { assemble, compileAssemblyScript, optimize } from "../harness/index.js";
import { seededRandom } from "../harness/random.js";
import { generateLoopInput, generateLoopModule } from "./loop-programs.js";
import { findDifference } from "./observer.js";

const SEEDS = Number(process.env.LOOP_SEEDS ?? 6);
const FUNCTIONS_PER_SEED = 150;
const INPUTS_PER_SEED = 60;

describe.each([
  ["counters and conditions", false, "propagate-ranges"],
  ["arrays that overlap", true, "peel-loops"],
])("random loops over %s", (_, usesMemory, busiestPass) => {
  test.each([...Array(SEEDS).keys()])("behave as before (seed %i)", async (seed) => {
    const random = seededRandom(seed);
    const { functions, text } = generateLoopModule(random, FUNCTIONS_PER_SEED, usesMemory);
    const original = await assemble(text);
    const { binary } = await optimize(original, { level: "O3", verify: true });
    const without = await optimize(original, { level: "O3", skip: [busiestPass] });
    expect(binary).not.toEqual(without.binary);

    const inputs = Array.from({ length: INPUTS_PER_SEED }, () =>
      generateLoopInput(random, usesMemory),
    );
    expect(findDifference([original, binary], functions, inputs)).toBeUndefined();
  });
});

/** The instructions of each innermost loop of a function, from the optimizer's text. */
function innermostLoops(text, name) {
  const lines = text
    .split(/^ *\(func /m)
    .find((body) => body.split(" ")[0].endsWith(`/${name}`))
    .split("\n");
  const indentOf = (line) => line.search(/\S/);
  const loops = lines.flatMap((line, start) => {
    if (!/^ *loop/.test(line)) return [];
    const end = lines.findIndex((other, i) => i > start && indentOf(other) <= indentOf(line));
    return [lines.slice(start + 1, end).join("\n")];
  });
  return loops.filter((loop) => !/^ *loop/m.test(loop));
}

const count = (text, pattern) => text.match(new RegExp(pattern, "g"))?.length ?? 0;

describe("AssemblyScript's loops", () => {
  const source = `
    export function sum(a: Array<i32>): i32 {
      let s = 0;
      for (let i = 0; i < a.length; i++) s += a[i];
      return s;
    }
    export function scale(to: Float64Array, from: Float64Array, by: f64): void {
      for (let i = 0; i < to.length; i++) to[i] = from[i] * by;
    }
    export function copy(to: Array<i32>, from: Array<i32>): void {
      for (let i = 0; i < from.length; i++) to[i] = from[i];
    }`;
  const compile = async (level) => {
    const { binary } = await compileAssemblyScript({ source });
    return optimize(binary, { level, debugNames: true, text: true });
  };

  test.each(["O2", "O3"])(
    "sum an array with one load and no check, call or frame at %s",
    async (level) => {
      const { text, report } = await compile(level);
      const [loop, ...others] = innermostLoops(text, "sum");
      expect(others).toEqual([]);
      expect(loop).not.toMatch(/call|global|store|unreachable|_u\b/);
      expect(count(loop, "load")).toBe(1);
      expect(count(loop, "\\bif\\b|br_if")).toBe(1);
      expect(report.removed.check).toBeGreaterThan(0);
    },
  );

  test("load only the element once a test has shown that the store misses both arrays", async () => {
    const { text } = await compile("O3");
    const steady = innermostLoops(text, "scale").at(-1);
    expect(steady).toContain("f64.store");
    expect(steady).not.toContain("i32.load");
  });

  test("leave growing an array to the first turn's copy", async () => {
    const { text } = await compile("O3");
    const steady = innermostLoops(text, "copy").at(-1);
    expect(steady).not.toContain("call");
    expect(count(steady, "i32.load")).toBe(1);
  });
});
