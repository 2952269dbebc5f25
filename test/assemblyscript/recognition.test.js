import { describe, expect, test } from "@jest/globals";
import { compileAssemblyScript, disassemble, optimize } from "../harness/index.js";
import { generateProgram } from "./generator/index.js";
import { instantiate, outcomeOf, runGenerated } from "./host.js";

const RUNTIME_PASSES = [
  "pin-runtime",
  "recognize-runtime",
  "lift-frames",
  "trim-roots",
  "remove-barriers",
  "inline-barriers",
  "lay-out-frames",
];

const source = `
  class Link { constructor(public value: i32, public next: Link | null) {} }
  function add(a: Link, b: Link): Link { return new Link(a.value + b.value, a); }
  export function sum(a: Array<i32>): i32 {
    let s = 0;
    for (let i = 0; i < a.length; i++) s += a[i];
    return s;
  }
  export function descend(depth: i32, above: Link | null = null): i32 {
    const here = add(new Link(1, above), add(new Link(depth, null), new Link(-depth, null)));
    return (depth > 0 ? descend(depth - 1, here) : 0) + here.value;
  }
  export function run(depth: i32): i32 { return descend(depth) + sum([1, 2, depth]); }`;

describe.each(["0.28.20", "0.27.37", "0.19.23"])("asc %s", (release) => {
  test.each(["incremental", "minimal", "stub"])("has a %s runtime", async (runtime) => {
    const { binary } = await compileAssemblyScript({
      source,
      release,
      flags: ["--runtime", runtime],
    });
    const output = await optimize(binary);
    expect(output.report.runtime).toBe(runtime);
    expect(output.warnings).toEqual([]);
    expect(instantiate(output.binary).run(50)).toBe(104);
  });
});

test.each([
  ["--noAssert"],
  ["--use", "abort="],
  ["--exportRuntime", "--exportTable"],
  ["--disable", "bulk-memory"],
  ["--debug"],
])("frames are lifted with %s", async (...flags) => {
  const { binary } = await compileAssemblyScript({ source, flags });
  const output = await optimize(binary);
  expect(output.report.removed.root).toBeGreaterThan(0);
  expect(instantiate(output.binary).run(50)).toBe(104);
});

test.each(["O3", "Oz"])("the deepest recursion that fitted still fits at %s", async (level) => {
  const { binary } = await compileAssemblyScript({ source, flags: ["--stackSize", "2048"] });
  const descend = (code, depth) => outcomeOf(() => instantiate(code).run(depth));
  let depth = 1;
  while (typeof descend(binary, depth + 1) === "number") depth++;
  const output = await optimize(binary, { level });
  expect(descend(output.binary, depth)).toBe(descend(binary, depth));
  expect(descend(output.binary, 2048)).toMatch(/^abort/);
});

test("summing an array needs no frame, call or check", async () => {
  const { binary } = await compileAssemblyScript({ source });
  const text = await disassemble((await optimize(binary, { debugNames: true })).binary);

  const fields = text.split(/^ {2}\(/m);
  const body = fields.find((field) => /^func \S*main\/sum /.test(field) && field.includes("loop"));

  expect(body).not.toMatch(/call|global|unreachable/);
});

test("asc's own debug build is recognised", async () => {
  const { binary } = await compileAssemblyScript({ source, flags: ["--debug"], stock: true });
  const output = await optimize(binary);
  expect(output.report.removed.root).toBeGreaterThan(0);
  expect(instantiate(output.binary).run(50)).toBe(104);
});

test("a function that is too big to lift keeps its frame", async () => {
  const names = Array.from({ length: 600 }, (_, index) => `text${index}`);
  const huge = `
    function digits(value: i32): string { return (value + 100).toString() + "!"; }
    export function run(): i32 {
      ${names.map((name, index) => `const ${name} = digits(${index});`).join("\n")}
      let sum = 0;
      ${names.map((name) => `sum += ${name}.charCodeAt(0);`).join("\n")}
      return sum;
    }`;
  const { binary } = await compileAssemblyScript({ source: huge });
  const output = await optimize(binary, { passes: ["stress-roots"] });
  const remarks = output.report.functions.flatMap((it) => it.remarks.map(({ reason }) => reason));
  expect(remarks).toContain("too many slots and calls to lift its frame");
  expect(instantiate(output.binary).run()).toBe(instantiate(binary).run());
});

test("a module without names gets a warning and the general passes", async () => {
  const { binary } = await compileAssemblyScript({ source, stock: true });
  const output = await optimize(binary);
  expect(output.report.runtime).toBe("");
  expect(output.warnings).toEqual([expect.stringContaining("--transform whittle-wasm/asc")]);
  expect(instantiate(output.binary).run(50)).toBe(104);
});

test("a custom runtime gets the general passes", async () => {
  const flags = ["--runtime", "./test/assemblyscript/custom-runtime"];
  const output = await optimize((await compileAssemblyScript({ source, flags })).binary);
  expect(output.report.runtime).toBe("");
  expect(instantiate(output.binary).run(50)).toBe(104);
});

describe("a generated program", () => {
  const { source, cases } = generateProgram(1, { caseCount: 8 });

  async function expectSameBehaviour(input, options) {
    const output = await optimize(input, options);
    const { binary } = await compileAssemblyScript({ source });
    expect(runGenerated(output.binary, cases)).toEqual(runGenerated(binary, cases));
    return output;
  }

  test.each(["O3", "Oz"])("is not recognised again after Whittle's %s", async (level) => {
    const { binary } = await compileAssemblyScript({ source });
    const once = await optimize(binary, { level, debugNames: true });
    expect((await expectSameBehaviour(once.binary)).report.runtime).toBe("");
  });

  test("is not recognised after Binaryen", async () => {
    const { binary } = await compileAssemblyScript({
      source,
      flags: ["-O3", "--debug"],
      stock: true,
    });
    expect((await expectSameBehaviour(binary)).report.runtime).toBe("");
  });

  test("stays right whichever runtime pass is skipped", async () => {
    const { binary } = await compileAssemblyScript({ source });
    for (const pass of RUNTIME_PASSES) {
      await expectSameBehaviour(binary, { skip: [pass] });
    }
  });
});
