// One thread cannot tell whether accesses were merged or moved, so these tests read the output.

import { expect, test } from "@jest/globals";
import { disassemble } from "../harness/index.js";
import { atEveryLevel } from "./levels.js";

const accessesOf = async (binary) =>
  (await disassemble(binary)).match(/\S*(load|store|atomic)\S*/g);

test.each([
  ["atomics", "(memory 1)", "i32.atomic"],
  ["plain accesses to shared memory", "(memory 1 1 shared)", "i32"],
])("%s are neither merged, removed nor reordered", async (_, memory, prefix) => {
  const [input, ...outputs] = await atEveryLevel(`${memory} (export "memory" (memory 0))
    (func $peek (result i32) (${prefix}.load8_u (i32.const 8)))
    (func (export "run") (param i32) (result i32) (local i32)
      (${prefix}.store (i32.const 0) (i32.const 1))
      (${prefix}.store (i32.const 0) (i32.const 2))
      (local.set 1 (${prefix}.load (i32.const 0)))
      (drop (${prefix}.load16_u (i32.const 4)))
      (atomic.fence)
      (i32.add (call $peek) (call $peek))
      (i32.add (local.get 1)))`);
  const [peek, ...inRun] = await accessesOf(input);
  for (const output of outputs) {
    const peeks = (await disassemble(output)).match(/load8_u|call /g);
    expect((await accessesOf(output)).filter((access) => access !== peek)).toEqual(inRun);
    expect(peeks.length).toBeGreaterThanOrEqual(2);
  }
});

test.each(["i32.atomic.load", "i32.load"])(
  "a loop that spins on %s keeps reading",
  async (load) => {
    const binaries = await atEveryLevel(`(memory (export "memory") 1 1 shared)
    (func (export "wait") (loop (br_if 0 (i32.eqz (${load} (i32.const 0))))))`);
    for (const binary of binaries) expect(await disassemble(binary)).toMatch(/loop[^]*load[^]*br/);
  },
);

test("a plain load does not cross an atomic one", async () => {
  const binaries = await atEveryLevel(`(memory (export "memory") 1)
    (func (export "run") (result i32) (local i32)
      (local.set 0 (i32.load (i32.const 0)))
      (i32.sub (i32.atomic.load (i32.const 4)) (local.get 0))
      (i32.add (i32.load (i32.const 0))))`);
  for (const binary of binaries) {
    expect(await accessesOf(binary)).toEqual(["i32.load", "i32.atomic.load", "i32.load"]);
  }
});
