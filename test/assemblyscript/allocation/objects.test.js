import path from "node:path";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { compileAssemblyScript, optimize } from "../../harness/index.js";
import { instantiate } from "../host.js";
import { optimizeWithStresses } from "../stress.js";

const file = path.join(import.meta.dirname, "objects.as.ts");

// These run with no allocation at all.
const REMOVED = [
  "temporaries",
  "unused",
  "carriedAroundLoop",
  "mutatedInLoop",
  "nested",
  "nullable",
  "narrowFields",
  "fixedArrays",
  "virtualCall",
  "comparedWithOthers",
];

// These lose an allocation and keep another.
const REDUCED = [
  "fieldTakesOverRoot",
  "mergedFieldTakesOverRoot",
  "mergedWithObjectInMemory",
  "mergedRootOnly",
  "escapesRarely",
  "rootedAfterRareEscape",
];

const KEPT = {
  writtenAfterRareEscape: "is stored in `keptPoint`",
  detachedBeforeRareEscape: "is stored in `keptPoint`",
  writtenThroughMerge: "is written while two variables may hold it",
  writtenAfterMerge: "is written while two variables may hold it",
  comparedWithItself: "is compared with an object that may be itself",
  mergedClasses: "shares a variable with an object of another class or size",
  overlappingAccess: "is accessed other than field by field",
  arrayOfReferences: "holds a varying number of references",
  pushed: "is stored in another object",
};

const CASES = [...REMOVED, ...REDUCED, ...Object.keys(KEPT), "writtenAfterMergeInLoop"];

function resultsOf(binary) {
  const exports = instantiate(binary);
  return Object.fromEntries(CASES.map((name) => [name, [0, 1, 13].map((n) => exports[name](n))]));
}

describe("objects in values", () => {
  let original, optimized;
  const reportOf = (name) => optimized.report.functions.find((fn) => fn.name.endsWith(`/${name}`));

  beforeAll(async () => {
    original = (await compileAssemblyScript({ file })).binary;
    optimized = await optimize(original, { stats: true });
  });

  test.each(["O2", "O3", "Oz"])("keep every result at -%s, also under stress", async (level) => {
    for (const [stress, { binary }] of Object.entries(
      await optimizeWithStresses(original, level),
    )) {
      expect([stress, resultsOf(binary)]).toEqual([stress, resultsOf(original)]);
    }
  });

  test.each(["minimal", "stub"])("work with the %s runtime", async (runtime) => {
    const { binary } = await compileAssemblyScript({ file, flags: ["--runtime", runtime] });
    const result = await optimize(binary);
    expect(result.report.removed.allocation).toBeGreaterThan(REMOVED.length);
    for (const name of REMOVED) {
      expect(instantiate(result.binary)[name](13)).toBe(instantiate(binary)[name](13));
    }
  });

  test.each(REMOVED)("%s leaves the heap untouched", (name) => {
    const exports = instantiate(optimized.binary);
    const before = Buffer.from(exports.memory.buffer.slice(0));
    exports[name](13);
    expect(before.equals(Buffer.from(exports.memory.buffer))).toBe(true);
  });

  test.each(["fieldDiesAfterRareEscape", "staysDespiteRareEscape"])(
    "%s roots no freed object",
    (name) => {
      expect(instantiate(optimized.binary)[name](1)).toBe(instantiate(original)[name](1));
    },
  );

  test("keep a recursion within the shadow stack", () => {
    expect(instantiate(optimized.binary).wideInRecursion(2000)).toBe(
      instantiate(original).wideInRecursion(2000),
    );
  });

  test.each(REDUCED)("%s loses an allocation", (name) => {
    expect(reportOf(name).removed.allocation).toBeGreaterThan(0);
  });

  test.each(Object.entries(KEPT))("%s keeps an object that %s", (name, reason) => {
    expect(reportOf(name).remarks.map((remark) => remark.reason)).toContain(reason);
  });
});
