// Time at -Oz through the API in Chromium, each run on a fresh page.

import path from "node:path";
import { root } from "../../../scripts/process.js";
import { ISOLATION_HEADERS, launchBrowser, withServer } from "../../harness/browser.js";
import { comparedModules, featuresOf } from "../inputs.js";
import { interleave, rowsFor } from "../measure.js";
import { comparison, printTable } from "../table.js";

// Opening a page keeps both cores busy for a while after it has loaded.
const SETTLE_MS = 1000;
const WHITTLE = { optimizer: "whittle", specifier: "/dist/browser.js" };
const CONTESTANTS = {
  binaryen: { optimizer: "binaryen", specifier: "/node_modules/binaryen/index.js", headers: {} },
  plain: { ...WHITTLE, headers: {} },
  isolated: { ...WHITTLE, headers: ISOLATION_HEADERS },
};

async function shrinkInPage({ optimizer, specifier, input, features }) {
  const { shrink } = await import("/test/bench/optimizers.js");
  const bytes = new Uint8Array(await (await fetch(input)).arrayBuffer());
  return { ms: (await shrink(optimizer, specifier, bytes, features)).ms };
}

export default async function ({ rounds, select }) {
  const browser = await launchBrowser();
  const measure = (job) =>
    withServer(root, job.headers, async (url) => {
      const page = await browser.newPage();
      await page.goto(url);
      await page.waitForTimeout(SETTLE_MS);
      return page.evaluate(shrinkInPage, job).finally(() => page.close());
    });
  try {
    const rows = await rowsFor(select(comparedModules), async ({ file }) => {
      const job = { input: `/${path.relative(root, file)}`, features: await featuresOf(file) };
      return interleave(rounds, CONTESTANTS, (contestant) => measure({ ...contestant, ...job }));
    });
    const beside = (ours) => comparison("speed-up", "ms", ["binaryen.js", "binaryen"], ours);
    printTable(`The API at -Oz in Chromium ${browser.version()} (ms, first call)`, rows, [
      ...beside(["Whittle", "plain"]),
      ...beside(["Whittle, isolated page", "isolated"]).slice(1),
    ]);
  } finally {
    await browser.close();
  }
}
