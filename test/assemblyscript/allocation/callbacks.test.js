import { expect, test } from "@jest/globals";
import { compileAssemblyScript, optimize } from "../../harness/index.js";
import { instantiate } from "../host.js";

const source = `
  function twice(sum: i32, value: i32, _index: i32, _all: i32[]): i32 { return sum + 2 * value; }
  function thrice(sum: i32, value: i32, _index: i32, _all: i32[]): i32 { return sum + 3 * value; }
  export function total(n: i32): i32 {
    const values = new Array<i32>(n).fill(1);
    return values.reduce<i32>(twice, 0);
  }
  export function overwrite(): void { store<u32>(changetype<usize>(twice), thrice.index); }`;

test("a constant callback is called directly, until its object is overwritten", async () => {
  const { binary } = await compileAssemblyScript({ source });
  const options = { dump: ["resolve-calls"] };
  const callsDirectly = ({ dumps }) => dumps.some(({ text }) => text.includes("call $main/twice"));
  const predicted = await optimize(binary, options);
  const unpredicted = await optimize(binary, { ...options, skip: ["predict-callbacks"] });
  expect([predicted, unpredicted].map(callsDirectly)).toEqual([true, false]);

  const { total, overwrite } = instantiate(predicted.binary);
  expect(total(10)).toBe(20);
  overwrite();
  expect(total(10)).toBe(30);
});
