// What a host can see while it instantiates a module. Each case runs at every level.

import { expect, test } from "@jest/globals";
import { execute } from "../harness/index.js";
import { atEveryLevel } from "./levels.js";

const instantiate = (binary, imports) =>
  new WebAssembly.Instance(new WebAssembly.Module(binary), imports).exports;

test("a function in a declarative segment keeps its type", async () => {
  const binaries = await atEveryLevel(`
    (type $binary (func (param i32 i32) (result i32)))
    (elem $declared declare (ref $binary) (ref.func $halve))
    (func $halve (type $binary)
      (if (result i32) (local.get 0)
        (then (call $halve (i32.shr_u (local.get 0) (i32.const 1)) (i32.const 0)))
        (else (local.get 0))))
    (func (export "run") (param i32) (result i32)
      (elem.drop $declared)
      (call $halve (local.get 0) (i32.const 1)))`);
  const outcomes = await execute(binaries, [{ name: "run", args: [9] }]);
  expect(outcomes.map(({ results }) => results[0])).toEqual(binaries.map(() => "0"));
});

test("a table stays unfilled if instantiation fails before its segment", async () => {
  const binaries = await atEveryLevel(`
    (import "host" "table" (table $shared 1 funcref))
    (table $own 1 funcref)
    (func $forward (result i32) (call_indirect $own (result i32) (i32.const 0)))
    (func $seven (result i32) (i32.const 7))
    (elem (table $shared) (i32.const 0) func $forward)
    (elem (table $shared) (i32.const 5) func $forward)
    (elem (table $own) (i32.const 0) func $seven)`);
  for (const binary of binaries) {
    const table = new WebAssembly.Table({ element: "anyfunc", initial: 1 });
    expect(() => instantiate(binary, { host: { table } })).toThrow(/out of bounds/);
    expect(table.get(0)).toThrow(/null function/);
  }
});

test("each import of one name gets its own answer from the host", async () => {
  const binaries = await atEveryLevel(`
    (import "host" "next" (func $unused (result i32)))
    (import "host" "next" (func $tens (result i32)))
    (import "host" "next" (func $ones (result i32)))
    (func (export "run") (result i32) (i32.add (i32.mul (call $tens) (i32.const 10)) (call $ones)))`);
  for (const binary of binaries) {
    let count = 0;
    const host = {
      get next() {
        const answer = ++count;
        return () => answer;
      },
    };
    expect(instantiate(binary, { host }).run()).toBe(23);
  }
});
