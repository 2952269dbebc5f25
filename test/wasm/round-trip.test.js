import { expect, test } from "@jest/globals";
import { choicesFor } from "../fuzz/choices.js";
import { generateModule } from "../fuzz/generator/index.js";
import { assemble, optimize } from "../harness/index.js";

const SEEDS = 40;

async function expectTextToAssemble(input, options) {
  const { binary, text } = await optimize(input, { ...options, text: true });
  const again = await optimize(await assemble(text), { level: "O0" });
  expect(again.binary).toEqual((await optimize(binary, { level: "O0" })).binary);
}

test("rewriting keeps code and names, in no more bytes", async () => {
  for (let seed = 0; seed < SEEDS; seed++) {
    const input = await assemble(generateModule(choicesFor(seed)));
    const { binary } = await optimize(input, { level: "O0", debugNames: true });
    expect(binary.length).toBeLessThanOrEqual(input.length);
    const { text } = await optimize(input, { level: "O0", debugNames: true, text: true });
    expect((await optimize(binary, { level: "O0", debugNames: true, text: true })).text).toBe(text);
  }
});

test.each(["O0", "O3"])("the text at -%s assembles to the same binary", async (level) => {
  for (let seed = 0; seed < SEEDS; seed++) {
    const input = await assemble(generateModule(choicesFor(seed)));
    await expectTextToAssemble(input, { level, debugNames: seed % 2 === 0 });
  }
});

test("awkward names and numbers survive the text", async () => {
  const input = await assemble(`
    (func $"a (b), \\"c\\" é" (export "\\00é") (param (@name "x") f32) (local (@name "x") f64)
      f32.const -nan:0x1 f32.const 0x1.fffffep127 f32.const 1e-45 f32.const -inf
      f64.const 0.1 f64.const nan f64.const 5e-324 f64.const -0 i64.const -9223372036854775808
      local.get 1 return)
    (func (@name "twin")) (func (@name "twin") call 1 call 2)`);
  await expectTextToAssemble(input, { level: "O0", debugNames: true });
});

test.each([
  ["", []],
  [`(import "a" "b" (global (mut i32)))`, ["mutable-globals"]],
  ["(func (result i32 i32) unreachable)", ["multivalue"]],
  ["(func (local v128))", ["simd"]],
  [`(memory 1) (data "passive")`, ["bulk-memory"]],
  ["(table 1 funcref) (func) (elem (i32.const 0) 0)", []],
  ["(table 1 externref)", ["reference-types"]],
  ["(memory 1 1 shared)", ["threads"]],
  ["(memory i64 1) (memory 1)", ["multimemory", "memory64"]],
  ["(global i32 (i32.add (i32.const 1) (i32.const 2)))", ["extended-const"]],
  ["(func return_call 0)", ["tail-call"]],
  ["(func try end)", ["legacy-exceptions"]],
  ["(func try_table end)", ["reference-types", "exception-handling"]],
  ["(func (param (ref func)))", ["reference-types", "function-references"]],
  ["(type (struct))", ["reference-types", "function-references", "gc"]],
])("detects the features of (module %s)", async (fields, expected) => {
  const { report } = await optimize(await assemble(`(module ${fields})`), { level: "O0" });
  expect(report.features.filter((feature) => feature !== "mvp")).toEqual(expected);
});
