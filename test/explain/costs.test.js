import fs from "node:fs";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { formatExplanation, listSchedule, optimize } from "whittle-wasm";
import { root } from "../../scripts/process.js";
import { compileAssemblyScript } from "../harness/index.js";

const FILE = "test/explain/costs.as.ts";
const LINES = fs.readFileSync(root + FILE, "utf8").split("\n");
const NOTHING_LEFT = "Nothing costly is left in a loop.";

const labelOf = ({ source, line }) => source === FILE && /\/\/ (\w+)$/.exec(LINES[line - 1])?.[1];

async function reportOn(request, options) {
  const flags = ["--sourceMap", ...(request.flags ?? [])];
  const { binary, sourceMap } = await compileAssemblyScript({ ...request, flags });
  return (await optimize(binary, { sourceMap, stats: true, ...options })).report;
}

const explain = async (request, options) => formatExplanation(await reportOn(request, options));

describe.each(["O2", "O3", "O3s", "Oz"])("costs at -%s", (level) => {
  let report;
  beforeAll(async () => {
    report = await reportOn({ file: root + FILE }, { level });
  });
  const costsAt = (label) => report.costs.filter(({ location }) => labelOf(location) === label);

  test.each([
    ["buffer", "allocation", /^`new Array` allocates/],
    ["split", "allocation", /^`String#split` allocates/],
    ["encode", "allocation", /^`String.UTF8.encode` allocates/],
    ["concat", "allocation", /^Joining strings/],
    ["template", "allocation", /^A template string/],
    ["literal", "allocation", /^An array literal/],
    ["record", "allocation", /Pair`/],
    ["element", "allocation", /Point`/],
    ["callback", "allocation", /Point`/],
    ["index", "check", /^Indexing/],
  ])("the line marked %s has one, with advice", (label, subject, reason) => {
    const advice = expect.any(String);
    expect(costsAt(label)).toMatchObject([
      { subject, reason: expect.stringMatching(reason), advice },
    ]);
  });

  test("all are on the user's lines, and none is outside a loop", () => {
    expect(new Set(report.costs.map(({ location }) => location.source))).toEqual(new Set([FILE]));
    expect(report.costs.map((cost) => cost.function).join()).not.toContain("~resume");
    expect(costsAt("once")).toEqual([]);
  });

  test("the deepest allocation comes first, and a check after the allocations", () => {
    const labels = report.costs.map(({ location }) => labelOf(location));
    expect(report.costs[0]).toMatchObject({ loopDepth: 3 });
    expect(labels[0]).toBe("deep");
    expect(labels.indexOf("index")).toBeGreaterThan(labels.indexOf("buffer"));
  });

  test("the text names nothing that the user did not write", () => {
    const text = formatExplanation(report);
    expect(text).toMatch(/\ntest\/explain\/costs\.as\.ts:\d+:\d+: allocation kept: in 3 loops\n/);
    expect(text).not.toMatch(/~|__/);
  });
});

describe("a line in a function that a loop calls", () => {
  const source = `let kept: string[] = [];
    export function cut(text: string): void {
      kept = text.split(",");
    }
    export function run(n: i32): i32 {
      for (let i = 0; i < n; i++) cut("a,b");
      return kept.length;
    }`;

  test("is named, with the call", async () => {
    const skip = (await listSchedule("Oz")).filter((name) => name.startsWith("inline"));
    const { costs } = await reportOn({ source }, { level: "Oz", skip });
    expect(costs[0]).toMatchObject({ location: { line: 3 }, calledAt: { line: 6 } });
  });

  test("is known by its function without a source map", async () => {
    const { binary } = await compileAssemblyScript({ source });
    const { costs } = (await optimize(binary, { level: "Oz", stats: true })).report;
    expect(costs[0]).toMatchObject({ function: "main/cut", reason: "`String#split` allocates." });
  });

  test("is known by its function where the source map leaves that out", async () => {
    const { costs } = await reportOn({ source, release: "0.19.23" }, { level: "Oz" });
    expect(costs[0]).toMatchObject({ function: "main/cut", reason: "`String#split` allocates." });
  });
});

test("a remark on inlined library code names the user's line", async () => {
  const { functions } = await reportOn({ file: root + FILE });
  const { remarks } = functions.find(({ name }) => name.endsWith("/buffers"));
  const allocations = remarks.filter(({ subject }) => subject === "allocation");
  expect(new Set(allocations.map(({ location }) => labelOf(location)))).toEqual(
    new Set(["buffer"]),
  );
});

describe("that nothing is left", () => {
  const source = `export function sum(values: i32[]): i32 {
      let total = 0;
      for (let i = 0; i < values.length; i++) total += values[i];
      return total;
    }
    export function make(n: i32): i32[] { return new Array<i32>(n); }`;

  test("is said when it is known", async () => {
    expect(await explain({ source })).toContain(NOTHING_LEFT);
  });

  test.each([
    [{ level: "O1" }, "Loops were not examined."],
    [{ skip: ["explain-allocations"] }, "not examined for allocations"],
    [{ skip: ["remove-barriers"] }, "not examined for barriers"],
    [{ skip: ["recognize-runtime"] }, "Only checks were examined"],
  ])("is not said with %j", async (options, words) => {
    const text = await explain({ source }, options);
    expect(text).toContain(words);
    expect(text).not.toContain(NOTHING_LEFT);
  });
});

test("asking for a report changes neither code nor source map, on any number of threads", async () => {
  const request = { file: root + FILE, flags: ["--sourceMap"] };
  const { binary, sourceMap } = await compileAssemblyScript(request);
  const plain = await optimize(binary, { sourceMap });
  const alone = await optimize(binary, { sourceMap, stats: true, threads: 1 });
  const together = await optimize(binary, { sourceMap, stats: true, threads: 4 });
  expect(plain.report.costs).toEqual([]);
  for (const result of [alone, together]) {
    expect(Buffer.compare(result.binary, plain.binary)).toBe(0);
    expect(result.sourceMap).toBe(plain.sourceMap);
  }
  expect(together.report.costs).toEqual(alone.report.costs);
  expect(together.report.functions).toEqual(alone.report.functions);
});
