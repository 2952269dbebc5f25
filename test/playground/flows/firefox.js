// The main flow again. Playwright needs commands that Debian's Firefox lacks, so Puppeteer drives it.

import { afterAll, afterEach, beforeAll, expect, test } from "@jest/globals";
import { launchFirefox } from "../../harness/browser.js";
import { PATIENCE_MS } from "../site.js";

const SOURCE = "export function greet(name: string): string { return name + name; }";

export function inFirefox(site) {
  const errors = [];
  let browser, page;

  beforeAll(async () => {
    browser = await launchFirefox();
    page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => errors.push(error.message));
    await page.setViewport({ width: 1280, height: 760 });
    await page.goto(`${site.origin}/dist/index.html`);
  });
  afterEach(() => expect(errors.splice(0)).toEqual([]));
  afterAll(() => browser?.close());

  const press = (name) => page.locator(`::-p-xpath(//button[normalize-space()="${name}"])`).click();
  const see = (text) =>
    page.waitForFunction((wanted) => document.body.textContent.includes(wanted), {}, text);

  async function type(selector, text) {
    await page.focus(selector);
    await page.keyboard.down("Control");
    await page.keyboard.press("a");
    await page.keyboard.up("Control");
    await page.keyboard.type(text);
  }

  async function build(action) {
    await action();
    await page.waitForSelector(".bars .baseline");
    await page.waitForSelector(".run button:enabled");
  }

  test("compares three builds, and finds that their results agree", async () => {
    await page.select("[aria-label=Program]", "Strings");
    await build(() => see("Whittle -O3"));
    await type("[aria-label=Arguments]", "1");
    await press("Run");
    await see("Results agree: run(1) = 1");
  });

  test.each([
    ["Functions", ".diff ins"],
    ["Passes", ".stepper ~ .diff .lines"],
    ["Graph", ".edge"],
    ["Reasons", ".advice"],
  ])("shows %s", async (view, selector) => {
    await press(view);
    expect(await page.waitForSelector(selector)).not.toBeNull();
  });

  test("keeps a program over a reload, and runs it by its types", async () => {
    await type(".cm-content", SOURCE);
    await see("Out of date.");
    await page.reload();
    await see(SOURCE);
    await build(() => press("Try it"));
    await type("[aria-label=Arguments]", '"ab"');
    await press("Run");
    await see('Results agree: greet("ab") = "abab"');
  });

  test("makes a link, and refuses it with one wrong character", async () => {
    await press("Share");
    await page.waitForFunction(() => location.hash);
    const hash = await page.evaluate(() => location.hash);
    const follow = (to) => page.evaluate((fragment) => (location.hash = fragment), to);
    await follow(hash.slice(0, -8) + (hash.at(-8) === "A" ? "B" : "A") + hash.slice(-7));
    await see("This link is damaged");
    await page.select("[aria-label=Program]", "Array loop");
    await see("function smooth");
    await follow(hash);
    await page.waitForFunction(() => /greet/.test(document.querySelector(".editor").textContent));
  });
}
