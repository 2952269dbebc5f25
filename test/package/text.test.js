// The text format, as input and as output.

import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { nativeWasmOpt } from "../../scripts/toolchain.js";
import { compileAssemblyScript, realModules } from "../harness/index.js";
import { outputOf } from "../harness/processes.js";
import { customSection, instantiate } from "./inspect.js";
import { fixture, usePackedProject } from "./project.js";

const project = usePackedProject();
let whittle;
beforeAll(async () => {
  whittle = await import(pathToFileURL(project.path("node_modules/whittle-wasm/dist/index.js")));
});

const exportsOf = async (text) => instantiate((await whittle.optimize(text)).binary);
const ONE = '(func (export "one") (result i32) i32.const 1)';

describe("nothing is lost", () => {
  test.each([String, Buffer.from])("of a string in any script", async (asInput) => {
    const text = "é € 日本 🎈";
    const fields = `(memory (export "m") 1) (data (i32.const 0) "${text}") (export "日" (memory 0))`;
    const { m, 日 } = await exportsOf(asInput(fields));
    expect(Buffer.from(m.buffer, 0, Buffer.byteLength(text)).toString()).toBe(text);
    expect(日).toBe(m);
  });

  test.each([";; 一个例子\n", ";; a comment\r", "(; 一 (; nested ;) ;)"])(
    "after the comment %j",
    async (comment) => {
      expect((await exportsOf(`${comment}(module ${comment}${ONE})`)).one()).toBe(1);
    },
  );

  test("of a custom section", async () => {
    const { binary } = await whittle.optimize('(module (@custom "note" "kept"))');
    expect(customSection(binary, "note")).toBe("kept");
  });

  test("of deep nesting", async () => {
    const [open, close] = ["(block (result i32)", ")"].map((part) => part.repeat(20_000));
    const text = `(func (export "one") (result i32) ${open} i32.const 1 ${close})`;
    expect((await exportsOf(text)).one()).toBe(1);
  });

  test("and no feature is gained", async () => {
    const text = '(func (export "none") (result externref) ref.null extern)';
    const { binary, report } = await whittle.optimize(text);
    expect(report.features).toEqual(["reference-types"]);
    expect(instantiate(binary).none()).toBe(null);
  });

  test.each([
    [Buffer.from('(data "é")', "latin1"), "not valid UTF-8"],
    ['(data "\ud83c")', "surrogate"],
  ])("to a broken encoding, which is refused", async (text, cause) => {
    await expect(whittle.optimize(text)).rejects.toThrow(cause);
  });
});

// The place of the error is marked with ^.
test.each([
  ["(module\n (func ^oops))", "malformed"],
  ['(module (; 日本 ;) (data "\\^q"))', "malformed"],
  ["(func\r\n call ^$missing)", "malformed"],
  ["(func (result i32)\n i32.const 1\n ^i64.eqz nop) (func)", "invalid"],
  ['(import "a" "b" (func)) (func (import "a" "c")) (func) (func ^drop)', "invalid"],
  ["(func (result i32) ^(i32.add (i32.const 1) (; ) ;) (f32.const 2)))", "invalid"],
  ["(func (drop (i32.add ^(i32.eqz (i64.const 1)) (i32.const 2))))", "invalid"],
  ["(func ^(if (f32.const 1) (then nop) (else nop)))", "invalid"],
  ["(func (if (i32.const 1) (then nop) (else (block nop) (loop ^(br 9)))))", "invalid"],
  ["(func (block (result i32) (@note (i32.const 1)) i64.const 1^) drop)", "invalid"],
  ["(tag) (func (block (try_table (catch 0 0) (catch_all 0) ^local.get 0)))", "invalid"],
  ["(memory 1) (func (local f32) v128.const f32x4 nan inf 1.5 0 ^i32.load offset=4)", "invalid"],
  ["(func (result i32)\n i64.const 1^)", "invalid"],
  [
    "(global i32 (i32.const 1))\n^(global i32 (i64.const 1))\n(global i32 (i32.const 1))",
    "invalid",
  ],
  ['(func (export "a"))\n(func (export "b") ^(export "a"))', "invalid"],
  ['(memory (import "a" "b") 1) (memory 1) ^(memory 2 1)', "invalid"],
  ['(memory (data "a")) ^(data (i64.const 0) "b")', "invalid"],
  ["(func $f (param i32)) ^(start $f)", "invalid"],
  ["(type (func)) ^(type (cont 0))", "unsupported"],
])("%j is refused at its line and column", async (marked, code) => {
  const lines = marked.split("^")[0].split("\n");
  const [line, column] = [lines.length, lines.at(-1).length + 1];
  const message = expect.stringMatching(`^${line}:${column}: \\w`);
  const expected = { code, line, column, offset: undefined, message };
  await expect(whittle.validate(marked.replace("^", ""))).rejects.toMatchObject(expected);
});

async function someModules() {
  const { binary } = await compileAssemblyScript({ source: fixture("main.ts") });
  const files = realModules.map(({ file }) => file).filter((file) => fs.statSync(file).size < 3e5);
  expect(files).not.toEqual([]);
  return [binary, ...files.map((file) => fs.readFileSync(file))];
}

test("the output reads back to the same module, with its names and custom sections", async () => {
  for (const input of await someModules()) {
    const options = { level: "O0", debugNames: true };
    const { binary, text } = await whittle.optimize(input, { ...options, text: true });
    expect(Buffer.from((await whittle.optimize(text, options)).binary).equals(binary)).toBe(true);
  }
});

// Binaryen renumbers and restructures what it reads, so both encodings pass through it.
test("Binaryen's assembler agrees, on the folded text of real modules", async () => {
  function rewritten(from, to, ...flags) {
    outputOf(nativeWasmOpt(), ["-all", "-q", from, "-o", to, ...flags], { cwd: project.folder });
    return project.read(to);
  }
  for (const input of await someModules()) {
    project.write("real.wasm", input);
    const text = rewritten("real.wasm", "real.wat", "-S");
    project.write("ours.wasm", (await whittle.optimize(text, { level: "O0" })).binary);
    const normalize = (file) => rewritten(file, "same.wasm", "--roundtrip", "--vacuum");
    expect(normalize("ours.wasm").equals(normalize("real.wat"))).toBe(true);
  }
});
