import { gzipSync } from "node:zlib";
import { describe, expect, test } from "@jest/globals";
import { choicesFor } from "../fuzz/choices.js";
import { assemble, optimize, validate } from "../harness/index.js";
import { bytesOf, custom, leb, moduleOf, oneFunction, section, SECTION, vector } from "./bytes.js";

const END = 0x0b;
const I32 = 0x7f;
const MUTATIONS = 300;

const refusalOf = (input) =>
  optimize(input).then(
    () => "accepted",
    (error) => error,
  );

const SAMPLE = `
  (import "host" "log" (func $log (param i64)))
  (memory (export "memory") 1 2) (table 2 funcref) (elem (i32.const 0) $sum)
  (global $total (mut i32) (i32.const 3)) (data (i32.const 8) "abc")
  (func $sum (export "sum") (param i32) (result i32) (local i64 f32)
    (block (loop
      (global.set $total (i32.add (global.get $total) (i32.load8_u offset=8 (local.get 0))))
      (call $log (local.tee 1 (i64.extend_i32_s (local.get 0))))
      (br_table 1 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))))
    (if (result i32) (f32.lt (local.get 2) (f32.const 1))
      (then (global.get $total))
      (else (call_indirect (param i32) (result i32) (i32.const 1) (i32.const 0)))))`;

describe.each([
  ["an empty file", bytesOf(), "not-wasm", /empty/],
  ["a web page", Buffer.from("<!doctype html>"), "not-wasm", /HTML/],
  ["a compressed module", gzipSync(moduleOf()), "not-wasm", /gzip/],
  ["a static library", Buffer.from("!<arch>\n"), "not-wasm", /archive/],
  ["a later version", bytesOf(0, 0x61, 0x73, 0x6d, 2, 0, 0, 0), "malformed", /version 2/],
  ["a cut-off file", moduleOf(oneFunction(0, END)).slice(0, -2), "malformed", /truncated.*code/],
  ["swapped sections", moduleOf(oneFunction(0, END).reverse()), "malformed", /out of order/],
  ["an unknown opcode", moduleOf(oneFunction(0, 0xfc, 99, END)), "malformed", /opcode 0xfc 99/],
  ["a name that is not UTF-8", moduleOf(section(0, 1, 0xff)), "malformed", /UTF-8/],
  [
    "a count without its items",
    moduleOf(section(SECTION.data, leb(2 ** 32 - 1))),
    "malformed",
    /declares 4294967295/,
  ],
  [
    "a table without its labels",
    moduleOf(oneFunction(0, 0x0e, leb(2 ** 31), END)),
    "malformed",
    /declares/,
  ],
  ["billions of locals", moduleOf(oneFunction(1, leb(2 ** 32 - 1), I32, END)), "limit", /locals/],
  [
    "50,001 locals",
    moduleOf(oneFunction(2, leb(50_000), I32, 1, I32, END)),
    "limit",
    /limit is 50000/,
  ],
  [
    "1,001 parameters",
    moduleOf(section(SECTION.type, 1, 0x60, vector(Array(1001).fill(I32)), 0)),
    "limit",
    /parameters/,
  ],
  [
    "101 memories",
    moduleOf(section(SECTION.memory, vector(Array(101).fill([0, 0])))),
    "limit",
    /memories/,
  ],
])("%s", (_, input, code, message) => {
  test("is refused with the cause and a place", async () => {
    const error = await refusalOf(new Uint8Array(input));
    expect(error).toMatchObject({
      name: "WhittleError",
      code,
      message: expect.stringMatching(message),
    });
    expect(error.offset).toBeLessThanOrEqual(input.length);
  });
});

test("a type error names the instruction, its offset and its function", async () => {
  const input = await assemble(`(import "host" "f" (func)) (func)
    (func $faulty (result i32) (i32.popcnt (i64.const 1)))`);
  expect(await refusalOf(input)).toMatchObject({
    code: "invalid",
    message: "i32.popcnt: expected i32, but found i64",
    offset: input.indexOf(0x69),
    functionIndex: 2,
    functionName: "faulty",
  });
});

test("of several faulty functions the first is reported, whatever the thread count", async () => {
  const faulty = `(func ${"nop ".repeat(100_000)} drop)`;
  const input = await assemble(`(func) ${faulty} (func drop) ${faulty}`);
  for (const threads of [1, 4]) {
    await expect(optimize(input, { threads })).rejects.toMatchObject({ functionIndex: 1 });
  }
});

test("a malformed name section is only a warning", async () => {
  const { warnings } = await optimize(moduleOf(oneFunction(0, END), custom("name", 1, 9)));
  expect(warnings).toEqual([expect.stringContaining("name section")]);
});

describe("the verdict is the engine's", () => {
  async function expectEngineVerdict(input) {
    const error = await refusalOf(input);
    if (WebAssembly.validate(input)) expect(error).toBe("accepted");
    // Node 20 lacks some of WebAssembly 3.0, which a changed byte can turn a module into.
    else if (error !== "accepted")
      expect(error.code).toMatch(/malformed|invalid|limit|not-wasm|unsupported/);
    return error === "accepted";
  }

  test("for every prefix of a module", async () => {
    const input = await assemble(SAMPLE);
    for (let length = 0; length <= input.length; length++) {
      const prefix = input.slice(0, length);
      expect(await expectEngineVerdict(prefix)).toBe(WebAssembly.validate(prefix));
    }
  });

  test("for changed bytes, and the optimizer works afterwards", async () => {
    const input = await assemble(SAMPLE);
    const { int } = choicesFor(1);
    const expected = (await optimize(input)).binary;
    for (let round = 0; round < MUTATIONS; round++) {
      await expectEngineVerdict(input.with(int(input.length), int(256)));
    }
    await validate(input);
    expect((await optimize(input)).binary).toEqual(expected);
  });
});
