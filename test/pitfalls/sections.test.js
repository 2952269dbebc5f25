// Features, custom sections and source maps: what other optimizers have lost or left stale.

import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { describe, expect, test } from "@jest/globals";
import { SourceMapGenerator } from "source-map";
import { LEVELS } from "../fuzz/cases.js";
import { assemble, optimize } from "../harness/index.js";
import { bytesOf, custom, moduleOf, name, paddedLeb, section } from "../wasm/bytes.js";
import { SECTION, sectionsOf, sized, vector } from "../wasm/bytes.js";
import { atEveryLevel } from "./levels.js";

const featuresOf = async (binary) => (await optimize(binary, { level: "O0" })).report.features;

describe("features", () => {
  test("memory.copy needs no features section", async () => {
    const binaries = await atEveryLevel(`(memory (export "memory") 1)
      (func (export "copy") (param i32) (memory.copy (i32.const 0) (i32.const 9) (local.get 0)))`);
    for (const binary of binaries) expect(await featuresOf(binary)).toContain("bulk-memory");
  });

  test("a module of the first version stays one", async () => {
    const [input, ...outputs] = await atEveryLevel(`(memory (export "memory") 1)
      (func $id (param i32) (result i32) (call $id (local.get 0)))
      (func (export "extend") (param i32) (result i32)
        (i32.shr_s (i32.shl (local.get 0) (i32.const 24)) (i32.const 24)))
      (func (export "tail") (param i32) (result i32) (return (call $id (local.get 0))))
      (func (export "two") (param i32 i32 i32) (result i32)
        (if (local.get 0)
          (then (local.set 1 (i32.load (local.get 1))) (local.set 2 (i32.load (local.get 2))))
          (else (local.set 1 (i32.load8_u (local.get 2))) (local.set 2 (i32.load8_u (local.get 1)))))
        (i32.sub (local.get 1) (local.get 2)))
      (func (export "zero") (param i32 i32)
        (loop (i32.store8 (local.get 0) (i32.const 0))
          (br_if 0 (i32.ne (local.tee 0 (i32.add (local.get 0) (i32.const 1))) (local.get 1)))))`);
    for (const output of outputs) expect(await featuresOf(output)).toEqual(await featuresOf(input));
  });
});

describe.each(["O0", ...LEVELS])("custom sections at -%s", (level) => {
  const type = section(SECTION.type, vector([[0x60, 0, 0]]));
  const functions = section(SECTION.function, vector([0]));
  const exports = section(SECTION.export, vector([[name("f"), 0, 0]]));
  const code = section(SECTION.code, vector([sized(0, 0x01, 0x0b)]));

  test("unknown ones stay in place, and dylink.0 first", async () => {
    const [first, middle, last] = [custom("dylink.0"), custom("middle", 1, 2), custom("last", 3)];
    const input = moduleOf(first, type, functions, middle, exports, code, last, last);
    const { binary, warnings } = await optimize(input, { level });
    expect(sectionsOf(binary)).toEqual(sectionsOf(input));
    const [contents] = WebAssembly.Module.customSections(new WebAssembly.Module(binary), "middle");
    expect([...new Uint8Array(contents)]).toEqual([1, 2]);
    expect(warnings).toEqual([]);
  });

  test.each([
    [".debug_info", /DWARF/],
    ["external_debug_info", /DWARF/],
    ["metadata.code.branch_hint", /branch hints/],
    ["sourceMappingURL", /source map/],
  ])("%s is removed, with one warning", async (title, warning) => {
    const input = moduleOf(type, functions, exports, custom(title), code, custom(title));
    const { binary, warnings } = await optimize(input, { level });
    expect(sectionsOf(binary)).not.toContain(title);
    expect(warnings).toEqual([expect.stringMatching(warning)]);
  });

  test("an object file is refused", async () => {
    const input = moduleOf(type, functions, code, custom("linking", 2));
    await expect(optimize(input, { level })).rejects.toMatchObject({
      code: "unsupported",
      message: expect.stringContaining("object file"),
    });
  });
});

test("names follow their functions, before the producers section", async () => {
  const named = await assemble(`
    (import "host" "unused" (func $unused)) (import "host" "used" (func $used))
    (func $dead (call $unused)) (func $main (export "main") (call $used) (unreachable))`);
  const input = bytesOf([...named], custom("producers", 0));
  const { binary } = await optimize(input, { debugNames: true });
  const { main } = new WebAssembly.Instance(new WebAssembly.Module(binary), { host: { used() {} } })
    .exports;
  expect(stackOfTrap(main)).toMatch(/at main \(wasm:/);
  expect(sectionsOf(binary).slice(-2)).toEqual(["name", "producers"]);
  expect(sectionsOf((await optimize(input)).binary)).not.toContain("name");
});

function stackOfTrap(action) {
  try {
    action();
  } catch (error) {
    return error.stack;
  }
  throw new Error("It did not trap");
}

describe.each(["O0", ...LEVELS])("source maps at -%s", (level) => {
  const [LOCAL_GET, CONST, CALL, DIVIDE, ADD, END] = [0x20, 0x41, 0x10, 0x6e, 0x6a, 0x0b];
  const [CALLEE_LINE, CALLER_LINE] = [3, 20];
  const callee = [0, CONST, paddedLeb(9), LOCAL_GET, paddedLeb(0), DIVIDE, END];
  const caller = [0, LOCAL_GET, paddedLeb(0), CALL, paddedLeb(0), CONST, 1, ADD, END];
  const input = moduleOf(
    section(SECTION.type, vector([[0x60, 1, 0x7f, 1, 0x7f]])),
    section(SECTION.function, vector([0, 0])),
    section(SECTION.export, vector([[name("run"), 0, 1]])),
    section(SECTION.code, vector([sized(callee), sized(caller)])),
  );

  function inputMap() {
    const map = new SourceMapGenerator();
    const add = (column, line) =>
      map.addMapping({
        source: "main.ts",
        generated: { line: 1, column },
        original: { line, column: 0 },
      });
    const divide = input.lastIndexOf(DIVIDE);
    add(input.indexOf(CONST), CALLEE_LINE - 1);
    add(divide, CALLEE_LINE);
    add(divide + 1, CALLEE_LINE + 1);
    add(input.lastIndexOf(LOCAL_GET), CALLER_LINE);
    return map.toString();
  }

  test("a trap in a callee maps to its line, after inlining and shorter numbers", async () => {
    const { binary, sourceMap } = await optimize(input, { level, sourceMap: inputMap() });
    expect(binary.length).toBeLessThan(input.length);
    if (level === "O3") expect(binary).not.toContain(CALL);
    const { run } = new WebAssembly.Instance(new WebAssembly.Module(binary)).exports;
    // Jest prints the offset as a column, counted from 1.
    const column = /wasm:\S+:1:(\d+)/.exec(stackOfTrap(() => run(0)))[1] - 1;
    expect(originalPositionFor(new TraceMap(sourceMap), { line: 1, column }).line).toBe(
      CALLEE_LINE,
    );
  });
});
