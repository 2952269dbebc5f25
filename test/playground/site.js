// The built playground in a browser, and the gestures that its tests share.

import { gzipSync } from "node:zlib";
import { afterAll, afterEach, beforeAll, expect, test } from "@jest/globals";
import { root } from "../../scripts/process.js";
import { launchBrowser, withServer } from "../harness/browser.js";
import { outputOf } from "../harness/processes.js";

export const PATIENCE_MS = 60_000;

export const WAT = "Text format (.wat)";

export const linkTo = (fields, compression) =>
  `#v2=${gzipSync(JSON.stringify(fields), compression).toString("base64url")}`;

/** One tab. It knows what its profile has fetched, and the errors that nothing caught. */
class Visit {
  constructor(page, { home, requested, errors }) {
    Object.assign(this, { page, home, requested, errors });
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => errors.push(error.message));
  }

  role = (role, name) => this.page.getByRole(role, { name, exact: true });
  press = (name) => this.role("button", name).click();
  show = (name) => this.role("tab", name).click();
  see = (text) => this.page.getByText(text).filter({ visible: true }).first().waitFor();
  ready = () => this.role("status").getByText("Ready").waitFor();
  alert = () => this.page.locator(".notice [role=alert]").textContent();
  problems = () => this.role("alert", "Problems").textContent();
  follow = (fragment) => this.page.evaluate((to) => (location.hash = to), fragment);
  choose = (label) => this.role("combobox", "Program").selectOption({ label });

  async source() {
    await this.role("textbox", "Source").waitFor();
    return (await this.page.locator(".cm-line").allTextContents()).join("\n");
  }

  async type(source, language) {
    if (language) await this.role("combobox", "Language").selectOption({ label: language });
    await this.role("textbox", "Source").focus();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(source);
  }

  /** The titles in the picker, without their times. */
  async drafts() {
    await this.role("combobox", "Program").waitFor();
    const options = this.page.locator('optgroup[label="Your drafts"] option');
    return (await options.allTextContents()).map((title) => title.split(" · ")[0]);
  }

  /** Presses Run, and returns what the page says of the results. */
  async run(args, name) {
    if (name !== undefined) await this.role("combobox", "Export").selectOption(name);
    if (args !== undefined) await this.role("textbox", "Arguments").fill(args);
    await this.press("Run");
    const said = this.page.locator(".agreement").filter({ hasNotText: /^Run calls|^Running/ });
    return (await said.textContent()).trim();
  }

  async expectOutOfDate() {
    await this.see("Out of date.");
    expect(await this.role("button", "Run").isDisabled()).toBe(true);
    expect(await this.role("button", "Download").isDisabled()).toBe(true);
  }

  /** A second tab of the same profile. */
  async openAnother() {
    const other = new Visit(await this.page.context().newPage(), this);
    await other.page.goto(this.home);
    return other;
  }

  /** Does something that starts a build, and waits for its end. */
  async build(action) {
    await action();
    await this.ready();
  }

  /** Waits for a view that is drawn by a worker, and returns it. */
  async drawn(name) {
    const view = this.role("region", name).and(this.page.locator("[aria-busy=false]"));
    await view.waitFor();
    return view;
  }

  /** The text of each bar of a card, by its label. */
  async bars(title) {
    const card = this.role("region", title);
    const labels = await card.locator("dt").allTextContents();
    const values = await card.locator("dd:not(.track)").allTextContents();
    return Object.fromEntries(labels.map((label, index) => [label, values[index]]));
  }

  async drop(name, contents) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(bytes, (it) => it.charCodeAt(0))], name));
        return transfer;
      },
      [name, Buffer.from(contents).toString("latin1")],
    );
    await this.page.dispatchEvent(".source", "drop", { dataTransfer });
  }
}

/** Builds and serves the site for a suite. The result has its `origin` once tests run. */
export function useSite() {
  const site = {};
  let stopServer;
  beforeAll(async () => {
    outputOf(process.execPath, ["scripts/demo.js", "build"]);
    site.origin = await new Promise((resolve, reject) => {
      const serveUntilStopped = (url) => {
        resolve(url);
        return new Promise((stop) => (stopServer = stop));
      };
      // From a folder below the root, and with no headers, as a plain static host would.
      withServer(`${root}web-demo`, {}, serveUntilStopped).catch(reject);
    });
  });
  afterAll(() => stopServer?.());
  return site;
}

/**
 * Starts Chromium for a suite, and returns `useTab`. That opens the site in a new profile, and
 * returns a `test` whose tests all share the tab, because loading asc is most of their cost.
 */
export function useBrowser(site) {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  return (fragment = "", options = {}) => {
    const [requested, errors] = [[], []];
    let tab;
    beforeAll(async () => {
      const profile = await browser.newContext(options);
      profile.on("request", (request) => requested.push(request.url()));
      const home = `${site.origin}/dist/index.html`;
      tab = new Visit(await profile.newPage(), { home, requested, errors });
      await tab.page.goto(home + fragment);
    });
    afterEach(() => {
      const isForeign = (url) => !url.replace(/^blob:/, "").startsWith(site.origin);
      expect(requested.filter((url) => isForeign(url) && !url.startsWith("data:"))).toEqual([]);
      expect(errors.splice(0)).toEqual([]);
    });
    afterAll(() => tab?.page.context().close());
    return (name, body) => test(name, () => body(tab));
  };
}
