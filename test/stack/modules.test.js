// What only shows in modules too large for a golden file, or to a host that compares references.

import { expect, test } from "@jest/globals";
import { assemble, disassemble, execute, optimize } from "../harness/index.js";

const MAX_DATA_SEGMENTS = 100_000;

const repeat = (count, write) => Array.from({ length: count }, (_, i) => write(i)).join("\n");

/** Checks that the export `f` behaves as before, and returns the output as text. */
async function optimizedText(fields, passes) {
  const input = await assemble(`(module ${fields})`);
  const { binary } = await optimize(input, { passes });
  const [before, after] = await execute([input, binary], [{ name: "f", args: [] }]);
  expect(after).toEqual(before);
  return disassemble(binary);
}

/** The index that the instruction names most often. */
function busiestIndex(text, instruction) {
  const indices = [...text.matchAll(new RegExp(`${instruction} (\\d+)`, "g"))].map(([, i]) => +i);
  const uses = (index) => indices.filter((other) => other === index).length;
  return indices.reduce((best, index) => (uses(index) > uses(best) ? index : best));
}

test("the busiest function, global and type get one-byte indices", async () => {
  const type = (i) => `(type (func (param ${"i32 ".repeat(i)}) (result i32)))`;
  const useLast = "call 199 global.get 199 i32.add i32.add block (type 200) end";
  const text = await optimizedText(
    `${repeat(200, type)} (type (func (param i32 i64) (result i32 i64)))
    ${repeat(200, (i) => `(global i32 (i32.const ${i})) (func (type 0) (i32.const ${i}))`)}
    (func (export "f") (type 0) i32.const 0
      ${repeat(9, () => useLast.replace("block", "i64.const 0 block") + " drop")})`,
    ["order-indices"],
  );
  for (const instruction of ["call", "global.get", "block \\(type"]) {
    expect(busiestIndex(text, instruction)).toBeLessThan(128);
  }
});

test("globals keep their order if an initializer reads one", async () => {
  const text = await optimizedText(
    `${repeat(200, (i) => `(global i32 (i32.const ${i}))`)} (global i32 (global.get 199))
    (func (export "f") (result i32) i32.const 0 ${repeat(9, () => "global.get 200 i32.add")})`,
    ["order-indices"],
  );
  expect(busiestIndex(text, "global.get")).toBe(200);
});

test("the busiest local gets a one-byte index whatever its type", async () => {
  const text = await optimizedText(
    `(func (export "f") (result f64) (local ${"i32 ".repeat(200)} f64)
      ${repeat(200, (i) => `i32.const 1 local.set ${i}`)}
      f64.const 2 local.set 200 local.get 200 local.get 200 f64.add)`,
    ["order-locals"],
  );
  expect(busiestIndex(text, "local.get")).toBeLessThan(128);
  expect(text.match(/\(local (.*)\)/)[1].split("f64")).toHaveLength(2);
});

test("packing stays within the limit on data segments", async () => {
  const bytes = `x${"\\00".repeat(15)}`.repeat(MAX_DATA_SEGMENTS + 10);
  const text = await optimizedText(
    `(memory (export "memory") 30) (data (i32.const 0) "${bytes}") (func (export "f"))`,
    ["pack-data"],
  );
  expect(text.match(/\(data /g)).toHaveLength(MAX_DATA_SEGMENTS);
});

test("identical functions that the host can see stay distinct", async () => {
  const input = await assemble(`(module
    ${repeat(5, (i) => `(func $f${i} (result i32) (i32.const 1))`)}
    (export "first" (func $f0)) (export "second" (func $f1))
    (table (export "table") funcref (elem $f2))
    (global (export "global") funcref (ref.func $f3))
    (elem declare func $f4)
    (func (export "take") (result funcref) (ref.func $f4)))`);
  const { binary } = await optimize(input, { passes: ["merge-duplicates", "remove-unused"] });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(binary));
  const { first, second, table, global, take } = exports;
  expect(new Set([first, second, table.get(0), global.value, take()]).size).toBe(5);
});

test("two long chains of calls merge from the bottom up in one run", async () => {
  const length = 2000;
  const link = (name) => (i) => `(func $${name}${i} (result i32) (call $${name}${i + 1}))`;
  const chain = (name) =>
    `${repeat(length, link(name))} (func $${name}${length} (result i32) (i32.const 1))`;
  const text = await optimizedText(
    `${chain("a")} ${chain("b")} (func (export "f") (result i32) (i32.add (call $a0) (call $b0)))`,
    ["merge-duplicates", "remove-unused"],
  );
  expect(text.match(/^ {2}\(func /gm)).toHaveLength(length + 2);
});
