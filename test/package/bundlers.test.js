// Each bundler with no settings but its entry, its output and its platform.

import fs from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { root } from "../../scripts/process.js";
import { chromiumPath, ISOLATION_HEADERS, launchBrowser, withServer } from "../harness/browser.js";
import { compileAssemblyScript, optimize } from "../harness/index.js";
import { outputOf } from "../harness/processes.js";
import { fixture, usePackedProject } from "./project.js";

const project = usePackedProject();
let size;
beforeAll(async () => {
  const { binary } = await compileAssemblyScript({ source: fixture("main.ts") });
  size = (await optimize(binary)).binary.length;
  project.write("public/in.wasm", binary);
  for (const name of ["bundled-page.js", "bundled-script.js", "sizes.js"]) {
    project.write(name, fixture(name));
  }
});

const run = (command, ...args) => outputOf(command, args, { cwd: project.folder });
const esbuild = (...args) => run(`${root}node_modules/.bin/esbuild`, "--bundle", ...args);
const vite = (...args) => run(`${root}node_modules/.bin/vite`, "build", ...args);

function webpack(entry, folder, target, filename) {
  const config = { entry, target, output: { path: project.path(folder), filename } };
  const script = `require(process.argv[1])(${JSON.stringify(config)}, (error, stats) => {
    if (error ?? stats.hasErrors()) throw error ?? new Error(stats.toString());
  })`;
  run(process.execPath, "-e", script, `${root}node_modules/webpack`);
}

const ADVICE = /^Cannot load Whittle's core\.wasm .* copy node_modules\/whittle-wasm\/dist\/core/;

function copyBeside(folder, ...names) {
  for (const name of names) {
    project.write(`${folder}/${name}`, project.read(`node_modules/whittle-wasm/dist/${name}`));
  }
}

describe("for Node", () => {
  const ENTRY = "./bundled-script.js";
  const outcomeOf = (script) => JSON.parse(run(process.execPath, script));

  test.each([
    ["esbuild", (out) => esbuild(ENTRY, "--platform=node", `--outfile=${out}/main.cjs`)],
    ["webpack", (out) => webpack(ENTRY, out, "node", "main.cjs")],
  ])("%s asks for the core, and then works", (name, bundle) => {
    bundle(`node-${name}`);
    expect(outcomeOf(`node-${name}/main.cjs`)).toMatch(ADVICE);
    copyBeside(`node-${name}`, "core.wasm");
    expect(outcomeOf(`node-${name}/main.cjs`)).toEqual([size, size]);
    copyBeside(`node-${name}`, "runner.cjs", "thread.cjs", "core-threads.wasm");
    expect(outcomeOf(`node-${name}/main.cjs`)).toEqual([size, size]);
  });

  test("Vite works", () => {
    vite("--ssr", ENTRY, "--outDir", "node-vite");
    expect(outcomeOf("node-vite/bundled-script.js")).toEqual([size, size]);
  });
});

(chromiumPath || process.env.CI ? describe : describe.skip)("for the web", () => {
  const ENTRY = "./bundled-page.js";
  let browser;
  beforeAll(async () => (browser = await launchBrowser()));
  afterAll(() => browser?.close());

  function visit(folder) {
    fs.copyFileSync(project.path("public/in.wasm"), project.path(`${folder}/in.wasm`));
    return withServer(project.path(folder), ISOLATION_HEADERS, async (url) => {
      const page = await browser.newPage();
      const requested = [];
      page.on("request", (request) => requested.push(request.url()));
      await page.goto(`${url}/index.html`);
      const outcome = await page.evaluate(() => globalThis.outcome);
      await page.close();
      return { outcome, wasmFiles: new Set(requested.filter((name) => /\.wasm$/.test(name))).size };
    });
  }

  // The input, the core without threads and with them, and the assembler.
  const withThreads = () => ({ outcome: [size, size, 1], wasmFiles: 4 });

  test("Vite works, with threads", async () => {
    project.write("index.html", `<script type="module" src="${ENTRY}"></script>`);
    vite("--outDir", "web-vite");
    expect(await visit("web-vite")).toEqual(withThreads());
  });

  test("webpack works, with threads", async () => {
    webpack(ENTRY, "web-webpack", "web", "main.js");
    project.write("web-webpack/index.html", '<script src="main.js"></script>');
    expect(await visit("web-webpack")).toEqual(withThreads());
  });

  test.each([
    ["iife", ""],
    ["esm", 'type="module"'],
  ])("esbuild's %s asks for the core, and then works", async (format, type) => {
    const folder = `web-${format}`;
    esbuild(ENTRY, `--format=${format}`, `--outfile=${folder}/js/main.js`);
    project.write(`${folder}/index.html`, `<script ${type} src="js/main.js"></script>`);
    expect((await visit(folder)).outcome).toMatch(ADVICE);
    copyBeside(`${folder}/js`, "core.wasm", "assembler.wasm");
    expect((await visit(folder)).outcome).toEqual([size, size, 1]);
    if (format !== "esm") return;
    copyBeside(`${folder}/js`, "runner.js", "core-threads.js", "core-threads.wasm");
    expect(await visit(folder)).toEqual(withThreads());
  });
});
