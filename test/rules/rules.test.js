// Runs each rule's pattern in the engine, on edge values, before and after the passes that apply it.
// The prover checks the table; this checks what the passes make of it, and the rules that are not proved.

import { expect, test } from "@jest/globals";
import { constantOf, EDGE_BITS } from "../harness/edge-values.js";
import { assemble, disassemble, optimize } from "../harness/index.js";
import { seededRandom } from "../harness/random.js";
import { namesIn, readRules, TABLE, termsIn, widthOf } from "./table.js";

const CALLS_PER_FUNCTION = 24;
const PAIRS_PER_RULE = 24;

/** Ways to choose a pattern's constants. Pairs include those that conditions tend to ask for. */
function chooseConstants(random, pattern) {
  const constants = [...namesIn(pattern, "constant")];
  if (constants.length === 0) return [{}];
  const [[first, type], [second] = []] = constants;
  if (!second) return EDGE_BITS[type].map((bits) => ({ [first]: bits }));
  const pick = () => random.pick(EDGE_BITS[type]);
  const width = BigInt(widthOf(type));
  const pairs = Array.from({ length: PAIRS_PER_RULE }, () => [pick(), pick()]);
  pairs.push(
    [8n, width - 8n],
    [3n, 4n],
    [255n, 255n],
    [BigInt.asUintN(widthOf(type), -1n) >> 1n, 1n],
  );
  return pairs.map(([a, b]) => ({ [first]: a, [second]: b }));
}

// A variable whose bits a condition asks for is a boolean in one function, and anything in another.
function functionsFor(random, rule) {
  const measured = rule.conditions.flatMap(termsIn).map(({ bitsOf }) => bitsOf);
  const variables = [...namesIn(rule.pattern, "variable")];
  const params = variables.map(([name, type]) => `(param $${name} ${type})`).join(" ");
  const result = rule.pattern.type ? `(result ${rule.pattern.type})` : "";
  const write = (term, choice) => {
    const { type, opcode, variable } = term;
    if (opcode) return `(${opcode.name} ${term.operands.map((t) => write(t, choice)).join(" ")})`;
    if (!variable) return constantOf(type, term.literal ?? choice[term.constant]);
    const read = `(local.get $${variable})`;
    const isFlag = choice.hasFlags && measured.includes(variable);
    return isFlag ? `(${type}.shr_u ${read} (${type}.const ${widthOf(type) - 1}))` : read;
  };
  return chooseConstants(random, rule.pattern)
    .flatMap((choice) =>
      measured.some(Boolean) ? [choice, { ...choice, hasFlags: true }] : choice,
    )
    .map((choice) => ({
      rule,
      types: variables.map(([, type]) => type),
      text: `${params} ${result} ${write(rule.pattern, choice)}`,
    }));
}

function argumentOf(type, bits) {
  if (type === "f32") return new Float32Array(Uint32Array.of(Number(bits)).buffer)[0];
  if (type === "f64") return new Float64Array(BigUint64Array.of(bits).buffer)[0];
  return type === "i64" ? bits : Number(bits);
}

function observe({ memory, ...functions }, calls) {
  const bytes = new Uint8Array(memory.buffer).map((_, i) => i * 37);
  new Uint8Array(memory.buffer).set(bytes);
  const words = new BigUint64Array(memory.buffer, 0, 6);
  return calls.map(({ index, args }) => {
    try {
      return functions[index](...args) ?? words.join();
    } catch (error) {
      if (error.name !== "RuntimeError") throw error;
      return "trap";
    }
  });
}

const bodiesOf = async (binary) => (await disassemble(binary)).split("\n  (func ").slice(1);

test.each([
  { pass: "simplify-arithmetic", after: ["remove-dead-code"] },
  { pass: "peephole", after: [] },
])("$pass applies the rules and keeps every result", async ({ pass, after }) => {
  const random = seededRandom(1);
  const rules = readRules(TABLE);
  const functions = rules.flatMap((rule) => functionsFor(random, rule));
  const input = await assemble(`(module (memory (export "memory") 1)
    ${functions.map(({ text }, index) => `(func (export "${index}") ${text})`).join("\n")})`);
  const options = { features: ["sign-ext"], verify: false };
  const plain = (await optimize(input, { ...options, passes: ["order-locals", ...after] })).binary;
  const output = (await optimize(input, { ...options, passes: ["order-locals", pass, ...after] }))
    .binary;

  const calls = functions.flatMap(({ types }, index) =>
    Array.from({ length: CALLS_PER_FUNCTION }, () => ({
      index,
      args: types.map((type) => argumentOf(type, random.pick(EDGE_BITS[type]))),
    })),
  );
  const [expected, actual] = [input, output].map((binary) =>
    observe(new WebAssembly.Instance(new WebAssembly.Module(binary)).exports, calls),
  );
  const wrong = calls.filter((_, i) => !Object.is(expected[i], actual[i]));
  expect(wrong.slice(0, 5).map(({ index, args }) => `${functions[index].text} ${args}`)).toEqual(
    [],
  );

  const [plainBodies, bodies] = [await bodiesOf(plain), await bodiesOf(output)];
  const changed = new Set(
    functions.filter((_, i) => plainBodies[i] !== bodies[i]).map((f) => f.rule),
  );
  const own = rules.filter(({ kind }) => (kind === "STACK_RULE") === (pass === "peephole"));
  expect(own.filter((rule) => !changed.has(rule)).map(({ name }) => name)).toEqual([]);
});
