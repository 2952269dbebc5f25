// Resumable code, in the shape of Go's and Asyncify's: a loop around a br_table that re-enters the
// function after any of its calls. In SSA, each local is merged at each of those points.

import { describe, expect, test } from "@jest/globals";
import { assemble, disassemble, execute, optimize } from "../harness/index.js";

// Enough that the locals pass the budget of SSA form.
const POINTS = 400;
const LOCALS = 100;
const CALLS = [0, 1, 70, POINTS - 1].map((point) => ({ name: "run", args: [point] }));

function resumePoint(i, pointCount, localCount) {
  const [written, read] = [1 + ((i * 7) % localCount), 1 + ((i * 13 + 5) % localCount)];
  const skipsAhead = `(if (i64.eqz (i64.and (local.get ${written}) (i64.const 3)))
    (then (local.set 0 (i32.const ${i + 3})) (br $resume)))`;
  return `end
    (local.set ${written} (i64.xor (i64.const ${i})
      (i64.add (i64.load (i32.const ${(i & 1023) * 8})) (local.get ${read}))))
    (i64.store (i32.const ${((i * 5) & 1023) * 8}) (local.get ${written}))
    (br_if $unwind (i32.eqz (call $step (i32.const -1))))
    ${i % 4 === 0 && i + 3 < pointCount ? skipsAhead : ""}`;
}

function resumable({ pointCount = POINTS, localCount = LOCALS, fields = "", prologue = "" }) {
  const points = Array.from({ length: pointCount }, (_, i) => i);
  return assemble(`(module
    (import "env" "step" (func $step (param i32) (result i32)))
    (memory (export "memory") 1)
    ${fields}
    (func (export "run") (param i32) (result i32) (local ${"i64 ".repeat(localCount)})
      ${prologue}
      block $unwind loop $resume ${"block ".repeat(pointCount)}
      (br_table ${points.join(" ")} (local.get 0))
      ${points.map((i) => resumePoint(i, pointCount, localCount)).join("\n")}
      end end
      (i32.wrap_i64 (i64.add (local.get 1) (local.get 2)))))`);
}

/** Also checks that the output behaves as the input does. */
async function optimized(input, options) {
  const { binary, report } = await optimize(input, { ...options, verify: false });
  const [before, after] = await execute([input, binary], CALLS);
  expect(after).toEqual(before);
  const plain = await optimize(input, { level: "O0" });
  const localCount = /\(local ([^)]*)\)/.exec(await disassemble(binary))[1].split(" ").length;
  return { growth: binary.length / plain.binary.length, localCount, report };
}

test.each(["O1", "O2", "O3", "O3s", "Os", "Oz"])(
  "resumable code does not grow at -%s",
  async (level) => {
    const { growth, localCount } = await optimized(await resumable({}), { level });
    expect(growth).toBeLessThan(1);
    expect(localCount).toBeLessThanOrEqual(LOCALS);
  },
);

// A list of passes never gets the input body back.
test("lowering joins each local through thousands of resume points", async () => {
  const localCount = 20;
  const passes = ["number-values", "order-locals"];
  const result = await optimized(await resumable({ pointCount: 2000, localCount }), { passes });
  expect(result.report.functions).toEqual([]);
  expect(result.growth).toBeLessThan(1.05);
  expect(result.localCount).toBeLessThanOrEqual(localCount + 2);
});

describe("a function does not get its input body back", () => {
  test.each([
    {
      when: "a callee was inlined and is gone",
      fields: "(func $once (param i32) (drop (call $step (local.get 0))))",
      prologue: "(call $once (local.get 0))",
    },
    {
      when: "a callee lost a parameter",
      fields: `(func $count (param $unused i64) (param $n i32)
        (drop (call $step (local.get $n)))
        (if (local.get $n) (then
          (call $count (local.get $unused) (i32.shr_u (local.get $n) (i32.const 1)))
          (drop (call $step (local.get $n))))))`,
      prologue: "(call $count (i64.const 5) (local.get 0))",
    },
    {
      when: "the writes to a global are gone",
      fields: "(global $unread (mut i32) (i32.const 0))",
      prologue: "(global.set $unread (local.get 0))",
    },
  ])("if $when", async (parts) => {
    const kept = await optimized(await resumable({}), { level: "Oz" });
    const lowered = await optimized(await resumable(parts), { level: "Oz" });
    expect(lowered.growth).toBeGreaterThan(kept.growth + 0.01);
    expect(lowered.growth).toBeLessThan(1.05);
  });
});
