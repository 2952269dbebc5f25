// Follows each recipe of docs/recipes.md. Emscripten, make, Vite and asc are real, and
// fixtures/build-tool.js stands in for the other tools.

import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { root } from "../../scripts/process.js";
import { emscriptenEnvironment, nativeWasmOpt } from "../../scripts/toolchain.js";
import { ascPath, compileAssemblyScript, optimize } from "../harness/index.js";
import { runExamples } from "./examples.js";
import { ABORTING_HOST, instantiate } from "./inspect.js";
import { fixture, usePackedProject } from "./project.js";

const project = usePackedProject();
const RECIPES = new Map(
  fs
    .readFileSync(`${root}docs/recipes.md`, "utf8")
    .split(/^## /m)
    .slice(1)
    .map((section) => [section.split("\n", 1)[0], section]),
);

let input;
beforeAll(async () => {
  const flags = ["--disable", "bulk-memory,nontrapping-f2i"];
  const { binary } = await compileAssemblyScript({ source: fixture("main.ts"), flags });
  input = (await optimize(binary, { level: "O0" })).binary;
  for (const tool of ["wasm-pack", "trunk", "tinygo", "asp", "graph"]) {
    project.write(`tools/${tool}.js`, fixture("build-tool.js"));
    fs.chmodSync(project.path(`tools/${tool}.js`), 0o755);
    project.link(`../../tools/${tool}.js`, `node_modules/.bin/${tool}`);
  }
  project.link(nativeWasmOpt(), "tools/wasm-opt");
  project.link(`${root}node_modules/vite/bin/vite.js`, "node_modules/.bin/vite");
});

// With these flags Emscripten reuses the libc that it built for the core, which saves a minute.
const emccEnvironment = () => ({ ...emscriptenEnvironment(), EMCC_CFLAGS: "-flto -nostdlib++" });

function merge(base, added) {
  if (typeof base !== "object") return added;
  const merged = Object.entries(added).map(([key, value]) => [key, merge(base[key], value)]);
  return { ...base, ...Object.fromEntries(merged) };
}

/** Follows a recipe in a folder that holds `files`, and returns a reader of what is there then. */
function follow(title, files = {}, env = process.env) {
  const name = (file) => `${title}/${file}`;
  const start = { "package.json": { type: "module" }, "in.wasm": input, ...files };
  for (const [file, contents] of Object.entries({ "main.ts": fixture("main.ts"), ...start })) {
    project.write(name(file), file.endsWith(".json") ? JSON.stringify(contents) : contents);
  }
  project.link("../node_modules", name("node_modules"));
  const save = (file, code) => {
    const isJson = file.endsWith(".json");
    project.write(name(file), isJson ? JSON.stringify(merge(start[file], JSON.parse(code))) : code);
  };
  const options = {
    cwd: project.path(title),
    env: { ...env, ASC_PACKAGES: `${root}node_modules` },
  };
  const results = runExamples(RECIPES.get(title), save, (...call) =>
    project.spawn(...call, options),
  );
  expect(results.map(({ stderr }) => stderr).join()).not.toContain("never called");
  return (file) => project.read(name(file));
}

async function expectWhittlesOutput(binary, level) {
  expect([...binary]).toEqual([...(await optimize(input, { level })).binary]);
  expect(instantiate(binary).average(10)).toBe(10);
}

const STATS = { use: ["WHITTLE=--json report.json"] };
const runtimeOf = (read) => JSON.parse(read("report.json")).runtime;

const CHECKS = {
  "wasm-pack": (title) => expectWhittlesOutput(follow(title)("main.wasm"), "Os"),
  trunk: (title) => expectWhittlesOutput(follow(title)("main.wasm"), "Oz"),
  TinyGo(title) {
    const { average, asyncify_get_state } = instantiate(follow(title)("main.wasm"));
    expect([average(10), asyncify_get_state()]).toEqual([10, 0]);
  },
  Emscripten(title) {
    follow(title, { "main.c": fixture("main.c") }, emccEnvironment());
    expect(project.spawn(process.execPath, [`${title}/main.cjs`]).stdout).toBe("50 49.86\n");
  },
  make(title) {
    const Makefile =
      "main.wasm:\n\twasm-opt -Oz --zero-filled-memory --strip-producers in.wasm -o $@\n";
    return expectWhittlesOutput(follow(title, { Makefile })("main.wasm"), "Oz");
  },
  Vite(title) {
    const script = 'fetch(new URL("./in.wasm", import.meta.url))';
    const read = follow(title, { "index.html": `<script type="module">${script}</script>` });
    const assets = fs.readdirSync(project.path(`${title}/dist/assets`));
    const built = assets.find((file) => file.endsWith(".wasm"));
    return expectWhittlesOutput(read(`dist/assets/${built}`), "O3");
  },
  "as-pect"(title) {
    const options = { outFile: "main.wasm", exportRuntime: true, debug: true, ...STATS };
    const read = follow(title, {
      "as-pect.asconfig.json": { targets: { noCoverage: {} }, options },
    });
    expect([runtimeOf(read), instantiate(read("main.wasm")).average(10)]).toEqual([
      "incremental",
      10,
    ]);
  },
  "WASM-4"(title) {
    const memory = { importMemory: true, initialMemory: 1, maximumMemory: 1, memoryBase: 6560 };
    const options = {
      outFile: "cart.wasm",
      noExportMemory: true,
      zeroFilledMemory: true,
      ...memory,
    };
    const release = { optimizeLevel: 3, noAssert: true, ...STATS };
    const read = follow(title, {
      "package.json": { scripts: { build: `node ${ascPath("0.21.7")} --target release` } },
      "asconfig.json": { entries: ["./main.ts"], options, targets: { release } },
    });
    const env = {
      ...ABORTING_HOST.env,
      memory: new WebAssembly.Memory({ initial: 1, maximum: 1 }),
    };
    const { average } = instantiate(read("cart.wasm"), { env });
    expect([runtimeOf(read), average(100)]).toEqual(["incremental", 100]);
  },
  "The Graph"(title) {
    const read = follow(title, { "asconfig.json": { options: STATS } });
    const { _start, average } = instantiate(read("main.wasm"));
    _start();
    expect([runtimeOf(read), average(10)]).toEqual(["stub", 10]);
  },
};

test.each([...RECIPES.keys()])("%s", (title) => CHECKS[title](title));

describe.each([[[]], [["-sASYNCIFY", "-DPAUSES"]]])("emcc -O3 %j", (flags) => {
  test("runs, and is smaller through with-whittle", () => {
    const env = emccEnvironment();
    project.write("main.c", fixture("main.c"));
    const build = (folder, ...wrapper) => {
      const output = project.create(`${folder}/main.cjs`);
      const [command, ...args] = [...wrapper, "emcc", "-O3", ...flags, "main.c", "-o", output];
      const { status, stderr } = project.spawn(command, args, { env });
      expect({ status, stderr }).toMatchObject({ status: 0 });
      expect(project.spawn(process.execPath, [output]).stdout).toBe("50 49.86\n");
      return project.read(path.join(folder, "main.wasm")).length;
    };
    expect(build("ours", project.path("node_modules/.bin/with-whittle"))).toBeLessThan(
      build("stock"),
    );
  });
});
