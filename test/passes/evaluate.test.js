// The evaluator against the engine: every numeric and vector opcode, on constants at the edges.

import { expect, test } from "@jest/globals";
import { constantOf, EDGE_BITS } from "../harness/edge-values.js";
import { assemble, disassemble, optimize } from "../harness/index.js";
import { OPCODES } from "../harness/opcodes.js";
import { seededRandom } from "../harness/random.js";

const CASES_PER_OPCODE = 40;
const isVectorOrNumeric = ({ immediate, params, feature }) =>
  !immediate.startsWith("Access") && params.length > 0 && feature !== "RelaxedSimd";

function operandOf(random, type, { kind, bits }) {
  if (type !== "v128") return constantOf(type, random.pick(EDGE_BITS[type]));
  // Half of the vectors have one value throughout, so that all_true and the like go both ways.
  const edges = EDGE_BITS[`${kind === "f" ? "f" : "i"}${bits}`];
  const choices = random.int(2) ? edges : [random.pick(edges)];
  const lanes = Array.from({ length: 128 / bits }, () => random.pick(choices));
  return `(v128.const i${bits}x${lanes.length} ${lanes.join(" ")})`;
}

function expressionOf(random, { name, immediate, params, operation, from }) {
  const lane = immediate === "Lane" ? random.int(128 / from.bits) : "";
  const shuffle = immediate === "V128" ? Array.from({ length: 16 }, () => random.int(32)) : [];
  const operands = params.map((type) => operandOf(random, type, from));
  const expression = `(${name} ${lane} ${shuffle.join(" ")} ${operands.join(" ")})`;
  // A splat is shorter than its value, and folds only into what uses it.
  return operation === "Splat" ? `(v128.xor ${expression} (v128.const i64x2 1 2))` : expression;
}

function storedBy(run, memory) {
  try {
    run();
    return Buffer.from(memory.buffer, 0, 16).toString("hex");
  } catch (error) {
    if (error.name !== "RuntimeError") throw error;
    return "trap";
  }
}

const KEEPS_NAN_BITS = /abs|neg|copysign|reinterpret|splat|lane|pmin|pmax/;

// Then the specification leaves the bits to the engine.
function makesNaN({ name, to }, stored) {
  if (to.kind !== "f" || KEEPS_NAN_BITS.test(name)) return false;
  const { buffer } = Uint8Array.from(Buffer.from(stored, "hex"));
  return new (to.bits === 32 ? Float32Array : Float64Array)(buffer).includes(NaN);
}

test("each opcode folds to the bits that the engine computes", async () => {
  const random = seededRandom(1);
  const opcodes = OPCODES.filter(isVectorOrNumeric);
  expect(opcodes.filter(({ operation }) => operation === "None")).toEqual([]);
  const cases = opcodes.flatMap((opcode) =>
    Array.from({ length: CASES_PER_OPCODE }, () => ({
      opcode,
      text: expressionOf(random, opcode),
    })),
  );
  const functions = cases.map(
    ({ opcode, text }, i) =>
      `(func (export "${i}") (${opcode.result}.store (i32.const 0) ${text}))`,
  );
  const input = await assemble(`(module (memory (export "memory") 1) ${functions.join("\n")})`);
  const options = { passes: ["simplify-arithmetic"], verify: false };
  const { binary } = await optimize(input, options);

  const [expected, actual] = [input, binary].map((bytes) => {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes));
    return cases.map((_, i) => {
      new Uint8Array(exports.memory.buffer).fill(0, 0, 16);
      return storedBy(exports[i], exports.memory);
    });
  });
  const bodies = (await disassemble(binary)).split("\n  (func ").slice(1);
  const faults = cases.filter(({ opcode }, i) => {
    if (makesNaN(opcode, expected[i])) return !makesNaN(opcode, actual[i]);
    const stays = bodies[i].includes(opcode.name) && expected[i] !== "trap";
    return stays || expected[i] !== actual[i];
  });
  expect(faults.slice(0, 10).map(({ text }) => text)).toEqual([]);

  const threaded = await optimize(input, { ...options, threads: 3 });
  expect(Buffer.compare(threaded.binary, binary)).toBe(0);
});
