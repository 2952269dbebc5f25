import { beforeAll, expect, test } from "@jest/globals";
import { build } from "esbuild";
import { root } from "../../scripts/process.js";

let readArguments;
beforeAll(async () => {
  const entryPoints = [`${root}web-demo/src/workers/arguments.ts`];
  const { outputFiles } = await build({
    entryPoints,
    bundle: true,
    write: false,
    globalName: "it",
  });
  ({ readArguments } = new Function(`${outputFiles[0].text} return it;`)());
});

function read(types, text, isSignless = false) {
  const parameters = types.map((type) => ({ name: "x", type }));
  return readArguments(text, { name: "f", parameters, result: "void" }, isSignless);
}

test.each([
  [["i32", "i32"], "1 -2147483648", [1, -2147483648]],
  [["u32", "usize", "i32"], "4294967295, 0xff, 1e6", [4294967295, 255, 1e6]],
  [["i64", "u64"], "5n, 18446744073709551615", [5n, 2n ** 64n - 1n]],
  [["f32", "f64", "f64"], "0.1 NaN -Infinity", [0.1, NaN, -Infinity]],
  [["bool", "bool"], "true 0", [true, false]],
  [["string", "string | null"], '"a, \\"[b]\\"" null', ['a, "[b]"', null]],
  [["Array<Array<u8>>", "Int64Array"], "[[1], []] [2]", [[[1], []], [2n]]],
])("%j reads %s", (types, text, values) => {
  expect(read(types, text)).toEqual(values);
});

test.each([
  ["i32", "", "x is missing from the call of f(x: i32): void."],
  ["i32", "1 2", "f takes 1 argument, and was given more."],
  ["i32", "1.5", "x: 1.5 is not a whole number."],
  ["i32", "ten", "not a whole number"],
  ["i32", "2147483648", "outside i32's -2147483648 to 2147483647"],
  ["u8", "256", "outside u8's 0 to 255"],
  ["i64", "1e30", "not a whole number"],
  ["f32", "1e40", "too large for an f32"],
  ["f64", "x", "not a number"],
  ["bool", "2", "neither true nor false"],
  ["string", "null", "not a string"],
  ["string", '"open', "not a string"],
  ["Uint8Array", "[1, 300]", "outside u8"],
  ["Array<i32>", "[1", "lacks its ]"],
  ["Array<i32>", "1", "not a list"],
  ["Point", "1", "cannot make a Point"],
])("%s refuses %j", (type, text, message) => {
  expect(() => read([type], text)).toThrow(message);
});

test("WebAssembly's own integers take either spelling", () => {
  expect(read(["i32", "i32"], "-1 4294967295", true)).toEqual([-1, 4294967295]);
  expect(() => read(["i32"], "4294967296", true)).toThrow("outside");
});
