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

test("custom sections, in their places, and repeated names survive the text", async () => {
  const places = ["before first", "after type", "after memory", "before code", "after last"];
  const input = await assemble(`
    ${places.map((place) => `(@custom "${place} é" (${place}) "\\00\\ff\\"")`).join("")}
    (@producers (language "Rust" "1"))
    (memory 1) (data (@name "twin") "a") (data (@name "twin") "b")
    (global (@name "twin") i32 (i32.const 1)) (global (@name "twin") i32 (i32.const 2))
    (func (@name "twin")) (func (@name "twin") data.drop 0)`);
  const { binary, text } = await optimize(input, { level: "O0", debugNames: true, text: true });
  expect(text.match(/@custom/g)).toHaveLength(places.length + 1);
  const again = await optimize(await assemble(text), { level: "O0", debugNames: true });
  expect(again.binary).toEqual(binary);
});

test.each([
  ["stack switching", "(type (func)) (type (cont 0))"],
  ["stack switching", "(tag) (func suspend 0)"],
  ["stack switching", "(func (param contref))"],
  ["custom page sizes", "(memory 1 (pagesize 1))"],
  ["custom descriptors", "(type (struct)) (func (param (ref (exact 0))))"],
  ["custom descriptors", "(rec (type (descriptor 1) (struct)) (type (describes 0) (struct)))"],
  ["shared-everything threads", "(type (shared (struct)))"],
  ["shared-everything threads", "(global (shared i32) (i32.const 0))"],
  ["shared-everything threads", "(table shared 1 funcref)"],
  ["memory control", "(memory 1) (func unreachable memory.discard)"],
])("a refusal names the %s proposal in %s", async (proposal, fields) => {
  await expect(optimize(await assemble(fields))).rejects.toMatchObject({
    code: "unsupported",
    message: expect.stringContaining(`the ${proposal} proposal`),
  });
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
  ["(func unreachable i64.add128 unreachable)", ["wide-arithmetic"]],
  ["(func return_call 0)", ["tail-call"]],
  ["(func try end)", ["legacy-exceptions"]],
  ["(func try_table end)", ["reference-types", "exception-handling"]],
  ["(func (param (ref func)))", ["reference-types", "function-references"]],
  ["(type (struct))", ["reference-types", "function-references", "gc"]],
])("detects the features of (module %s)", async (fields, expected) => {
  const { report } = await optimize(await assemble(`(module ${fields})`), { level: "O0" });
  expect(report.features.filter((feature) => feature !== "mvp")).toEqual(expected);
});
