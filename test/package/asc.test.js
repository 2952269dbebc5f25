import fs from "node:fs";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { root } from "../../scripts/process.js";
import { isLegacy } from "../harness/asc.js";
import { ascPath, assemble, disassemble, optimize, RELEASES, runAsc } from "../harness/index.js";
import { ABORTING_HOST, customSection, instantiate, locateTrap, TRAP_LOCATION } from "./inspect.js";
import { fixture, usePackedProject } from "./project.js";

const project = usePackedProject();
beforeAll(() => project.write("main.ts", fixture("main.ts")));

const WHITTLE = ["--transform", "whittle-wasm/asc"];
const STATS = ["--use", "WHITTLE=--stats"];
const RAN = /ms +bytes +pass/;

function attempt(args, { release, source } = {}) {
  const sources = source && { "main.ts": source };
  return runAsc({ args: ["main.ts", ...args], release, sources, baseDir: project.folder });
}

/** A build through the transform that must succeed, and in which Whittle must run. */
async function build(flags, settings) {
  const result = await attempt([...flags.split(" "), ...WHITTLE, ...STATS], settings);
  expect(result.error).toBeUndefined();
  expect(result.stderr).toMatch(RAN);
  return { ...result, binary: result.files["main.wasm"] };
}

// One release for each way to hook into asc. releases.test.js builds with all of them.
describe.each([RELEASES[0], "0.21.7", "0.19.23", "0.17.14", "0.9.4"])("asc %s", (release) => {
  test("works from the command line", () => {
    const output = [isLegacy(release) ? "-b" : "-o", "cli.wasm"];
    const args = [ascPath(release), "main.ts", "-O3", ...WHITTLE, ...STATS, ...output];
    const { status, stderr } = project.spawn(process.execPath, args);
    expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringMatching(RAN) });
    expect(stderr).toContain("AssemblyScript runtime: ");
    expect(instantiate(project.read("cli.wasm")).average(10)).toBe(10);
  });

  test("leaves a build without an optimization flag alone", async () => {
    const [stock, ours] = [await attempt([], { release }), await attempt(WHITTLE, { release })];
    expect(ours.files["main.wasm"]).toEqual(stock.files["main.wasm"]);
  });

  test("--sourceMap maps a trap to its line, and --debug keeps names", async () => {
    const { binary, files } = await build("-O3 --sourceMap --debug", { release });
    expect(locateTrap(binary, files["main.wasm.map"])).toBe(TRAP_LOCATION);
    expect(customSection(binary, "sourceMappingURL")).toContain("main.wasm.map");
    expect(customSection(binary, "name")).toContain("main/average");
  });

  test("--importMemory keeps zeros in the data, and --zeroFilledMemory drops them", async () => {
    const source = `const zeros: i32[] = [${Array(4096).fill(0)}, 5];
      export function at(i: i32): i32 { return unchecked(zeros[i]); }`;
    const { binary } = await build("-O3 --importMemory", { release, source });
    expect(binary.length).toBeGreaterThan(16384);
    if (/^0\.(9|17|18)\./.test(release)) return; // These lack the flag.
    const packed = await build("-O3 --importMemory --zeroFilledMemory", { release, source });
    expect(packed.binary.length).toBeLessThan(1024);
    const memory = new WebAssembly.Memory({ initial: 1 });
    const { at } = instantiate(packed.binary, { env: { ...ABORTING_HOST.env, memory } });
    expect([at(7), at(4096)]).toEqual([0, 5]);
  });

  test("--textFile is the emitted code, with names that the binary lacks", async () => {
    const { binary, files } = await build("-O3 --textFile main.wat", { release });
    expect(Object.keys(files).sort()).toEqual(["main.wasm", "main.wat"]);
    expect(files["main.wat"]).toContain("$main/average");
    expect(customSection(binary, "name")).toBeUndefined();
    const reread = await optimize(await assemble(files["main.wat"]), { level: "O0" });
    expect([...reread.binary]).toEqual([...binary]);
  });

  test("--converge never ends larger", async () => {
    const { binary } = await build("-O3z --converge", { release });
    expect(binary.length).toBeLessThanOrEqual((await build("-O3z", { release })).binary.length);
    expect(instantiate(binary).average(10)).toBe(10);
  });

  // With or without Whittle, this flag crashes 0.17.
  if (release !== "0.17.14") {
    test("--trapMode takes effect", async () => {
      const { binary } = await build("-O3 --trapMode clamp", { release });
      expect(instantiate(binary).average(0)).toBe(1);
    });
  }

  test("--runPasses takes effect", async () => {
    const { binary } = await build("-O3 --runPasses log-execution", { release });
    let logged = 0;
    const env = { ...ABORTING_HOST.env, log_execution: () => logged++ };
    expect(instantiate(binary, { env }).average(10)).toBe(10);
    expect(logged).toBeGreaterThan(0);
  });

  test.each([
    ["--skip simplify-local", "simplify-locals"],
    ["--explian", '"--explain"'],
    ["inline", "is not a flag"],
  ])("WHITTLE=%s fails the build with a hint", async (flags, hint) => {
    const { error } = await attempt(["-O3", ...WHITTLE, "--use", `WHITTLE=${flags}`], { release });
    expect(error).toMatch(/^whittle: .*$/);
    expect(error).toContain(hint);
  });
});

describe("asc's options", () => {
  test("each is in docs/asc.md", () => {
    const help = project.spawn(process.execPath, [ascPath(), "--help"]).stdout;
    const docs = fs.readFileSync(`${root}docs/asc.md`, "utf8");
    const options = help.match(/(?<=^ {2})--\w+/gm);
    expect(options.length).toBeGreaterThan(40);
    expect(options.filter((option) => !docs.includes(`\`${option}\``))).toEqual([]);
  });

  test.each([
    "-O",
    "-Os --noAssert --uncheckedBehavior always",
    "--optimizeLevel 1 --noValidate",
    "--shrinkLevel 2 --pedantic --noUnsafe",
    "-O3 --runtime stub",
    "-O3 --runtime minimal",
    "-O3 --stackSize 1024 --memoryBase 4096 --tableBase 8",
    "-O3 --initialMemory 2 --maximumMemory 4 --noExportMemory",
    "-O3 --enable simd,reference-types,tail-calls,exception-handling",
  ])("%s", async (flags) => {
    expect(instantiate((await build(flags)).binary).average(1000)).toBe(1000);
  });

  test("--disable keeps features out, and --enable does not force them in", async () => {
    const features = async (flags) =>
      (await optimize((await build(flags)).binary, { level: "O0" })).report.features;
    expect(
      await features("-O3 --disable bulk-memory,sign-extension,nontrapping-f2i,mutable-globals"),
    ).toEqual([]);
    expect(await features("-O3 --enable threads")).not.toContain("threads");
  });

  test("--exportRuntime, --exportStart and --exportTable", async () => {
    const { binary } = await build("-O3 --exportRuntime --exportStart begin --exportTable");
    const { begin, table, average, memory, __new, __pin, __collect } = instantiate(binary);
    begin();
    const pinned = __pin(__new(4, 1));
    new DataView(memory.buffer).setUint32(pinned, 77);
    __collect();
    expect(average(5000)).toBe(5000);
    expect(new DataView(memory.buffer).getUint32(pinned)).toBe(77);
    expect(table).toBeInstanceOf(WebAssembly.Table);
  });

  test.each([
    ["--importTable", false],
    ["--sharedMemory --maximumMemory 8 --enable threads", true],
  ])("--importMemory %s does not count on zeros", async (flags, shared) => {
    const source = `const zeros: StaticArray<i32> = [${Array(64).fill(0)}, 5];
      export function sum(): i32 { return zeros.reduce((a: i32, b: i32) => a + b, 0); }`;
    const memory = new WebAssembly.Memory({ initial: 1, maximum: 8, shared });
    new Uint8Array(memory.buffer).fill(0xab);
    const table = new WebAssembly.Table({ element: "anyfunc", initial: 4 });
    const { binary } = await build(`-O3 --importMemory ${flags}`, { source });
    expect(instantiate(binary, { env: { ...ABORTING_HOST.env, memory, table } }).sum()).toBe(5);
  });

  test("--lowMemoryLimit keeps the heap below the limit", async () => {
    const limit = 16384;
    const { binary } = await build(`-O3 --lowMemoryLimit ${limit} --stackSize 512 --exportRuntime`);
    const { average, memory, __collect } = instantiate(binary);
    for (let count = 1; count < 100; count++) {
      expect(average(count)).toBe(count);
      __collect();
    }
    expect(new Uint8Array(memory.buffer, limit).some(Boolean)).toBe(false);
  });

  test("--bindings esm", () => {
    project.write(
      "greet.ts",
      'export function greet(name: string): string { return "Hello, " + name; }',
    );
    const flags = ["-O3", "--bindings", "esm", "-o", "greet.wasm"];
    project.spawn(process.execPath, [ascPath(), "greet.ts", ...flags, ...WHITTLE]);
    const script = 'import("./greet.js").then(({ greet }) => console.log(greet("you")))';
    expect(project.spawn(process.execPath, ["-e", script]).stdout).toBe("Hello, you\n");
  });

  test("--runPasses runs after Whittle, or says why not", async () => {
    const after = await build("-O3 --runPasses asyncify");
    expect(after.stderr).not.toContain("warning");
    expect(await disassemble(after.binary)).toContain("asyncify_start_unwind");
    const before = await build("-O3 --runPasses vacuum --sourceMap");
    expect(before.stderr).toContain("--runPasses must run first");
    expect(locateTrap(before.binary, before.files["main.wasm.map"])).toBe(TRAP_LOCATION);
  });

  test("--enable stringref says why it cannot work", async () => {
    expect((await attempt(["-O3", "--enable", "stringref", ...WHITTLE])).error).toContain("3.0");
  });

  test("WHITTLE's flags give source lines without --sourceMap, and JSON", async () => {
    const flags = ["--use", "WHITTLE=-O2 --explain --json report.json"];
    const { files, stderr } = await attempt([...flags, ...WHITTLE]);
    expect(stderr).toMatch(/main\.ts:10:\d+: allocation kept/);
    expect(Object.keys(files).sort()).toEqual(["main.wasm", "report.json"]);
    expect(customSection(files["main.wasm"], "sourceMappingURL")).toBeUndefined();
  });
});

describe("in a project", () => {
  test("a target of asconfig.json", async () => {
    const fast = { optimizeLevel: 3, transform: ["whittle-wasm/asc"], use: ["WHITTLE=--stats"] };
    project.write("targets.json", JSON.stringify({ targets: { fast } }));
    expect((await attempt(["--config", "targets.json", "--target", "fast"])).stderr).toMatch(RAN);
  });

  test("asc.compileString and asc.main", () => {
    const { binary, stderr, passCounts } = project.runFixture("asc-api.js");
    expect(instantiate(Uint8Array.from(binary)).average(10)).toBe(10);
    expect(stderr).toMatch(RAN);
    expect(passCounts[0]).toBeLessThan(passCounts[1]);
  });

  const JSON_AS = ["--transform", "json-as"];
  test.each([
    ["before", [...WHITTLE, ...JSON_AS]],
    ["after", [...JSON_AS, ...WHITTLE]],
  ])("%s json-as", (_, transforms) => {
    project.write("json.ts", fixture("json.ts"));
    const args = [ascPath(), "json.ts", "-O3", ...transforms, ...STATS, "-o", "json.wasm"];
    expect(project.spawn(process.execPath, args).stderr).toMatch(RAN);
    expect(instantiate(project.read("json.wasm")).roundTrip(41)).toBe(41);
  });

  test("@assemblyscript/wasi-shim", () => {
    project.write("hello.ts", "console.log(`${6 * 7} apples`);");
    const config = ["--config", "node_modules/@assemblyscript/wasi-shim/asconfig.json"];
    const args = [
      ascPath(),
      "hello.ts",
      ...config,
      "-O3",
      ...WHITTLE,
      ...STATS,
      "-o",
      "hello.wasm",
    ];
    expect(project.spawn(process.execPath, args).stderr).toMatch(RAN);
    project.write("wasi.js", fixture("wasi.js"));
    expect(project.spawn(process.execPath, ["wasi.js"]).stdout).toBe("42 apples\n");
  });
});
