// Random expressions over edge values must give the same bits, or the same trap, once simplified.

import { expect, test } from "@jest/globals";
import { assemble, optimize } from "../harness/index.js";
import { seededRandom } from "../harness/random.js";

const FUNCTIONS_PER_SEED = 1500;
const SEEDS = Number(process.env.ARITHMETIC_SEEDS ?? 4);

const words = (text) => text.split(" ");
const I32_EDGES = words(
  "0 1 2 3 7 8 16 24 31 32 33 63 255 256 65535 -1 -2 -256 0x7fffffff 0x80000000",
);
const FLOAT_EDGES = words(
  "0 -0 1 -1 0.5 2 2.5 -2.5 3.5 0.1 4294967296 -2147483649 0x1p63 0x1p-126 inf -inf nan",
);
const EDGES = {
  i32: I32_EDGES,
  i64: [...I32_EDGES, ...words("48 56 64 0xffffffff 0x7fffffffffffffff 0x8000000000000000")],
  f32: FLOAT_EDGES,
  f64: [...FLOAT_EDGES, "0x1p1023", "0x1p-1074"],
};

/** Every operation, as {name, result, operands}. */
function listOperations() {
  const operations = [];
  const add = (prefix, names, result, ...operands) =>
    words(names).forEach((name) =>
      operations.push({ name: `${prefix}.${name}`, result, operands }),
    );
  for (const t of ["i32", "i64"]) {
    add(t, "add add sub sub mul and and or xor shl shl shr_s shr_u rotl rotr", t, t, t);
    add(t, "div_s div_u rem_s rem_u", t, t, t);
    add(t, "clz ctz popcnt extend8_s extend16_s", t, t);
    add(t, "eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u", "i32", t, t);
    add(t, "eqz eqz", "i32", t);
    operations.push({ name: "select", result: t, operands: [t, t, "i32"] });
  }
  for (const t of ["f32", "f64"]) {
    add(t, "add sub mul div min max", t, t, t);
    add(t, "abs neg ceil floor trunc nearest sqrt", t, t);
    add(t, "eq ne lt ge", "i32", t, t);
    for (const i of ["i32", "i64"]) {
      add(t, `convert_${i}_s convert_${i}_u`, t, i);
      add(i, `trunc_${t}_s trunc_${t}_u trunc_sat_${t}_s trunc_sat_${t}_u`, i, t);
    }
  }
  add("i32", "wrap_i64", "i32", "i64");
  add("i64", "extend_i32_s extend_i32_u", "i64", "i32");
  add("i64", "extend32_s", "i64", "i64");
  add("f32", "demote_f64", "f32", "f64");
  add("f64", "promote_f32", "f64", "f32");
  return operations;
}

const OPERATIONS = listOperations();
const PARAMETERS = { i32: [0, 1], i64: [2], f32: [3], f64: [4] };

function expression(random, type, depth) {
  if (depth === 0) return `(local.get ${random.pick(PARAMETERS[type])})`;
  const { name, operands } = random.pick(OPERATIONS.filter(({ result }) => result === type));
  const parts = operands.map((operand, index) =>
    random.int(index === 1 ? 3 : 12) < 2
      ? `(${operand}.const ${random.pick(EDGES[operand])})`
      : expression(random, operand, depth - 1),
  );
  return `(${name} ${parts.join(" ")})`;
}

function argumentsFor(random) {
  const integer = (type) => {
    const text = random.pick(EDGES[type]);
    return BigInt(text) + BigInt(random.pick([0, 0, 1, -1]));
  };
  const float = () => random.pick([0, -0, 1.5, -3, 1e10, 5e-324, Infinity, NaN]);
  return [Number(integer("i32")), Number(integer("i32")), integer("i64"), float(), float()];
}

function outcome(run, args) {
  try {
    return run(...args);
  } catch (error) {
    if (error.name !== "RuntimeError") throw error;
    return "trap";
  }
}

test.each([...Array(SEEDS).keys()])("simplifying keeps every result (seed %i)", async (seed) => {
  const random = seededRandom(seed);
  const functions = Array.from({ length: FUNCTIONS_PER_SEED }, (_, index) => {
    const type = random.pick(["i32", "i32", "i32", "i64", "i64", "f32", "f64"]);
    const body = expression(random, type, 1 + random.int(3));
    return `(func (export "${index}") (param i32 i32 i64 f32 f64) (result ${type}) ${body})`;
  });
  const original = await assemble(`(module ${functions.join("\n")})`);
  const { binary } = await optimize(original, { passes: ["simplify-arithmetic"] });
  expect(binary.length).toBeLessThan(original.length);

  const [before, after] = [original, binary].map(
    (bytes) => new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports,
  );
  const inputs = Array.from({ length: 24 }, () => argumentsFor(random));
  const differing = functions.filter((_, index) =>
    inputs.some((args) => !Object.is(outcome(before[index], args), outcome(after[index], args))),
  );
  expect(differing).toEqual([]);
});
