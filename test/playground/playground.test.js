import fs from "node:fs";
import { buffer } from "node:stream/consumers";
import { deflateRawSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { root } from "../../scripts/process.js";
import { chromiumPath } from "../harness/browser.js";
import { assemble } from "../harness/index.js";
import { usePlayground } from "./site.js";

// Made for the first release. It must open in every later one, so never regenerate it.
const LINK_V1 = fs.readFileSync(`${root}test/playground/link-v1.txt`, "utf8").trim();
const LARGE_MODULE = `${root}node_modules/esbuild-wasm/esbuild.wasm`;
const MARKUP = "<img src=x>";

const linkTo = (fields) => `#v1=${deflateRawSync(JSON.stringify(fields)).toString("base64url")}`;

(chromiumPath || process.env.CI ? describe : describe.skip)("the playground", () => {
  const open = usePlayground();

  /** A tab that a group's tests share, because loading asc is most of their cost. */
  function useTab(fragment, options) {
    let tab;
    beforeAll(async () => {
      tab = await open(fragment, options);
    });
    afterAll(() => tab?.page.close());
    return (name, body) => test(name, () => body(tab));
  }

  describe("with source", () => {
    const step = useTab();

    step("compares three builds, and finds that their results agree", async (tab) => {
      await tab.build(() => tab.press("Try it"));
      const labels = ["Unoptimized", "asc -O3", "Whittle -O3"];
      const sizes = await tab.bars("Size");
      expect(Object.keys(sizes)).toEqual(labels);
      expect(new Set(Object.values(sizes)).size).toBe(3);
      expect(Object.keys(await tab.bars("Gzipped"))).toEqual(labels);
      expect(Object.keys(await tab.bars("Optimizing time"))).toEqual(labels.slice(1));

      await tab.role("textbox", "Arguments").fill("0");
      await tab.press("Run");
      await tab.see(`Results agree: run(0) = ${((4095 * 4096 * 8191) / 6) | 0}`);
      expect(Object.values(await tab.bars("Run time")).join()).toMatch(/ms,.*ms,.*ms/);
    });

    step("shows a function before and after", async (tab) => {
      await tab.show("Functions");
      await tab.role("searchbox", "Filter functions").fill("main/run");
      await tab.page.getByRole("button", { name: "main/run" }).click();
      const code = await tab.drawn("Code");
      expect((await code.locator("del").allTextContents()).join()).toContain("call $main/sum");
      expect(await code.locator("ins").count()).toBeGreaterThan(0);
    });

    step("steps through the passes", async (tab) => {
      await tab.show("Passes");
      await tab.role("heading", "read").waitFor();
      await tab.press("Next step");
      await tab.role("slider", "Step").press("End");
      await tab.role("heading", "read").waitFor({ state: "detached" });
      expect(Number(await tab.role("slider", "Step").inputValue())).toBeGreaterThan(5);
    });

    step("draws the control-flow graph, with its loops", async (tab) => {
      await tab.show("Graph");
      const graph = await tab.drawn("Control-flow graph");
      expect(await graph.locator(".block header").first().textContent()).toMatch(/^b0/);
      expect(await graph.locator(".edge.back").count()).toBeGreaterThan(0);
    });

    step("switches a pass off, and on again", async (tab) => {
      const sizeAfter = async (action) => {
        await tab.build(action);
        await tab.show("Compare");
        return (await tab.bars("Size"))["Whittle -O3"];
      };
      const size = await sizeAfter(() => undefined);
      await tab.show("Passes");
      expect(await sizeAfter(() => tab.role("switch", "inline").uncheck())).not.toBe(size);
      expect(await sizeAfter(() => tab.press("Restore 1 skipped pass"))).toBe(size);
    });

    step("keeps vectors off the heap", async (tab) => {
      await tab.build(() => tab.choose("Vector temporaries"));
      expect(await tab.role("region", "Removed").textContent()).toMatch(/\d+ allocations/);
    });

    step("gives reasons beside the source lines", async (tab) => {
      await tab.build(() => tab.choose("Strings"));
      expect(await tab.page.locator(".cm-line .note").count()).toBeGreaterThan(0);
      await tab.show("Reasons");
      const place = tab.page.getByRole("button", { name: /^Line \d+/ }).first();
      await place.click();
      const selected = await tab.page.evaluate(() => getSelection().toString());
      expect(selected).toContain(await place.locator("code").textContent());
      await tab.show("Compare");
    });

    step("notices results that differ, as a new object's address does", async (tab) => {
      await tab.type("export function run(): f64[] { new Array<f64>(9); return [1.5]; }");
      await tab.build(() => tab.press("Optimize"));
      await tab.press("Run");
      await tab.see(/The results differ: \d+, \d+, \d+/);
    });

    step("marks a compile error in the editor", async (tab) => {
      await tab.type("export function run(): i32 {\n  return missing;\n}");
      await tab.see("Out of date");
      await tab.page.keyboard.press("Control+Enter");
      expect(await tab.alert()).toBe("Cannot find name 'missing'.");
      expect(await tab.page.locator(".cm-lintRange-error").textContent()).toBe("missing");
    });

    step("removes reference counts from text", async (tab) => {
      await tab.build(() => tab.choose("Reference counting (.wat)"));
      expect(await tab.role("region", "Removed").textContent()).toMatch(/\d+ retain/);
      await tab.press("Run");
      await tab.see("Results agree");
    });

    step("marks a mistake in text on its line", async (tab) => {
      await tab.type("(module\n  (func\n    i32.nonsense))");
      await tab.press("Optimize");
      expect(await tab.alert()).toContain("does not parse");
      const line = tab.page.locator(".cm-line:has(.cm-lintRange-error)");
      expect(await line.textContent()).toContain("nonsense");
    });

    step("stops a program that never ends, and reports a trap", async (tab) => {
      await tab.type(
        '(module (func (export "spin") (loop (br 0))) (func (export "trap") unreachable))',
      );
      await tab.build(() => tab.press("Optimize"));
      await tab.press("Run");
      await tab.press("Stop");
      await tab.see("Stopped.");
      await tab.role("combobox", "Export").selectOption("trap");
      await tab.press("Run");
      await tab.see("Every build fails: unreachable");
    });

    step("names an argument or an import that it cannot supply", async (tab) => {
      await tab.type('(module (import "host" "memory" (memory 1)) (func (export "f")))');
      await tab.build(() => tab.press("Optimize"));
      await tab.role("textbox", "Arguments").fill("ten");
      await tab.press("Run");
      await tab.see('"ten" is not a number');
      await tab.role("textbox", "Arguments").fill("");
      await tab.press("Run");
      await tab.see("cannot provide the memory host.memory");
    });

    step("opens a dropped .wat", async (tab) => {
      await tab.drop("one.wat", '(module (func (export "one") (result i64) (i64.const 1)))');
      await tab.role("heading", "one.wat").waitFor();
      await tab.press("Run");
      await tab.see(/Results agree: one\(.*\) = 1$/);
    });
  });

  describe("with files", () => {
    const step = useTab();

    step("refuses bad files, and keeps the editor's text", async (tab) => {
      await tab.type("// mine");
      await tab.drop("notes.txt", "hello");
      await tab.see(/^notes\.txt: .*WebAssembly/);
      await tab.drop("cut.wasm", [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1]);
      await tab.see(/^cut\.wasm: .*at byte \d+/);
      expect(await tab.source()).toBe("// mine");
    });

    step("optimizes a .wasm for download, without asc or Binaryen", async (tab) => {
      const binary = await assemble(`(module (func $"${MARKUP}" (export "${MARKUP}") (result i32)
        (i32.add (i32.const 40) (i32.const 2))))`);
      await tab.drop("sum.wasm", binary);
      await tab.role("heading", "sum.wasm").waitFor();
      const [download] = await Promise.all([
        tab.page.waitForEvent("download"),
        tab.press("Download"),
      ]);
      const output = await buffer(await download.createReadStream());
      expect(download.suggestedFilename()).toBe("sum.opt.wasm");
      expect(output.length).toBeLessThan(binary.length);
      expect((await WebAssembly.instantiate(output)).instance.exports[MARKUP]()).toBe(42);
      expect(tab.requested.join()).toMatch(/core-.*\.wasm/);
      expect(tab.requested.join()).not.toMatch(/binaryen|\/asc-/);
    });

    step("shows a module's names as text", async (tab) => {
      await tab.show("Functions");
      await tab.role("heading", MARKUP).waitFor();
      await tab.drawn("Code");
      expect(await tab.page.locator("main img").count()).toBe(0);
    });

    step("answers while it works on a large module, with progress and cancel", async (tab) => {
      await tab.page.setInputFiles("[type=file]", LARGE_MODULE);
      await tab.page.waitForFunction(() => document.querySelector("footer progress")?.value > 0);
      await tab.show("Compare");
      await tab.press("Cancel");
      expect(await tab.alert()).toBe("Cancelled.");
      await tab.role("heading", "sum.wasm").waitFor();

      await tab.build(() => tab.role("radio", "Oz").check());
      expect(await tab.bars("Size")).toHaveProperty(["Whittle -Oz"]);
    });
  });

  describe("with links", () => {
    const step = useTab(LINK_V1, { viewport: { width: 375, height: 700 }, colorScheme: "dark" });
    const follow = (tab, fragment) => tab.page.evaluate((to) => (location.hash = to), fragment);

    step("opens a link of version 1, and runs it only when asked", async (tab) => {
      await tab.role("region", "Size").waitFor();
      await tab.ready();
      expect(await tab.source()).toMatch(/^;; Größe\n\(module/);
      expect(await tab.role("radio", "Oz").isChecked()).toBe(true);
      expect(tab.requested.join()).not.toContain("runner");
      await tab.press("Run");
      await tab.see("Results agree: triple(14) = 42");
      expect(tab.requested.join()).toContain("runner");
      await tab.show("Passes");
      expect(await tab.role("switch", "inline").isChecked()).toBe(false);
    });

    step("shows each view by keyboard, within a phone's width, in the dark", async (tab) => {
      await tab.show("Reasons");
      for (const name of ["Compare", "Functions", "Passes", "Graph", "Reasons"]) {
        await tab.page.keyboard.press("ArrowRight");
        await tab.role("tabpanel", name).locator("progress").waitFor({ state: "detached" });
        await tab.role("tabpanel", name).waitFor();
        expect(await tab.page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
      }
      const page = () => getComputedStyle(document.documentElement).backgroundColor;
      expect(await tab.page.evaluate(page)).toBe("rgb(18, 17, 16)");
    });

    step("makes a link that restores the source and the options", async (tab) => {
      const source = '(module (func (export "é")))';
      await tab.type(source);
      await tab.build(() => tab.role("radio", "O2").check());
      await tab.press("Share");
      await tab.see(/link/i);
      const { hash } = new URL(tab.page.url());

      await follow(tab, linkTo({ language: "wat", source: "(module)" }));
      await tab.page.locator(".cm-line", { hasText: /^\(module\)$/ }).waitFor();
      await follow(tab, hash);
      await tab.see(source);
      expect(await tab.role("radio", "O2").isChecked()).toBe(true);
    });

    step("explains links that it cannot read, and keeps the editor's text", async (tab) => {
      const source = await tab.source();
      const links = [
        ["#v2=abc", "newer playground"],
        [LINK_V1.slice(0, -20), "damaged"],
        [linkTo({ language: "wat", source: 7 }), "damaged"],
        [linkTo({ language: "wat", source: " ".repeat(2e6) }), "damaged"],
      ];
      for (const [fragment, message] of links) {
        await follow(tab, fragment);
        expect(await tab.alert()).toContain(message);
        await tab.press("Dismiss");
      }
      expect(await tab.source()).toBe(source);
    });
  });
});
