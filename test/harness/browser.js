// Headless browsers, and a static server on the loopback address for them to visit.

import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";

const CONTENT_TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
const OFFLINE_FLAGS = [
  ...["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"],
  ...["--disable-background-networking", "--disable-component-update"],
];

// Tests visit only a numeric address, so Firefox resolves no name and stays off the network.
const OFFLINE_PREFERENCES = {
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "dom.push.connection.enabled": false,
};

/** The headers that give a page shared memory. */
export const ISOLATION_HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

const findOnPath = (names) =>
  process.env.PATH.split(path.delimiter)
    .flatMap((folder) => names.map((name) => path.join(folder, name)))
    .find((file) => fs.existsSync(file));

/** The browser that CHROMIUM or FIREFOX names, or one on PATH. Undefined if there is none. */
export const chromiumPath = process.env.CHROMIUM ?? findOnPath(["chromium", "chromium-browser"]);
export const firefoxPath = process.env.FIREFOX ?? findOnPath(["firefox-esr", "firefox"]);

export async function launchBrowser() {
  if (!chromiumPath) throw new Error("Put chromium on PATH, or name it in CHROMIUM");
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath: chromiumPath, args: OFFLINE_FLAGS });
}

/** Through WebDriver BiDi, with Puppeteer's API. */
export async function launchFirefox() {
  if (!firefoxPath) throw new Error("Put firefox-esr on PATH, or name it in FIREFOX");
  const { launch } = await import("puppeteer-core");
  return launch({
    browser: "firefox",
    executablePath: firefoxPath,
    extraPrefsFirefox: OFFLINE_PREFERENCES,
  });
}

/** Serves `folder` while `use(url)` runs. A path that is no file gives an empty page. */
export async function withServer(folder, headers, use) {
  const server = http.createServer((request, response) => {
    const file = path.join(folder, new URL(request.url, "http://localhost").pathname);
    const isFile = fs.statSync(file, { throwIfNoEntry: false })?.isFile();
    const type = CONTENT_TYPES[isFile ? path.extname(file) : ".html"] ?? "text/plain";
    response.writeHead(200, { ...headers, "Content-Type": type });
    response.end(isFile ? fs.readFileSync(file) : "<!doctype html>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    return await use(`http://127.0.0.1:${server.address().port}`);
  } finally {
    server.close();
    server.closeAllConnections();
  }
}
