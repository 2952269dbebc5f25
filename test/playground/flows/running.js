import { expect } from "@jest/globals";
import { WAT } from "../site.js";

const TYPED = `class Point { x: i32; y: f64; }
class Secret { constructor(private x: i32) {} }
export function twice(n: i32 = 10): i32 { return n * 2; }
export function same(n: u32): u32 { return n; }
export function wide(n: u64, flip: bool): u64 { return flip ? ~n : n; }
export function words(text: string): string[] { return text.split(" "); }
export function halve(values: Float64Array): Float64Array { return values.map(v => v / 2); }
export function point(): Point { return { x: 1, y: 0.5 }; }
export function secret(): Secret { return new Secret(1); }
export function address(): usize { new Array<f64>(9); return changetype<usize>([1.5]); }
export function fail(n: i32): void { assert(n > 0, "n is too small"); }
export function at(i: i32): i32 { return [1, 2][i]; }
@external("env", "script") @external.js("return 7;") declare function script(): i32;
export function escape(): i32 { return script(); }`;

export function running(step) {
  step("compiles AssemblyScript again after text", async (tab) => {
    await tab.type("(module)", WAT);
    await tab.type(TYPED, "AssemblyScript");
    await tab.build(() => tab.press("Optimize"));
    await tab.see("twice(n?: i32): i32");
  });

  for (const [name, args, result] of [
    ["twice", "4", "8"],
    ["twice", "", "20"],
    ["same", "4000000000", "4000000000"],
    ["wide", "0, true", "18446744073709551615"],
    ["words", '"a, b"', '["a,", "b"]'],
    ["halve", "[1, 3]", "[0.5, 1.5]"],
    ["point", "", "{ x: 1, y: 0.5 }"],
  ]) {
    step(`shows ${name}(${args}) by its types`, async (tab) => {
      expect(await tab.run(args, name)).toBe(`Results agree: ${name}(${args}) = ${result}`);
    });
  }

  step("refuses an argument that does not fit", async (tab) => {
    expect(await tab.run("-1", "same")).toBe("n: -1 is outside u32's 0 to 4294967295.");
  });

  step("claims no agreement of objects that it cannot read", async (tab) => {
    expect(await tab.run("", "secret")).toMatch(/^secret\(\) = an object\. .* not compared/);
  });

  step("notices results that differ, as a new object's address does", async (tab) => {
    expect(await tab.run("", "address")).toMatch(/^The results differ: \d+; \d+; \d+/);
  });

  step("shows an abort's message and line", async (tab) => {
    expect(await tab.run("0", "fail")).toBe("Every build aborts at line 11: n is too small");
    await tab.press("line 11");
    expect(await tab.page.evaluate(() => getSelection().toString())).toContain("too small");
    expect(await tab.run("2", "at")).toMatch(/at ~lib\/array\.ts:\d+: Index out of range$/);
  });

  step("runs none of the JavaScript that a program holds", async (tab) => {
    expect(await tab.run("", "escape")).toContain("cannot provide the function env.script");
  });

  step("stops a program that never ends, and reports a trap", async (tab) => {
    const functions = '(func (export "spin") (loop (br 0))) (func (export "trap") unreachable)';
    await tab.type(`(module ${functions})`, WAT);
    await tab.build(() => tab.press("Optimize"));
    await tab.press("Run");
    await tab.press("Stop");
    await tab.see("Stopped.");
    expect(await tab.run("", "trap")).toBe("Every build fails: unreachable");
  });

  step("names an import that it cannot supply", async (tab) => {
    await tab.type('(module (import "host" "memory" (memory 1)) (func (export "f")))');
    await tab.build(() => tab.press("Optimize"));
    expect(await tab.run("")).toContain("cannot provide the memory host.memory");
  });

  step("opens a dropped .wat, and calls it by the binary's types", async (tab) => {
    const text = '(module (func (export "id") (param i64) (result i64) (local.get 0)))';
    await tab.build(() => tab.drop("id.wat", text));
    await tab.see("id(i64): i64");
    expect(await tab.run("9007199254740993")).toMatch(/= 9007199254740993$/);
  });
}
