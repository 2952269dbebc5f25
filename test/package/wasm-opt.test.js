// Whittle in the place of wasm-opt: its flags, its jobs, and `with-whittle`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { root } from "../../scripts/process.js";
import { nativeWasmOpt } from "../../scripts/toolchain.js";
import { assemble, compileAssemblyScript, disassemble } from "../harness/index.js";
import { ABORTING_HOST, customSection, instantiate } from "./inspect.js";
import { locateTrap, TRAP_LOCATION } from "./inspect.js";
import { fixture, usePackedProject } from "./project.js";

const project = usePackedProject();
const WHITTLE = "node_modules/.bin/whittle";
const WITH_WHITTLE = "node_modules/.bin/with-whittle";
const STAND_IN = `${WITH_WHITTLE} wasm-opt`;

beforeAll(async () => {
  const built = await compileAssemblyScript({ source: fixture("main.ts"), flags: ["--sourceMap"] });
  project.write("in.wasm", built.binary);
  project.write("in.map", built.sourceMap);
  project.link(process.execPath, "bare/node");
  // The real one, behind a log of its calls, in a folder whose name a shell must not read.
  const script = `#!/bin/sh\necho "$@" >> calls.log\nexec '${nativeWasmOpt()}' "$@"\n`;
  project.write("it's $real/wasm-opt", script);
  fs.chmodSync(project.path("it's $real/wasm-opt"), 0o755);
});

function environment(hasReal) {
  const folders = ["bare", ...(hasReal ? ["it's $real"] : [])].map(project.path);
  return { PATH: folders.join(path.delimiter), TMPDIR: path.dirname(project.create("tmp/file")) };
}

function run(line, { hasReal = true } = {}) {
  for (const file of ["out.wasm", "calls.log"]) fs.rmSync(project.path(file), { force: true });
  const [command, ...args] = line.split(" ");
  const result = project.spawn(command, args, { env: environment(hasReal) });
  expect(fs.readdirSync(project.path("tmp"))).toEqual([]);
  const calls = project.exists("calls.log")
    ? `${project.read("calls.log")}`.trim().split("\n")
    : [];
  return { ...result, calls };
}

function output(line, settings) {
  const { status, stderr } = run(`${line} -o out.wasm`, settings);
  expect({ status, stderr }).toMatchObject({ status: 0 });
  return project.read("out.wasm");
}

describe("flags that Whittle answers alone", () => {
  test.each([
    ["-tnh --fast-math --closed-world -lmu --zero-filled-memory --no-validation", "-O3"],
    ["--vacuum --flatten --rereloop --dce -Oz -fimfs 20 --pass-arg=any@1", "-Oz"],
    ["--optimize-level 2 --shrink-level=2", "-Oz"],
    ["-Oz -s 0 -ol=1", "-O1"],
    ["--enable-fp16 --disable-strings --detect-features", "-O3"],
  ])("%s means %s", (flags, level) => {
    const settings = { hasReal: false };
    const expected = output(`${WHITTLE} in.wasm ${level}`, settings);
    expect(output(`${WHITTLE} in.wasm ${flags}`, settings)).toEqual(expected);
  });

  test("--no-inline keeps a function a function", async () => {
    const names = (flag) => customSection(output(`${WHITTLE} in.wasm -g ${flag}`), "name");
    expect(names("-O3")).not.toContain("main/divide");
    expect(names("--no-inline=*divide")).toContain("main/divide");
  });

  test.each([nativeWasmOpt(), `${root}node_modules/binaryen/bin/wasm-opt`])(
    "each pass and feature in the help of %s is known",
    (program) => {
      const help = project.spawn(program, ["--help"]).stdout.split(/^Optimization passes:/m)[1];
      const flags = help.match(/(?<=^ {2})--[\w-]+(?=[\s,])/gm);
      const isSetting = /^--(version|help|debug|experimental-poppy)$|-(level|size|ifs|pass|arg)$/;
      const known = flags.filter((flag) => !isSetting.test(flag));
      expect(known.length).toBeGreaterThan(200);
      expect(run(`${WHITTLE} ${known.join(" ")} --version`)).toMatchObject({ stderr: "" });
    },
  );
});

describe("the verdict on features is wasm-opt's", () => {
  const COPY = "(memory 1) (func (memory.copy (i32.const 0) (i32.const 1) (i32.const 2)))";
  const INIT = '(memory 1) (data "a") (func data.drop 0)';
  const SIMD = "(func (drop (v128.const i64x2 0 0)))";
  test.each([
    [COPY, "-mvp"],
    [COPY, "-mvp --enable-bulk-memory"],
    [COPY, "-mvp --enable-bulk-memory-opt"],
    [COPY, "-all --disable-bulk-memory-opt"],
    [COPY, "-all --disable-bulk-memory"],
    [INIT, "-mvp --enable-bulk-memory-opt"],
    [INIT, "-all --disable-bulk-memory-opt"],
    [INIT, "-mvp --enable-bulk-memory"],
    [`${SIMD} (@custom "target_features" "\\01+\\07simd128")`, "-mvp"],
    [`${SIMD} (@custom "target_features" "\\01+\\07simd128")`, "--disable-simd"],
    [`${SIMD} (@custom "target_features" "\\01+\\08sign-ext")`, "-mvp"],
    ["(func try_table end)", "-mvp --enable-exception-handling"],
    ["(func (param exnref))", "-mvp --enable-exception-handling"],
    ["(func try end)", "-all --disable-exception-handling"],
    ["(type (struct)) (func (param (ref 0)))", "-all --disable-gc"],
  ])("%s with %s", async (fields, flags) => {
    project.write("case.wasm", await assemble(fields));
    const accepts = (program) => run(`${program} case.wasm ${flags} -o out.wasm`).status === 0;
    expect(accepts(WHITTLE)).toBe(accepts(nativeWasmOpt()));
  });
});

describe("jobs that change a module's meaning", () => {
  test("go to wasm-opt in their order, around Whittle's optimizing", () => {
    const flags = "--signext-lowering --denan -O2 --log-execution --pass-arg=log-execution@host";
    const { calls, status } = run(`${WHITTLE} in.wasm ${flags} -o out.wasm`);
    expect({ status, calls }).toEqual({
      status: 0,
      calls: [
        expect.stringMatching(/ --signext-lowering --denan$/),
        expect.stringMatching(/ --disable-sign-ext --log-execution --pass-arg=log-execution@host$/),
      ],
    });
    let logged = 0;
    const imports = { ...ABORTING_HOST, host: { log_execution: () => logged++ } };
    expect(instantiate(project.read("out.wasm"), imports).average(10)).toBe(10);
    expect(logged).toBeGreaterThan(0);
  });

  test("leave a lowered feature lowered", async () => {
    const flags = "--llvm-memory-copy-fill-lowering -O3 --asyncify";
    expect(await disassemble(output(`${WHITTLE} in.wasm ${flags}`))).not.toMatch(/memory\.copy\s/);
  });

  test("keep the source map, and names only on request", () => {
    const binary = output(`${WHITTLE} in.wasm -ism in.map -osm out.map --post-emscripten`);
    expect(locateTrap(binary, project.read("out.map").toString())).toBe(TRAP_LOCATION);
    expect(customSection(binary, "name")).toBeUndefined();
  });

  test.each([WHITTLE, STAND_IN])("are an error for %s without the real one", (command) => {
    const { status, stderr } = run(`${command} in.wasm -O --asyncify -o out.wasm`, {
      hasReal: false,
    });
    expect(stderr).toMatch(/^whittle: --asyncify needs the real wasm-opt.*npm install/);
    expect([status, project.exists("out.wasm")]).toEqual([1, false]);
  });

  test("fail the command if they fail", () => {
    const { status, stderr } = run(`${WHITTLE} in.wasm --extract-function=absent -o out.wasm`);
    expect(stderr).toMatch(/absent[^]*wasm-opt failed/);
    expect([status, project.exists("out.wasm")]).toEqual([1, false]);
  });
});

describe("with-whittle's wasm-opt", () => {
  test("answers --version as the real one does, or in its form", () => {
    const real = project.spawn(nativeWasmOpt(), ["--version"]).stdout;
    expect(run(`${STAND_IN} --version`).stdout).toBe(real);
    const { stdout } = run(`${STAND_IN} --version`, { hasReal: false });
    expect(stdout).toMatch(/^wasm-opt version \d+ \(whittle \S+\)\n$/);
  });

  test("optimizes quietly, and only when asked", () => {
    expect(run(`${STAND_IN} in.wasm -O2 -o out.wasm`)).toMatchObject({ stdout: "", calls: [] });
    expect(project.read("out.wasm")).toEqual(output(`${WHITTLE} in.wasm -O3s`));
    expect(output(`${STAND_IN} in.wasm`, { hasReal: false })).toEqual(
      output(`${WHITTLE} in.wasm -O0`),
    );
  });

  test("hands over a call that has nothing to optimize, and its output", () => {
    const { calls, stdout } = run(`${STAND_IN} in.wasm -all --print-function-map -q`);
    expect(calls).toEqual(["in.wasm -all --print-function-map -q"]);
    expect(stdout).toContain("main/average");
  });

  test("skips no flag that it does not know", () => {
    const { status, calls } = run(`${STAND_IN} in.wasm -O --newer-job -o out.wasm`);
    expect({ status, calls }).toEqual({
      status: 1,
      calls: [expect.stringMatching(/--newer-job$/)],
    });
  });

  test("leaves DWARF to the real one if -g asks to keep it", async () => {
    project.write("dwarf.wasm", await assemble('(func) (@custom ".debug_info" "")'));
    const dwarfAfter = (flags) =>
      customSection(output(`${STAND_IN} dwarf.wasm -O ${flags}`), ".debug_info");
    expect(dwarfAfter("-g")).toBeDefined();
    expect(run(`${STAND_IN} dwarf.wasm -O -g --strip-dwarf -o out.wasm`).calls).toEqual([]);
    expect(dwarfAfter("-q")).toBeUndefined();
  });

  test("hands over a module that Whittle cannot read, and says so", async () => {
    project.write("shared.wasm", await assemble("(type (shared (struct)))"));
    const { status, stderr } = run(`${STAND_IN} shared.wasm -all -O -o out.wasm`);
    expect(stderr).toMatch(/warning: .*shared-everything.*running/);
    expect([status, project.exists("out.wasm")]).toEqual([0, true]);
  });
});

describe("with-whittle", () => {
  test.each([
    ["node -e process.exit(7)", 7, /^$/],
    ["node -e 0", 0, /node never called this wasm-opt/],
    ["absent", 127, /Cannot run absent: no such command/],
    ["--typo", 2, /^Usage/],
  ])("%s ends with %i", (line, status, stderr) => {
    expect(run(`${WITH_WHITTLE} ${line}`)).toMatchObject({
      status,
      stderr: expect.stringMatching(stderr),
    });
  });

  test("passes a signal on, and cleans up", async () => {
    const args = ["node", "-e", "console.log(); setTimeout(() => {}, 60_000)"];
    const build = spawn(project.path(WITH_WHITTLE), args, { env: environment(false) });
    await once(build.stdout, "data");
    build.kill("SIGTERM");
    expect(await once(build, "exit")).toEqual([143, null]);
    expect(fs.readdirSync(project.path("tmp"))).toEqual([]);
  });
});
