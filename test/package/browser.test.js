import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { root } from "../../scripts/process.js";
import { chromiumPath, ISOLATION_HEADERS, launchBrowser, withServer } from "../harness/browser.js";
import { compileAssemblyScript, optimize } from "../harness/index.js";
import { outputOf } from "../harness/processes.js";
import { instantiate } from "./inspect.js";
import { fixture, usePackedProject } from "./project.js";

const VITE = `${root}node_modules/vite/bin/vite.js`;
const NO_EVAL = { "Content-Security-Policy": "default-src 'self' 'wasm-unsafe-eval'" };
const PAGES = ["api", "asc", "sizes"];

(chromiumPath || process.env.CI ? describe : describe.skip)("in Chromium", () => {
  const project = usePackedProject();
  let browser, size;

  beforeAll(async () => {
    const { binary } = await compileAssemblyScript({ source: fixture("main.ts") });
    size = (await optimize(binary)).binary.length;
    project.write("public/in.wasm", binary);
    project.write("public/main.txt", fixture("main.ts"));
    for (const name of [
      "api-page.js",
      "api-worker.js",
      "sizes.js",
      "sizes-page.js",
      "asc-page.js",
    ]) {
      project.write(name, fixture(name));
    }
    for (const page of PAGES) {
      project.write(`${page}.html`, `<script type="module" src="./${page}-page.js"></script>`);
    }
    const input = PAGES.map((page) => `${page}.html`);
    const config = { worker: { format: "es" }, build: { minify: false, rollupOptions: { input } } };
    project.write("vite.config.js", `export default ${JSON.stringify(config)};`);
    outputOf(process.execPath, [VITE, "build"], { cwd: project.folder });
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  async function visit(url) {
    const page = await browser.newPage();
    const requested = [];
    page.on("request", (request) => requested.push(request.url()));
    await page.goto(url);
    const outcome = await page.evaluate(() => globalThis.outcome);
    await page.close();
    return { outcome, requested: requested.join() };
  }

  const visitBuilt = (page, headers) =>
    withServer(project.path("dist"), headers, (url) => visit(`${url}/${page}.html`));

  test("a Vite build runs in a page and a worker, without unsafe-eval or the assembler", async () => {
    const { outcome, requested } = await visitBuilt("api", NO_EVAL);
    expect(outcome).toEqual([size, size, size, size]);
    expect(requested).not.toMatch(/core-threads.*wasm|assembler/);
  });

  test("an isolated page uses threads", async () => {
    const { outcome, requested } = await visitBuilt("api", { ...NO_EVAL, ...ISOLATION_HEADERS });
    expect(outcome).toEqual([size, size, size, size]);
    expect(requested).toMatch(/core-threads[^,]*\.js/);
  });

  test("a page that may start no workers goes on with one thread", async () => {
    const headers = { ...ISOLATION_HEADERS, "Content-Security-Policy": "worker-src 'none'" };
    expect((await visitBuilt("sizes", headers)).outcome).toEqual([size, size]);
  });

  test("a worker that may start no threads goes on with one", async () => {
    const assets = fs.readdirSync(project.path("dist/assets"));
    const script = project.path(
      `dist/assets/${assets.find((name) => /^core-thr.*js$/.test(name))}`,
    );
    fs.renameSync(script, `${script}.hidden`);
    try {
      expect((await visitBuilt("sizes", ISOLATION_HEADERS)).outcome).toEqual([size, size]);
    } finally {
      fs.renameSync(`${script}.hidden`, script);
    }
  });

  test("text input and the asc transform work", async () => {
    const { outcome } = await visitBuilt("asc", {});
    expect(instantiate(Uint8Array.from(outcome.fromText)).one()).toBe(1);
    expect(instantiate(Uint8Array.from(outcome.compiled)).average(10)).toBe(10);
    expect(outcome.runtime).toBe("incremental");
  });

  test("Vite's development server works", async () => {
    const options = { cwd: project.folder, env: { ...process.env, NO_COLOR: "1" } };
    const server = spawn(process.execPath, [VITE, "--host", "127.0.0.1"], options);
    try {
      let printed = "";
      while (!/http:\S+/.test(printed)) printed += await once(server.stdout, "data");
      const { outcome } = await visit(`${/http:\S+/.exec(printed)}api.html`);
      expect(outcome).toEqual([size, size, size, size]);
    } finally {
      server.kill();
      await once(server, "exit");
    }
  });
});
