import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { decodedMappings, encodedMap, TraceMap } from "@jridgewell/trace-mapping";
import { assemble, compileAssemblyScript, programs, realModules } from "../harness/index.js";
import { root } from "../../scripts/process.js";
import { customSection, instantiate, locateTrap, TRAP_LOCATION } from "./inspect.js";
import { fixture, usePackedProject } from "./project.js";

const project = usePackedProject();
const ADD =
  '(module (func (export "add") (param i32) (result i32) (i32.add (local.get 0) (i32.const 2))))';

let whittle, input, sourceMap, size;
beforeAll(async () => {
  whittle = await import(pathToFileURL(project.path("node_modules/whittle-wasm/dist/index.js")));
  const source = fixture("main.ts");
  ({ binary: input, sourceMap } = await compileAssemblyScript({ source, flags: ["--sourceMap"] }));
  project.write("in.wasm", input);
  size = (await whittle.optimize(input)).binary.length;
});

const refusal = (promise) =>
  promise.then(
    () => undefined,
    (error) => error,
  );

describe("input", () => {
  test("may be any kind of buffer, and is left unchanged", async () => {
    const padded = Uint8Array.from([9, ...input, 9]);
    const views = [
      input.slice().buffer,
      Buffer.from(input),
      new DataView(padded.buffer, 1, input.length),
    ];
    for (const view of views) expect((await whittle.optimize(view)).binary.length).toBe(size);
    expect(padded.subarray(1, -1)).toEqual(input);
  });

  test("may be text", async () => {
    expect(instantiate((await whittle.optimize(ADD)).binary).add(1)).toBe(3);
    const error = await refusal(whittle.optimize("(module\n (func oops))"));
    expect(error).toMatchObject({ code: "malformed", message: expect.stringContaining("2:") });
  });

  test("may be a binaryen.Module", async () => {
    const { default: binaryen } = await import("binaryen");
    expect(instantiate((await whittle.optimize(binaryen.parseText(ADD))).binary).add(1)).toBe(3);
  });

  test.each([["in.wasm"], [null], [42], [new Uint8Array(0)], [Buffer.from("<html>")]])(
    "%p is not wasm",
    async (value) => {
      expect((await refusal(whittle.optimize(value))).code).toBe("not-wasm");
    },
  );
});

describe("refusals", () => {
  test("give the code, the offset and the function", async () => {
    const invalid = await assemble("(func) (func $broken (result i32) i64.const 1)");
    const error = await refusal(whittle.validate(invalid));
    expect(error).toBeInstanceOf(whittle.WhittleError);
    expect(error).toMatchObject({ code: "invalid", functionIndex: 1, functionName: "broken" });
    expect(error.offset).toBeGreaterThan(8);
    await expect(whittle.validate(input)).resolves.toBeUndefined();
  });

  test.each([
    [{ debugName: true }, '"debugNames"'],
    [{ level: "oz" }, '"Oz"'],
    [{ passes: ["simplify-local"] }, "simplify-locals"],
    [{ skip: ["simplify-local"] }, "simplify-locals"],
    [{ skip: "inline" }, "an array of strings"],
    [{ threads: 0 }, "a whole number"],
    [{ signal: true }, "an AbortSignal"],
    ["O3", "must be an object"],
  ])("%j is answered with %s", async (options, hint) => {
    const error = await refusal(whittle.optimize(input, options));
    expect(error).toMatchObject({ code: "bad-option", message: expect.stringContaining(hint) });
  });

  test("a name that is far from all known ones gets no suggestion", async () => {
    expect((await refusal(whittle.optimize(input, { vacuum: 1 }))).message).not.toContain("mean");
    const { message } = await refusal(whittle.optimize(input, { passes: ["vacuum"] }));
    expect(message).toBe('unknown pass "vacuum"');
  });

  test("a source map that was decoded wrongly has its encoding named", async () => {
    const garbled = Buffer.from(`\uFEFF${sourceMap}`, "utf16le").toString();
    const { message } = await refusal(whittle.optimize(input, { sourceMap: garbled }));
    expect(message).toContain("UTF-16");
  });

  test.each(["{", "null", "{}", '{"sections":[{"url":"a.map"}]}', '{"sources":[],"mappings":"!"}'])(
    "%s is no source map",
    async (map) => {
      expect((await refusal(whittle.optimize(input, { sourceMap: map }))).code).toBe(
        "bad-source-map",
      );
    },
  );

  test("running out of memory leaves the optimizer usable", () => {
    fs.copyFileSync(realModules.at(-1).file, project.path("large.wasm"));
    const outcomes = project.runFixture("out-of-memory.js", "--wasm-max-mem-pages=1024");
    expect(outcomes).toEqual([size, "out-of-memory", size]);
  });
});

describe("debugging", () => {
  test.each(["O0", "O1", "O2", "O3", "O3s", "Os", "Oz"])(
    "a trap maps to its line at %s",
    async (level) => {
      const result = await whittle.optimize(input, { level, sourceMap, sourceMapUrl: "a.map" });
      expect(locateTrap(result.binary, result.sourceMap)).toBe(TRAP_LOCATION);
      expect(customSection(result.binary, "sourceMappingURL")).toContain("a.map");
    },
  );

  test("an indexed source map is read", async () => {
    const flat = JSON.parse(sourceMap);
    const [[[start, ...first], ...rest]] = decodedMappings(new TraceMap(flat));
    const shifted = [
      [0, ...first],
      ...rest.map(([column, ...place]) => [column - start, ...place]),
    ];
    const other = { version: 3, sources: ["other.ts"], names: [], mappings: "AAAA" };
    const map = encodedMap(new TraceMap({ ...flat, sourceRoot: "", mappings: [shifted] }));
    const sections = [
      { offset: { line: 0, column: 0 }, map: other },
      { offset: { line: 0, column: start }, map },
    ];
    const result = await whittle.optimize(input, { sourceMap: { version: 3, sections } });
    expect(locateTrap(result.binary, result.sourceMap)).toBe(TRAP_LOCATION);
  });

  test("names stay only on request", async () => {
    const names = async (options) =>
      customSection((await whittle.optimize(input, options)).binary, "name");
    expect(await names({ debugNames: true })).toContain("main/average");
    expect(await names({})).toBeUndefined();
  });

  test("the text is the emitted code", async () => {
    const { binary, text } = await whittle.optimize(input, { text: true });
    expect((await whittle.optimize(await assemble(text), { level: "O0" })).binary).toEqual(binary);
  });

  test("every scheduled pass is listed, and can be dumped", async () => {
    const names = (await whittle.listPasses()).map(({ name }) => name);
    const schedule = await whittle.listSchedule("O3");
    expect(names).toEqual(expect.arrayContaining(schedule));
    const pass = "simplify-locals";
    const { dumps } = await whittle.optimize(input, { dump: [pass], dumpFunction: "main/average" });
    expect(dumps[0]).toMatchObject({ pass, function: "main/average" });
  });
});

describe("the report", () => {
  test("accounts for passes, functions and what stayed in loops", async () => {
    const { report } = await whittle.optimize(input, { stats: true, sourceMap });
    expect(report.runtime).toBe("incremental");
    expect(report.removed.root).toBeGreaterThan(0);
    expect(report.passes.length).toBeGreaterThan(5);
    const { remarks } = report.functions.find(({ name }) => name === "main/average");
    expect(remarks.find(({ subject, inLoop }) => subject === "allocation" && inLoop)).toBeDefined();
    expect(whittle.formatExplanation(report)).toMatch(/main\.ts:10:\d+: allocation kept: /);
  });

  test("tells how to get the full gain when names are missing", async () => {
    const { binary } = await whittle.optimize(input, { level: "O0" });
    expect((await whittle.optimize(binary)).warnings.join()).toContain("whittle-wasm/asc");
  });
});

describe("running", () => {
  test("createOptimizer gives the same calls, synchronously", async () => {
    const optimizer = await whittle.createOptimizer();
    expect(optimizer.optimize(input).binary.length).toBe(size);
    expect(() => optimizer.validate(input.subarray(0, 20))).toThrow(whittle.WhittleError);
    expect(() => optimizer.optimize(ADD)).toThrow("textInput");
    const forText = await whittle.createOptimizer({ textInput: true });
    expect(instantiate(forText.optimize(ADD).binary).add(1)).toBe(3);
  });

  test.each([1, 2])("progress only rises, and can cancel, on %i threads", async (threads) => {
    const fractions = [];
    await whittle.optimize(input, {
      threads,
      onProgress: ({ fraction }) => fractions.push(fraction),
    });
    expect(fractions.length).toBeGreaterThan(2);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));

    const stop = new Error("stop");
    const onProgress = ({ fraction }) => {
      if (fraction > 0.3) throw stop;
    };
    expect(await refusal(whittle.optimize(input, { threads, onProgress }))).toBe(stop);
    expect((await whittle.optimize(input)).binary.length).toBe(size);
  });

  test.each(["O3", "Oz"])(
    "the bytes at %s are the same on any number of threads",
    async (level) => {
      const sqlite = fs.readFileSync(realModules.find(({ name }) => name === "sql.js").file);
      for (const module of [sqlite, (await compileAssemblyScript(programs[0])).binary]) {
        const run = async (threads) =>
          Buffer.from((await whittle.optimize(module, { level, threads })).binary);
        expect((await run(1)).equals(await run(4))).toBe(true);
      }
    },
  );

  test("converging never ends larger", async () => {
    const run = async (converge) =>
      (await whittle.optimize(input, { level: "Oz", converge })).binary;
    const converged = await run(true);
    expect(converged.length).toBeLessThanOrEqual((await run(false)).length);
    expect(instantiate(converged).average(10)).toBe(10);
  });

  test("works through require, with the WhittleError that import gives", () => {
    expect(project.runFixture("require.cjs")).toEqual({ size, sharesErrors: true });
  });

  test("works in a worker, and without eval", () => {
    const sizes = project.runFixture("worker.js", "--disallow-code-generation-from-strings");
    expect(sizes).toEqual([size, size]);
  });

  test.each([1, 2])("a thousand calls leak nothing, on %i threads", async (threads) => {
    const flags = ["--sourceMap", "--runtime", "stub"];
    const small = await compileAssemblyScript({ source: fixture("main.ts"), flags });
    project.write("leaks.wasm", small.binary);
    project.write("leaks.wasm.map", small.sourceMap);
    project.write("leaks.threads", String(threads));
    const [early, late] = project.runFixture("leaks.js", "--expose-gc");
    expect(late.instances).toBe(1);
    // On threads, timing decides where blocks lie, so the heap takes longer to settle.
    expect(late.core - early.core).toBeLessThan(threads === 1 ? 32_000 : 1_000_000);
    expect(late.heap - early.heap).toBeLessThan(500_000);
  });
});

test("the declarations serve ES modules and CommonJS", () => {
  const files = ["typed.mts", "typed.cts"];
  for (const file of files) project.write(file, fixture("typed.ts"));
  const flags = [
    "--strict",
    "--noEmit",
    "--module",
    "node16",
    "--lib",
    "es2022",
    "--types",
    "whittle-wasm",
  ];
  const { stdout } = project.spawn(process.execPath, [
    `${root}node_modules/typescript/bin/tsc`,
    ...flags,
    ...files,
  ]);
  expect(stdout).toBe("");
});
