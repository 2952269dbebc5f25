// What Whittle leaves alone in the process that hosts it, and how it copes with what that forbids.

import fs from "node:fs";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { assemble, ascPath, compileAssemblyScript, realModules } from "../harness/index.js";
import { instantiate } from "./inspect.js";
import { fixture, usePackedProject } from "./project.js";

const project = usePackedProject();
const PACKAGE = "node_modules/whittle-wasm";
const CLI = `${PACKAGE}/dist/cli.cjs`;

let whittle, input, size;
beforeAll(async () => {
  whittle = await import(pathToFileURL(project.path(`${PACKAGE}/dist/index.js`)));
  ({ binary: input } = await compileAssemblyScript({ source: fixture("main.ts") }));
  size = (await whittle.optimize(input)).binary.length;
  const padding = await assemble(`(module (@custom "padding" "${"x".repeat(300_000)}"))`);
  project.write("in.wasm", input);
  project.write("padded.wasm", Buffer.concat([input, padding.subarray(8)]));
  project.write("main.ts", fixture("main.ts"));
});

test("the package installs alone, in under 10 MB", () => {
  const { packages } = JSON.parse(project.read("package-lock.json"));
  expect(Object.keys(packages)).toEqual(["", PACKAGE]);
  const files = fs.readdirSync(project.path(PACKAGE), { recursive: true });
  const bytes = files.map((file) => fs.statSync(project.path(`${PACKAGE}/${file}`)).size);
  expect(bytes.reduce((sum, size) => sum + size)).toBeLessThan(10_000_000);
});

describe("V8's flags", () => {
  test("are never set by the API, or under asc's", () => {
    expect(project.runFixture("flags.js")).toEqual([]);
  });

  test.each([
    ["the command line", [CLI, "in.wasm"]],
    ["asc's command line", [ascPath(), "main.ts", "-O3", "--transform", "whittle-wasm/asc"]],
  ])("may be frozen for %s", (_, args) => {
    fs.rmSync(project.path("frozen.wasm"), { force: true });
    const flags = ["--freeze-flags-after-init", "--enable-source-maps"];
    expect(project.spawn(process.execPath, [...flags, ...args, "-o", "frozen.wasm"]).status).toBe(
      0,
    );
    expect(instantiate(project.read("frozen.wasm")).average(10)).toBe(10);
  });
});

describe("threads", () => {
  const sizes = () => [size, size, size, size];
  function runThreads(line) {
    project.write("threads.js", fixture("threads.js"));
    const { stdout, stderr, status } = project.spawn("bash", ["-c", `${line} threads.js`]);
    expect({ status, stderr }).toMatchObject({ status: 0 });
    return JSON.parse(stdout);
  }

  // Three for the pool, which grows in place, and one runner for both large inputs.
  test("are kept and added to, and start despite a preload that throws in workers", () => {
    project.write("main-only.cjs", 'if (!require("worker_threads").isMainThread) throw 1;');
    const line = "NODE_OPTIONS='-r ./main-only.cjs' node";
    expect(runThreads(line)).toEqual({ sizes: sizes(), workers: 4 });
  });

  const permission = process.allowedNodeEnvironmentFlags.has("--permission")
    ? "--permission"
    : "--experimental-permission";
  test.each([
    ["the permission model", `node ${permission} --allow-fs-read='*'`],
    ...(process.platform === "linux" ? [["a limit on addresses", "ulimit -v 14000000; node"]] : []),
  ])("are done without under %s", (_, line) => {
    expect(runThreads(line)).toEqual({ sizes: sizes(), workers: 0 });
  });

  test.each(["thread.cjs", "runner.cjs"])("are done without if %s fails", (script) => {
    const file = `${PACKAGE}/dist/${script}`;
    const original = project.read(file);
    // As the engine would, when it has no room for the worker's part of the run.
    project.write(file, `${original}\nthrow new RangeError("No room");`);
    try {
      expect(runThreads("node").sizes).toEqual(sizes());
    } finally {
      project.write(file, original);
    }
  });

  test("give their memory back when they end", async () => {
    const length = [0x80, 0x80, 0x80, 0x20];
    const section = Buffer.concat([Buffer.of(0, ...length), Buffer.alloc(2 ** 26, 1)]);
    project.write("heavy.wasm", Buffer.concat([input, section]));
    const { during, after } = project.runFixture("memory.js");
    expect(during).toBeGreaterThan(150);
    expect(after).toBeLessThanOrEqual(during / 2);
  });
});

describe("a large input", () => {
  const large = () => fs.readFileSync(realModules.find(({ name }) => name === "sql.js").file);

  test("leaves the event loop free", async () => {
    const progress = [];
    let [turns, isDone] = [0, false];
    const onProgress = () => progress.push(turns);
    const run = whittle.optimize(large(), { level: "O1", onProgress });
    run.finally(() => (isDone = true));
    for (; !isDone; turns++) await setImmediate();
    expect(progress.at(-1)).toBeGreaterThan(progress[0]);
    expect(WebAssembly.validate((await run).binary)).toBe(true);
  });

  test("stops at a signal, while it runs or waits, and the next call is unharmed", async () => {
    const [running, waiting] = [new AbortController(), new AbortController()];
    const fractions = [];
    const onProgress = ({ fraction }) => {
      fractions.push(fraction);
      running.abort("enough");
    };
    const calls = Promise.allSettled([
      whittle.optimize(large(), { signal: running.signal, onProgress }),
      whittle.optimize(large(), { signal: waiting.signal, onProgress }),
      whittle.optimize(project.read("padded.wasm"), { stripSections: ["padding"] }),
    ]);
    waiting.abort("never mind");
    const [first, second, third] = await calls;
    expect([first.reason, second.reason]).toEqual(["enough", "never mind"]);
    expect(fractions).toHaveLength(1);
    expect(third.value.binary.length).toBe(size);
  });

  test("is refused with all the details", async () => {
    const text = `(func $broken (result i32)\n i64.const 1) ;; ${"x".repeat(300_000)}`;
    const error = await whittle.optimize(text).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(whittle.WhittleError);
    expect(error).toMatchObject({ code: "invalid", functionName: "broken", line: 2, column: 13 });
  });
});

test("a small input stops at a signal too", async () => {
  const signal = AbortSignal.abort("early");
  await expect(whittle.optimize(input, { signal })).rejects.toBe("early");
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort("late") };
  await expect(whittle.optimize(input, options)).rejects.toBe("late");
});
