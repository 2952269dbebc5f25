// Float folding. Operands and results cross as bits, so that NaNs and signed zeros show.

import { describe, expect, test } from "@jest/globals";
import { execute } from "../harness/index.js";
import { atEveryLevel } from "./levels.js";

const FORMATS = [
  {
    float: "f32",
    int: "i32",
    quietNan: 0x7fc00000n,
    operands: { signalling: 0x7fa00001n, "-0": 0x80000000n, 0: 0n, 2.5: 0x40200000n },
  },
  {
    float: "f64",
    int: "i64",
    quietNan: 0x7ff8n << 48n,
    operands: { signalling: (0x7ff4n << 48n) + 1n, "-0": 1n << 63n, 0: 0n, 2.5: 0x4004n << 48n },
  },
];

// X is the operand, F its type. These may return any quiet NaN, but never a signalling one.
const ARITHMETIC = [
  "X F.const 0 F.min",
  "X F.const -0 F.max",
  "F.const 2.5 X F.min",
  "X X F.max",
  "X F.nearest",
  "X F.const 0 F.sub",
  "X F.const 0 F.add",
  "X F.const -0 F.add",
  "X F.const 1 F.mul",
  "X F.const -1 F.mul",
  "X F.const 1 F.div",
  "X X F.sub",
  "X I.trunc_sat_F_s F.reinterpret_I",
  "X F.neg I.trunc_sat_F_u F.reinterpret_I",
];
const BIT_EXACT = [
  "X",
  "X local.set 1 local.get 1",
  "X F.neg",
  "X F.neg F.neg",
  "X F.abs",
  "X F.const -1 F.copysign",
  "F.const 2.5 X F.copysign",
  "i32.const 0 X F.store i32.const 0 F.load",
];

describe.each(FORMATS)("$float", ({ float, int, quietNan, operands }) => {
  async function resultsOf(expressions) {
    const [functions, calls] = [[], []];
    for (const expression of expressions) {
      for (const bits of Object.values(operands)) {
        for (const source of [`I.const ${bits}`, "local.get 0"]) {
          const body = expression.replaceAll("X", `${source} F.reinterpret_I`);
          const text = `(param I) (result I) (local F) ${body} I.reinterpret_F`;
          const name = `f${calls.length}`;
          functions.push(
            `(func (export "${name}") ${text.replace(/F/g, float).replace(/I/g, int)})`,
          );
          calls.push({ name, args: [bits] });
        }
      }
    }
    const binaries = await atEveryLevel(`(memory 1) ${functions.join("\n")}`);
    return (await execute(binaries, calls)).map(({ results }) => results);
  }

  test("arithmetic keeps signed zeros, rounds to even and quiets NaNs", async () => {
    const hideQuietNan = (bits) => ((BigInt(bits) & quietNan) === quietNan ? "quiet NaN" : bits);
    const [before, ...after] = (await resultsOf(ARITHMETIC)).map((all) => all.map(hideQuietNan));
    for (const results of after) expect(results).toEqual(before);
  });

  test("moves and sign operations keep every bit", async () => {
    const [before, ...after] = await resultsOf(BIT_EXACT);
    for (const results of after) expect(results).toEqual(before);
  });
});
