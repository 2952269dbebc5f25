// A host that goes on after traps and aborts, and that calls back in.

import path from "node:path";
import { describe, expect, test } from "@jest/globals";
import { compileAssemblyScript, optimize } from "../harness/index.js";
import { instantiate } from "./host.js";

const file = path.join(import.meta.dirname, "failures.as.ts");
const STACK_BYTES = 1024;
const CHURN = 56;

const builds = ["O3", "Oz"].flatMap((level) => [
  [level, []],
  [level, ["--exportTable"]],
]);

describe.each(builds)("at -%s %j", (level, flags) => {
  async function start({ reenter = () => undefined, beforeAbort } = {}) {
    const source = { file, flags: ["--stackSize", String(STACK_BYTES), ...flags] };
    const { binary } = await compileAssemblyScript(source);
    const output = await optimize(binary, { level, passes: ["stress-roots"] });
    return instantiate(output.binary, { reenter }, beforeAbort);
  }

  function failuresOf(call) {
    const messages = new Set();
    for (let turn = 0; turn < STACK_BYTES; turn++) {
      try {
        call();
      } catch (error) {
        messages.add(error.message);
      }
    }
    return [...messages];
  }

  test.each([
    ["aborts", "refused"],
    ["traps", "divide by zero"],
    ["abortsWithNumber", "bad 0"],
  ])("%s never fills the shadow stack", async (name, message) => {
    const exports = await start();
    expect(failuresOf(() => exports[name](0))).toEqual([message]);
    expect(exports.churn()).toBe(CHURN);
  });

  test("an abort's message outlives a call back in", async () => {
    const exports = await start({ beforeAbort: () => exports.churn() });
    expect(() => exports.abortsWithNumber(1)).toThrow("bad 1");
    expect(() => exports.abortsWithNumber(22)).toThrow("bad 22");
  });

  test.each(["holdsAcrossImport", "holdsAcrossTable"])("%s keeps its roots", async (name) => {
    const reenter = () => {
      expect(failuresOf(() => exports.abortsWithNumber(3))).toEqual(["bad 3"]);
      exports.churn();
    };
    const exports = await start({ reenter });
    exports.chooseHost();
    expect([exports[name](41), exports.churn(), exports[name](42)]).toEqual([41, CHURN, 42]);
  });

  test("an export that the module calls keeps its callers' roots", async () => {
    expect((await start()).holdsAcrossExport(10, 2)).toBe(10 + 11 + 12 + CHURN);
  });
});
