// A host that goes on after traps and aborts, and that calls back in.

import path from "node:path";
import { describe, expect, test } from "@jest/globals";
import { compileAssemblyScript, optimize } from "../harness/index.js";
import { instantiate } from "./host.js";

const file = path.join(import.meta.dirname, "failures.as.ts");
const STACK_BYTES = 1024;
const CHURN = 56;
const CUSTOM_ABORT = ["--use", "abort=customAbort"];

const builds = ["O3", "Oz"].flatMap((level) => [
  [level, []],
  [level, ["--exportTable"]],
]);

function failuresOf(call, turns = STACK_BYTES) {
  const messages = new Set();
  for (let turn = 0; turn < turns; turn++) {
    try {
      call();
    } catch (error) {
      messages.add(error.message);
    }
  }
  return [...messages];
}

describe.each(builds)("at -%s %j", (level, flags) => {
  async function start({ reenter = () => undefined, beforeAbort, abort = [] } = {}) {
    const source = { file, flags: ["--stackSize", String(STACK_BYTES), ...flags, ...abort] };
    const { binary } = await compileAssemblyScript(source);
    const output = await optimize(binary, { level, passes: ["stress-roots"] });
    return instantiate(output.binary, { reenter }, beforeAbort);
  }

  test.each([
    ["aborts", "refused"],
    ["traps", "divide by zero"],
    ["abortsWithNumber", "bad 0"],
    ["assertsWithoutFrame", "refused"],
    ["callsAbortWithoutFrame", "refused"],
  ])("%s never fills the shadow stack", async (name, message) => {
    const exports = await start();
    expect(failuresOf(() => exports[name](0))).toEqual([message]);
    expect(exports.churn()).toBe(CHURN);
  });

  test("failures that an import catches end with its call", async () => {
    const messages = new Set();
    const reenter = () => messages.add(...failuresOf(() => exports.abortsWithNumber(0), 1));
    const exports = await start({ reenter });
    exports.polls(STACK_BYTES);
    expect([...messages]).toEqual(["bad 0"]);
  });

  test("a custom abort leaves no more behind than in the input", async () => {
    const exports = await start({ abort: CUSTOM_ABORT });
    expect(failuresOf(() => exports.assertsWithoutFrame(0))).toEqual(["refused"]);
    // The input loses a slot with each of these.
    const turns = STACK_BYTES / 4 - 20;
    expect(failuresOf(() => exports.abortsWithNumber(0), turns)).toEqual(["bad 0"]);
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
