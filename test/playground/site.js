// The built playground in Chromium, and the gestures that its tests share.

import { afterAll, afterEach, beforeAll, expect } from "@jest/globals";
import { root } from "../../scripts/process.js";
import { launchBrowser, withServer } from "../harness/browser.js";
import { outputOf } from "../harness/processes.js";

const PATIENCE_MS = 60_000;

/** One tab. It records what it fetches, and the errors that nothing caught. */
class Visit {
  requested = [];
  errors = [];

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
    page.context().on("request", (request) => this.requested.push(request.url()));
    page.on("pageerror", (error) => this.errors.push(error.message));
  }

  role = (role, name) => this.page.getByRole(role, { name, exact: true });
  press = (name) => this.role("button", name).click();
  show = (name) => this.role("tab", name).click();
  see = (text) => this.page.getByText(text).first().waitFor();
  ready = () => this.role("status").getByText("Ready").waitFor();
  alert = () => this.role("alert").textContent();
  source = async () => (await this.page.locator(".cm-line").allTextContents()).join("\n");
  type = (source) => this.role("textbox", "Source").fill(source);
  choose = (label) => this.role("combobox", "Example").selectOption({ label });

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
        transfer.items.add(new File([Uint8Array.from(bytes)], name));
        return transfer;
      },
      [name, [...Buffer.from(contents)]],
    );
    await this.page.dispatchEvent(".source > :last-child", "drop", { dataTransfer });
  }
}

/** Builds and serves the site for a suite. Returns a function that opens it in a new tab. */
export function usePlayground() {
  const visits = [];
  let browser, origin, stopServer;

  beforeAll(async () => {
    outputOf(process.execPath, ["scripts/demo.js", "build"]);
    browser = await launchBrowser();
    origin = await new Promise((resolve, reject) => {
      const serveUntilStopped = (url) => {
        resolve(url);
        return new Promise((stop) => (stopServer = stop));
      };
      // From a folder below the root, and with no headers, as a plain static host would.
      withServer(`${root}web-demo`, {}, serveUntilStopped).catch(reject);
    });
  });

  afterEach(() => {
    const isForeign = (url) => !url.replace(/^blob:/, "").startsWith(origin);
    expect(visits.flatMap(({ requested }) => requested.filter(isForeign))).toEqual([]);
    expect(visits.flatMap(({ errors }) => errors.splice(0))).toEqual([]);
  });

  afterAll(async () => {
    await browser?.close();
    stopServer?.();
  });

  return async (fragment = "", options = {}) => {
    const visit = new Visit(await browser.newPage(options));
    visits.push(visit);
    await visit.page.goto(`${origin}/dist/index.html${fragment}`);
    return visit;
  };
}
