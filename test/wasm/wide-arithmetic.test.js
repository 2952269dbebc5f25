// Node does not run these instructions yet, so each becomes a call to JavaScript for execution.

import { expect, test } from "@jest/globals";
import { choicesFor } from "../fuzz/choices.js";
import { assemble, disassemble, optimize } from "../harness/index.js";

const SEEDS = 40;
const LOCALS = 5;

const unsigned = (value) => BigInt.asUintN(64, value);
const whole = (low, high) => (high << 64n) | unsigned(low);
const halves = (value) => [BigInt.asIntN(64, value), BigInt.asIntN(64, value >> 64n)];
const WIDE = {
  add128: (a, b, c, d) => halves(whole(a, b) + whole(c, d)),
  sub128: (a, b, c, d) => halves(whole(a, b) - whole(c, d)),
  mul_wide_s: (a, b) => halves(a * b),
  mul_wide_u: (a, b) => halves(unsigned(a) * unsigned(b)),
};

async function run(binary) {
  const imports = Object.entries(WIDE).map(
    ([name, { length }]) =>
      `(import "wide" "${name}" (func $${name} (param ${"i64 ".repeat(length)}) (result i64 i64)))`,
  );
  // Imports come first and shift every index, so functions go by name.
  const text = (await disassemble(binary))
    .replace(/i64\.(\w+128|mul_wide_.)/g, "call $$$1")
    .replace("(module", `(module ${imports.join("")}`);
  const { instance } = await WebAssembly.instantiate(await assemble(text), { wide: WIDE });
  return [0n, -1n, 0x123456789abcdefn].map((seed) => instance.exports.run(seed, ~seed * 77n));
}

function generate({ int, pick }) {
  const get = () => `local.get ${int(LOCALS)}`;
  const set = () => pick([`local.set ${int(LOCALS)}`, `local.set ${int(LOCALS)}`, "drop"]);
  const operand = (depth) =>
    pick([get, get, () => `i64.const ${int(5) - 2}`, () => half(depth + 1)])();
  const pair = (depth) => {
    const [name, { length }] = pick(Object.entries(WIDE));
    const operands = Array.from({ length }, () => (depth > 1 ? get() : operand(depth)));
    return `${operands.join(" ")} i64.${name}`;
  };
  const half = (depth) => `${pair(depth)} ${pick(["drop", "i64.xor", "i64.sub", "call $mix"])}`;
  const statements = (depth) =>
    Array.from({ length: 1 + int(3) }, () => statement(depth)).join("\n");
  const statement = (depth) => {
    const counter = `$count${depth}`;
    const simple = [() => `${pair(0)} ${set()} ${set()}`, () => `${half(0)} ${set()}`];
    const nested = [
      () => `${get()} i32.wrap_i64 i32.const 1 i32.and if ${statements(depth + 1)} end`,
      () => `${get()} i64.eqz if (result i64) ${half(1)} else ${get()} end ${set()}`,
      () => `i32.const ${1 + int(6)} local.set ${counter} loop ${statements(depth + 1)}
        (br_if 0 (local.tee ${counter} (i32.sub (local.get ${counter}) (i32.const 1)))) end`,
    ];
    return pick(depth > 1 ? simple : [...simple, ...nested])();
  };
  return `
    (func $mix (param i64 i64) (result i64) local.get 0 local.get 1 i64.mul_wide_u i64.add)
    (func $run (export "run") (param i64 i64) (result i64)
      (local i64 i64 i64) (local $count0 i32) (local $count1 i32)
      ${statements(0)} ${statements(0)}
      local.get 0 local.get 1 local.get 2 local.get 3 i64.add128 i64.xor local.get 4 i64.add)`;
}

test.each(["O1", "O2", "O3", "Oz"])(
  "generated programs keep their results at %s",
  async (level) => {
    for (let seed = 0; seed < SEEDS; seed++) {
      const input = await assemble(generate(choicesFor(seed)));
      const { binary, report } = await optimize(input, { level, debugNames: true });
      expect(report.features).toEqual(["wide-arithmetic"]);
      expect({ seed, results: await run(binary) }).toEqual({ seed, results: await run(input) });
    }
  },
);

test("a product that nothing reads is removed", async () => {
  const input = await assemble(
    '(func (export "f") (param i64) local.get 0 local.get 0 i64.mul_wide_s drop drop)',
  );
  expect(await disassemble((await optimize(input)).binary)).not.toContain("mul_wide");
});

test("operands are checked", async () => {
  const input = await assemble("(func (param i64) local.get 0 i32.const 1 i64.mul_wide_s return)");
  await expect(optimize(input)).rejects.toMatchObject({ code: "invalid" });
});
