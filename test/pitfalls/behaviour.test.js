// Kinds of miscompilation that other optimizers have shipped. Each runs at every level.

import { expect, test } from "@jest/globals";
import { execute, runOnModernNode } from "../harness/index.js";
import { atEveryLevel } from "./levels.js";

const MEMORY = `(memory (export "memory") 1)`;
const run = (text) => `(func (export "run") ${text})`;
const unary = (text) => run(`(param i32) (result i32) ${text}`);

const THROWER = `(tag $error (param i32))
  (func $throwIf (param i32) (if (local.get 0) (then (throw $error (local.get 0)))))`;
const SET_AROUND_THROWER = `
  (local.set 1 (i32.const 10)) (call $throwIf (local.get 0)) (local.set 1 (i32.const 20))`;

// `runs` maps an argument to the outcome.
const CASES = [
  {
    title: "a trap does not move past a store",
    text: `${MEMORY} ${unary(`(local i32)
      (local.set 1 (i32.div_u (i32.const 8) (local.get 0)))
      (i32.store (i32.mul (local.get 0) (i32.const 4)) (i32.const 1))
      (local.get 1)`)}`,
    runs: { 0: "traps", 2: 4 },
  },
  {
    title: "a load does not move past a store",
    text: `${MEMORY} ${unary(`(local i32)
      (local.set 1 (i32.add (i32.load (local.get 0)) (i32.const 1)))
      (i32.store (local.get 0) (i32.const 50))
      (local.get 1)`)}`,
    runs: { 8: 1 },
  },
  {
    title: "a guarded load is not hoisted",
    text: `${MEMORY} ${unary(`(local i32 i32)
      (loop $again
        (if (i32.lt_u (local.get 0) (i32.const 65533))
          (then (local.set 2 (i32.add (local.get 2) (i32.load (local.get 0))))))
        (br_if $again (i32.lt_u (local.tee 1 (i32.add (local.get 1) (i32.const 1))) (i32.const 99))))
      (if (result i32) (i32.lt_u (local.get 0) (i32.const 65533))
        (then (i32.load (local.get 0)))
        (else (local.get 2)))`)}`,
    runs: { 65532: 0, 65533: 0, [-1]: 0 },
  },
  {
    title: "an unused data segment that is out of range still traps",
    text: `(memory 1) (data (i32.const 65535) "\\00\\00") ${unary("(local.get 0)")}`,
    runs: { 1: "traps" },
  },
  {
    title: "an unused element segment that is out of range still traps",
    text: `(table 1 funcref) (elem (i32.const 1) 0) ${unary("(local.get 0)")}`,
    runs: { 1: "traps" },
  },
  {
    title: "two shifts by 20 are not one by 40",
    text: unary("(i32.shl (i32.shl (local.get 0) (i32.const 20)) (i32.const 20))"),
    runs: { 1: 0, [-1]: 0 },
  },
  {
    title: "a shift by 32 is none",
    text: unary("(i32.shr_u (i32.shl (local.get 0) (i32.const 32)) (i32.const 32))"),
    runs: { 5: 5, [-1]: -1 },
  },
  {
    title: "left by 24 and right by 25 is not a sign extension",
    text: unary(`(i32.add (i32.extend8_s (i32.const 0))
      (i32.shr_s (i32.shl (local.get 0) (i32.const 24)) (i32.const 25)))`),
    runs: { 6: 3, 255: -1, 128: -64 },
  },
  {
    title: "results keep their order through blocks and loops",
    text: `(import "host" "next" (func $next (result i32)))
      (func $pair (export "pair") (param i32) (result i32 i32) (local.get 0) (call $next))
      ${unary(`
        local.get 0 call $pair
        block (param i32 i32) (result i32 i32) local.get 0 br_if 0 end
        loop (param i32 i32) (result i32 i32) call $next i32.const 3 i32.rem_u br_if 0 end
        i32.sub`)}`,
    runs: { 0: -1, 100: 96 },
  },
  {
    title: "code after a return is harmless",
    text: `(func $spin (result i32) (loop (br 0)) (unreachable))
      ${unary(`
        local.get 0 i32.eqz if call $spin return end
        local.get 0 return
        if (result i32) i32.const 1 else call $spin end
        local.get 0 local.set 0 i32.add`)}`,
    runs: { 3: 3 },
  },
  {
    title: "br_table carries a value to repeated targets and to a default",
    text: unary(`
      (block $default (result i32)
        (block $odd (result i32)
          (block $even (result i32)
            (br_table $even $odd $even $odd $default (i32.mul (local.get 0) (i32.const 10)) (local.get 0)))
          (return (i32.add (i32.const 1))))
        (return (i32.add (i32.const 2))))
      (i32.add (i32.const 3))`),
    runs: { 0: 1, 1: 12, 2: 21, 3: 32, 4: 43, [-1]: -7 },
  },
  {
    title: "locals swap in a loop, and the old value outlives it",
    text: unary(`(local $a i32) (local $b i32) (local $old i32)
      (local.set $a (i32.const 1)) (local.set $b (i32.const 2))
      (loop $again
        (local.set $old (local.get 0))
        local.get $a local.get $b local.set $a local.set $b
        (br_if $again (i32.gt_s (local.tee 0 (i32.sub (local.get 0) (i32.const 1))) (i32.const 0))))
      (i32.add (i32.mul (local.get $a) (i32.const 100))
        (i32.add (i32.mul (local.get $b) (i32.const 10)) (local.get $old)))`),
    runs: { 1: 211, 2: 121, 5: 211 },
  },
  {
    title: "a legacy handler sees the local as it was at the throw",
    text: `${THROWER} ${unary(`(local i32)
      try ${SET_AROUND_THROWER} catch $error local.get 1 i32.add return end local.get 1`)}`,
    runs: { 0: 20, 3: 13 },
  },
  {
    title: "a try_table handler sees the local as it was at the throw",
    text: `${THROWER} ${unary(`(local i32)
      (block (result i32) (try_table (catch $error 0) ${SET_AROUND_THROWER}) (return (local.get 1)))
      local.get 1 i32.add`)}`,
    runs: { 0: 20, 3: 13 },
  },
];

const callsFor = (runs) => Object.keys(runs).map((arg) => ({ name: "run", args: [arg] }));

function expectOutcomes([before, ...after], runs) {
  expect(before.results).toEqual(Object.values(runs).map(String));
  for (const observation of after) expect(observation).toEqual(before);
}

test.each(CASES)("$title", async ({ text, runs }) => {
  expectOutcomes(await execute(await atEveryLevel(text), callsFor(runs)), runs);
});

test("a try nests in a try_table", async () => {
  const binaries = await atEveryLevel(
    `${THROWER} ${unary(`(local i32)
    block (result i32)
      try_table (catch $error 0)
        try ${SET_AROUND_THROWER} catch_all (local.set 1 (i32.const 30)) rethrow 0 end
      end
      local.get 1 return
    end
    local.get 1 i32.add`)}`,
  );
  const runs = { 0: 20, 3: 33 };
  const runner = new URL("mixed-exceptions.js", import.meta.url);
  expectOutcomes(runOnModernNode(runner, "executeMixed", binaries, callsFor(runs)), runs);
});

test("an empty endless loop before unreachable stays endless", async () => {
  for (const binary of await atEveryLevel(run("(loop (br 0)) (unreachable)"))) {
    const outcome = execute([binary], [{ name: "run", args: [] }], 100);
    await expect(outcome).rejects.toMatchObject({ code: "ERR_SCRIPT_EXECUTION_TIMEOUT" });
  }
});
