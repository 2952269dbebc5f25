import fs from "node:fs";
import { buffer } from "node:stream/consumers";
import { expect } from "@jest/globals";
import { root } from "../../../scripts/process.js";
import { assemble } from "../../harness/index.js";

const LARGE_MODULE = `${root}node_modules/esbuild-wasm/esbuild.wasm`;
const REAL_MODULE = `${root}node_modules/md4w/js/md4w-small.wasm`;
const MARKUP = "<img src=x>";
const CORE = /core-.*\.wasm/;

const sumModule = () =>
  assemble(`(module (func $"${MARKUP}" (export "${MARKUP}") (result i32)
    (i32.add (i32.const 40) (i32.const 2))))`);

async function download(tab) {
  const [file] = await Promise.all([tab.page.waitForEvent("download"), tab.press("Download")]);
  return { name: file.suggestedFilename(), bytes: await buffer(await file.createReadStream()) };
}

async function linesOpenedBy(code, gapText) {
  const count = () => code.locator(".lines > :not(.gap)").count();
  const before = await count();
  await code.locator(".gap", { hasText: gapText }).click();
  return (await count()) - before;
}

export function files(useTab) {
  const step = useTab();

  step("keeps a file whose first run fails to fetch the core, and tries again", async (tab) => {
    await tab.page.context().route(CORE, (route) => route.abort(), { times: 1 });
    await tab.drop("sum.wasm", await sumModule());
    expect(await tab.alert()).toMatch(/^sum\.wasm: .*fetch/);
    await tab.build(() => tab.press("Optimize"));
    await tab.see("1 exported function");
  });

  step("optimizes a .wasm for download, without asc or Binaryen", async (tab) => {
    const { name, bytes } = await download(tab);
    expect(name).toBe("sum.opt.wasm");
    expect(bytes.length).toBeLessThan((await sumModule()).length);
    expect((await WebAssembly.instantiate(bytes)).instance.exports[MARKUP]()).toBe(42);
    expect(tab.requested.join()).toMatch(CORE);
    expect(tab.requested.join()).not.toMatch(/binaryen|\/asc-/);
  });

  step("shows a module's names as text", async (tab) => {
    await tab.show("Functions");
    await tab.role("heading", MARKUP).waitFor();
    await tab.drawn("Code");
    expect(await tab.page.locator("main img").count()).toBe(0);
    await tab.show("Compare");
  });

  step("opens the unchanged lines of a diff", async (tab) => {
    const calls = Array.from({ length: 20 }, (_, index) => `(call $log (i32.const ${index}))`);
    const binary = await assemble(`(module (import "host" "log" (func $log (param i32)))
      (func (export "f") (nop) ${calls.join(" ")}))`);
    await tab.build(() => tab.drop("calls.wasm", binary));
    await tab.show("Functions");
    expect(await linesOpenedBy(await tab.drawn("Code"), /unchanged lines/)).toBeGreaterThan(20);
    await tab.show("Compare");
  });

  step(
    "keeps a large file through a new level and Cancel, and offers no older result",
    async (tab) => {
      await tab.page.setInputFiles("[type=file]", LARGE_MODULE);
      await tab.role("radio", "Oz").check();
      await tab.page.waitForFunction(() => document.querySelector("footer progress")?.value > 0);
      await tab.expectOutOfDate();
      await tab.press("Cancel");
      expect(await tab.alert()).toBe("Cancelled.");
      await tab.role("heading", "esbuild.wasm").waitFor();
      await tab.expectOutOfDate();
    },
  );

  step("aligns the largest function of a real module, and opens more of it", async (tab) => {
    await tab.build(() => tab.drop("md4w.wasm", fs.readFileSync(REAL_MODULE)));
    await tab.show("Functions");
    const code = await tab.drawn("Code");
    expect(await code.locator(".lines > del + div, .lines > ins + div").count()).toBeGreaterThan(
      50,
    );
    expect(await linesOpenedBy(code, /more lines/)).toBeGreaterThan(0);
  });

  step("draws a neighbourhood of that function, fitted to the view, and moves it", async (tab) => {
    await tab.show("Graph");
    const headers = async () =>
      (await tab.drawn("Control-flow graph")).locator(".block header").allTextContents();
    const first = await headers();
    await tab.see(/24 of [\d,]+ blocks/);
    const graph = await tab.drawn("Control-flow graph");
    await tab.role("radio", "Whole").check();
    const overflow = (it) => it.scrollWidth - it.clientWidth + it.scrollHeight - it.clientHeight;
    expect(await graph.evaluate(overflow)).toBeLessThan(2);
    await graph.locator(".block button").last().click();
    expect(await headers()).not.toEqual(first);
  });

  step("shows no graph under the label of another step", async (tab) => {
    const blocksAtOnce = await tab.role("button", "Previous step").evaluate(async (button) => {
      button.click();
      // The page renders in a microtask, and a worker cannot answer before the next task.
      await Promise.resolve();
      return document.querySelectorAll(".block").length;
    });
    expect(blocksAtOnce).toBe(0);
    await tab.drawn("Control-flow graph");
  });

  step("fits each view of it into 320 pixels, by keyboard", async (tab) => {
    await tab.page.setViewportSize({ width: 320, height: 640 });
    await tab.show("Reasons");
    for (const name of ["Compare", "Functions", "Passes", "Graph", "Reasons"]) {
      await tab.page.keyboard.press("ArrowRight");
      await tab.role("tabpanel", name).waitFor();
      await tab.role("tabpanel", name).locator("progress").waitFor({ state: "detached" });
      expect(await tab.page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    }
    const { x, width } = await tab.role("tab", "Reasons").boundingBox();
    expect(x + width).toBeLessThan(320);
    await tab.page.setViewportSize({ width: 910, height: 640 });
    expect((await tab.role("combobox", "Program").boundingBox()).width).toBeGreaterThan(180);
  });

  step("refuses bad files, and keeps the editor's text", async (tab) => {
    await tab.drop("cut.wasm", [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1]);
    await tab.see(/^cut\.wasm: .*at byte \d+/);
    await tab.drop("typo.wat", "(module\r\n  (func i32.nonsense))");
    await tab.see(/^typo\.wat: .*at line 2, column 9/);
    await tab.drop("notes.txt", "hello");
    await tab.see(/^notes\.txt: .*WebAssembly/);
    await tab.press("Back to the editor");
    await tab.see("function smooth");
  });
}
